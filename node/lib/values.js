"use strict";
// JavaScript's own types, as the core needs them.

const { SortidError, wrongType } = require("./error.js");

const LONGER_THAN_ANY_ID = 10n ** 80n;
const typedArrayPrototype = Object.getPrototypeOf(Uint8Array.prototype);

/**
 * "Uint8Array" and so on, for a typed array of any realm.
 * @param {unknown} value
 * @returns {string | undefined}
 */
function typedArrayName(value) {
  return Reflect.get(typedArrayPrototype, Symbol.toStringTag, value);
}

/**
 * @param {unknown} value
 * @returns {value is Uint8Array}
 */
function isBytes(value) {
  return typedArrayName(value) === "Uint8Array";
}

/**
 * @param {unknown} value
 * @returns {value is BigUint64Array | BigInt64Array}
 */
function isWordArray(value) {
  const name = typedArrayName(value);
  return name === "BigUint64Array" || name === "BigInt64Array";
}

/**
 * A huge integer is slow to print, so it gets a stand-in that is also too big.
 * @param {bigint} value
 */
function toDecimal(value) {
  if (value > LONGER_THAN_ANY_ID) return String(LONGER_THAN_ANY_ID);
  return String(value < -LONGER_THAN_ANY_ID ? -LONGER_THAN_ANY_ID : value);
}

/** @param {number} code of a hex digit in either case */
function hexDigit(code) {
  return (code & 15) + 9 * (code >> 6);
}

/** @param {string} hex */
function hexToBytes(hex) {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) {
    bytes[i] = hexDigit(hex.charCodeAt(2 * i)) * 16 + hexDigit(hex.charCodeAt(2 * i + 1));
  }
  return bytes;
}

/** @param {Uint8Array} bytes */
function bytesToHex(bytes) {
  return bytes.reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), "");
}

// Jest's jsdom environment lacks TextEncoder and TextDecoder, but has Node's Buffer.
/**
 * @param {string} text
 * @returns {Uint8Array}
 */
function toUtf8(text) {
  if (globalThis.TextEncoder) return new TextEncoder().encode(text);
  return Reflect.get(globalThis, "Buffer").from(text);
}

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
function fromUtf8(bytes) {
  if (globalThis.TextDecoder) return new TextDecoder().decode(bytes);
  return Reflect.get(globalThis, "Buffer").from(bytes).toString();
}

/** @param {unknown} name */
function nameToBytes(name) {
  if (isBytes(name)) return name;
  if (typeof name !== "string") throw wrongType("a name must be a string or a Uint8Array", name);
  // Encoding would replace it, and so give different names one id.
  if (/\p{Surrogate}/u.test(name)) {
    throw new SortidError("invalid", "the name holds a lone surrogate, which UTF-8 cannot spell");
  }
  return toUtf8(name);
}

/** @param {import("./backend").Field[]} fields */
function fieldsToObject(fields) {
  const entries = fields.map(({ name, bits, value }) => [name, bits > 53 ? value : Number(value)]);
  return Object.freeze(Object.fromEntries(entries));
}

module.exports = {
  bytesToHex,
  fieldsToObject,
  fromUtf8,
  hexToBytes,
  isBytes,
  isWordArray,
  nameToBytes,
  toDecimal,
  toUtf8,
};
