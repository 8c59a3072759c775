"use strict";

const { SortidError, wrongType } = require("./error.js");

const NOW = -(2n ** 63n);
const LATEST = 2n ** 63n - 1n;
const STEPS_PER_MS = 10000n;
const { getTime } = Date.prototype;

/**
 * The milliseconds of a Date from any realm, or undefined for anything else.
 * @param {unknown} value
 */
function millisecondsOf(value) {
  if (typeof value !== "object") return undefined;
  try {
    return getTime.call(value);
  } catch {
    return undefined;
  }
}

/**
 * A Date as the core's time. One beyond its range saturates, and the core then refuses it.
 * @param {unknown} date
 */
function toTime(date) {
  const ms = millisecondsOf(date);
  if (ms === undefined) throw wrongType("a time must be a Date", date);
  if (Number.isNaN(ms)) throw new SortidError("invalid", "the time is an Invalid Date");
  const time = BigInt(ms) * STEPS_PER_MS;
  if (time > LATEST) return LATEST;
  return time > NOW ? time : NOW + 1n;
}

module.exports = { NOW, STEPS_PER_MS, millisecondsOf, toTime };
