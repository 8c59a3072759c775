"use strict";
// The interface of the npm package druuid. Like it, this lets ids run below 0 and past 64 bits.

const { clockIsInUse, readClock } = require("./clock.js");
const { SortidError, wrongType } = require("./error.js");
const { millisecondsOf } = require("./time.js");

/** @import { Scheme } from "../index" */

const RANDOM_BITS = 23n;
const SPAN_MS = 2 ** 41;
const DATE_MAX_MS = 8.64e15;

/**
 * @param {Function} candidate
 * @param {string} name
 */
function isBuiltIn(candidate, name) {
  // Proxies and bound functions print as native code too, but without a name.
  const source = Function.prototype.toString.call(candidate).replace(/\s+/g, " ");
  return source === `function ${name}() { [native code] }`;
}

/** Fake timers may be installed before or after this file loads, so every call asks. */
const clockIsReal = (() => {
  /** @type {{ Date?: unknown, now?: unknown, real?: boolean }} */
  let seen = {};
  return () => {
    const { now } = Date;
    if (Date !== seen.Date || now !== seen.now) {
      seen = { Date, now, real: isBuiltIn(Date, "Date") && isBuiltIn(now, "now") };
    }
    return seen.real;
  };
})();

/**
 * @param {string} what
 * @param {unknown} value a Date or Unix milliseconds, or an object such as a Moment that gives them
 */
function toMilliseconds(what, value) {
  const ms = millisecondsOf(value) ?? (typeof value === "object" ? value?.valueOf?.() : value);
  if (typeof ms !== "number") throw wrongType(`${what} must be a Date or milliseconds`, value);
  if (Number.isNaN(ms)) throw new SortidError("invalid", `${what} is an Invalid Date`);
  if (Math.abs(ms) > DATE_MAX_MS) throw new SortidError("range", `${what} is beyond any Date`);
  return Math.floor(ms);
}

/** @param {unknown} id */
function toInteger(id) {
  if (typeof id === "bigint") return id;
  if (typeof id === "number" && Number.isSafeInteger(id)) return BigInt(id);
  const text = typeof id === "object" ? id?.toString?.() : id;
  if (typeof text !== "string") {
    throw wrongType("a druuid must be a BigInt, a decimal string or a safe integer", id);
  }
  if (/^-?\d{1,40}$/.test(text)) return BigInt(text);
  const shown = JSON.stringify(text.slice(0, 48));
  throw new SortidError("invalid", `${shown} is not a druuid: expected decimal digits`);
}

/**
 * @param {typeof import("../index")} sortid
 * @returns {typeof import("../druuid")}
 */
function createDruuid(sortid) {
  let current = { epoch: 0, scheme: sortid.druuid };

  /**
   * @param {number} epoch
   * @returns {Scheme<bigint>}
   */
  function schemeFor(epoch) {
    if (epoch !== current.epoch) {
      current = { epoch, scheme: sortid.scheme("druuid", { epoch: new Date(epoch) }) };
    }
    return current.scheme;
  }

  /**
   * An id whose time the format cannot hold: the core's random bits below the true timestamp.
   * @param {number} elapsed
   */
  function beyondFormat(elapsed) {
    const wrapped = sortid.druuid.at(new Date(((elapsed % SPAN_MS) + SPAN_MS) % SPAN_MS));
    return (BigInt(elapsed) << RANDOM_BITS) | BigInt.asUintN(Number(RANDOM_BITS), wrapped);
  }

  /** @param {unknown} epoch */
  function epochOrDefault(epoch) {
    return toMilliseconds("an epoch", epoch || druuid.epoch || 0);
  }

  const druuid = {
    epoch: 0,

    /**
     * @param {unknown} [date]
     * @param {unknown} [epoch]
     */
    gen(date, epoch) {
      const start = epochOrDefault(epoch);
      const isLive = !date && (clockIsReal() || clockIsInUse());
      const ms = isLive ? undefined : toMilliseconds("a time", date || Date.now());
      try {
        return ms === undefined ? schemeFor(start)() : schemeFor(start).at(new Date(ms));
      } catch (error) {
        if (!(error instanceof SortidError && ["range", "spec"].includes(error.code))) throw error;
        const elapsed = (ms ?? (clockIsInUse() ? Number(readClock()) : Date.now())) - start;
        const epochIsUsable = current.epoch === start;
        // Within the format, the core had another reason, such as having run out of ids.
        if (epochIsUsable && elapsed >= 0 && elapsed < SPAN_MS) throw error;
        return beyondFormat(elapsed);
      }
    },

    /**
     * @param {unknown} id
     * @param {unknown} [epoch]
     */
    time(id, epoch) {
      const integer = toInteger(id);
      const laps = Number(integer >> 64n);
      const elapsed = laps * SPAN_MS + sortid.druuid.unixMs(BigInt.asUintN(64, integer));
      return new Date(toMilliseconds("the id's time", elapsed + epochOrDefault(epoch)));
    },
  };
  return druuid;
}

module.exports = { createDruuid };
