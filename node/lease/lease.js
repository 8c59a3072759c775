"use strict";
// `lease`, as documented in ../lease.d.ts.

const { backend, openUnshared } = require("../instance.js");
const { SortidError, toError, wrongType } = require("../lib/error.js");
const { STEPS_PER_MS } = require("../lib/time.js");
const { fieldsToObject } = require("../lib/values.js");
const { closeAtExit } = require("./exit.js");
const { Keeper } = require("./keeper.js");
const { toSource } = require("./sources.js");

/** @import { Lease } from "../lease" */
/** @import { Source } from "./link" */

/**
 * @param {string} name
 * @param {unknown} duration
 */
function toMilliseconds(name, duration) {
  if (typeof duration === "string") return Number(backend.parseDuration(duration) / STEPS_PER_MS);
  if (typeof duration !== "number" || Number.isNaN(duration)) {
    throw wrongType(`${name} must be milliseconds or a string such as "30s"`, duration);
  }
  if (duration < 0) throw new SortidError("range", `${name} cannot be negative`);
  return duration;
}

/** @param {any} options */
function readOptions(options) {
  if (Object.prototype.toString.call(options) !== "[object Object]") {
    throw wrongType("options must be a plain object", options);
  }
  const { leaseTime = null, schema = null, ...others } = options;
  for (const name of Object.keys(others)) {
    throw new TypeError(`a lease's options are leaseTime and schema, not ${name}`);
  }
  if (schema !== null && typeof schema !== "string") {
    throw wrongType("schema must be a string", schema);
  }
  // The core takes 0 for its default, and refuses both ends of this range.
  const ms =
    leaseTime === null ? 0 : Math.min(Math.max(toMilliseconds("leaseTime", leaseTime), 1), 2 ** 40);
  return { leaseTime: BigInt(Math.floor(ms)) * STEPS_PER_MS, schema: schema ?? "" };
}

/**
 * @param {unknown} spec
 * @param {Source} source
 * @param {ReturnType<typeof readOptions>} options
 * @returns {Lease}
 */
function hold(spec, source, { leaseTime, schema }) {
  const { handle, scheme } = openUnshared(spec);
  const held = backend.openLease(handle, source.kind, leaseTime, schema, "", 0);
  const keeper = new Keeper(held, source);
  const forget = closeAtExit(close);

  function close() {
    forget();
    return keeper.close();
  }

  return Object.freeze({
    scheme,
    get status() {
      const { ceiling, failure } = backend.lookAtLease(held);
      return {
        fields: fieldsToObject(backend.leasedFields(held)),
        ceiling: ceiling ? new Date(Number(ceiling / STEPS_PER_MS)) : null,
        error: failure && toError(failure),
      };
    },
    /** @param {unknown} [timeout] */
    ready: async (timeout) =>
      keeper.ready(timeout === undefined ? undefined : toMilliseconds("a timeout", timeout)),
    close,
  });
}

/**
 * @param {unknown} spec
 * @param {unknown} store
 * @param {unknown} [options]
 */
async function lease(spec, store, options = {}) {
  const settings = readOptions(options);
  const held = hold(spec, toSource(store), settings);
  try {
    await held.ready();
    return held;
  } catch (error) {
    await held.close();
    throw error;
  }
}

module.exports = { lease };
