"use strict";

/** What sortid throws for everything but a wrong type. `code` tells the kinds apart. */
class SortidError extends Error {
  /**
   * @param {import("../index").ErrorCode} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}
Object.defineProperty(SortidError.prototype, "name", {
  value: "SortidError",
  writable: true,
  configurable: true,
});

const LEASE_DUE = 4; // from sortid.h

/** @param {import("./backend").Failure} failure */
function toError({ code, message, reason }) {
  // A synchronous call cannot wait for the lease's store.
  const advice = reason === LEASE_DUE ? "; await held.ready() on the lease, then try again" : "";
  return new SortidError(code, message + advice);
}

/**
 * Names a value's type without running any of its code.
 * @param {unknown} value
 */
function describeType(value) {
  if (value === null || value === undefined) return String(value);
  if (typeof value === "number") return `the number ${value}`;
  return typeof value === "object" ? "an object" : `a ${typeof value}`;
}

/**
 * @param {string} rule such as "a spec must be a string"
 * @param {unknown} value
 */
function wrongType(rule, value) {
  return new TypeError(`${rule}, not ${describeType(value)}`);
}

module.exports = { LEASE_DUE, SortidError, toError, wrongType };
