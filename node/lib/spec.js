"use strict";
// Spells the values of options and fields as text, which the core adds to a spec.

const { SortidError, wrongType } = require("./error.js");
const { isId } = require("./id.js");
const { millisecondsOf } = require("./time.js");
const { toDecimal } = require("./values.js");

/** @import { Backend } from "./backend" */

/**
 * @param {Backend} backend
 * @param {string} start
 * @param {string} what "options" or "fields"
 * @param {unknown} settings
 * @param {(key: string, value: unknown) => string | undefined} spell undefined leaves it out
 */
function spellAll(backend, start, what, settings, spell) {
  // A Date or a Map has no such keys, and would silently give the defaults.
  if (Object.prototype.toString.call(settings) !== "[object Object]") {
    throw wrongType(`${what} must be a plain object`, settings);
  }
  return Object.entries(/** @type {object} */ (settings)).reduce((whole, [key, value]) => {
    const text = value === undefined ? undefined : spell(key, value);
    return text === undefined ? whole : backend.addOption(whole, key, text, 0);
  }, start);
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {Date | undefined} undefined if it is not a Date
 */
function toDate(key, value) {
  const ms = millisecondsOf(value);
  if (Number.isNaN(ms)) throw new SortidError("invalid", `${key} is an Invalid Date`);
  return ms === undefined ? undefined : new Date(ms);
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function spellInteger(key, value) {
  if (typeof value === "bigint") return toDecimal(value);
  if (Number.isSafeInteger(value)) return String(value);
  throw wrongType(`${key} must be a safe integer or a BigInt`, value);
}

/**
 * @param {string} key
 * @param {unknown} value
 */
function spellOption(key, value) {
  if (value === null) return undefined;
  if (typeof value === "string") return value;
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" || typeof value === "bigint") return spellInteger(key, value);
  if (isId(value)) return value.text;
  const date = toDate(key, value);
  if (date) return date.toISOString();
  throw wrongType(`option ${key} must be a string, an integer, a boolean or a Date`, value);
}

/**
 * @param {Backend} backend
 * @param {unknown} spec
 * @param {unknown} [options]
 */
function spellSpec(backend, spec, options) {
  if (typeof spec !== "string") throw wrongType('a spec must be a string such as "ulid"', spec);
  return options === undefined ? spec : spellAll(backend, spec, "options", options, spellOption);
}

/**
 * @param {Backend} backend
 * @param {unknown} fields
 */
function spellFields(backend, fields) {
  return spellAll(backend, "", "fields", fields, (key, value) => {
    const date = key === "timestamp" ? toDate(key, value) : undefined;
    return date ? `${date.getTime()}ms` : spellInteger(key, value);
  });
}

module.exports = { spellFields, spellSpec };
