"use strict";

const { SortidError, wrongType } = require("./error.js");
const { fieldsToObject } = require("./values.js");

/** @import { Raw } from "./backend" */
/** @import { Translator } from "./translator.js" */

const LABEL_START = 24;
const PERMIT = Symbol();

/** @type {(value: object) => boolean} */
let hasIdParts;
/** @type {(id: Id) => { translator: Translator, raw: Raw }} */
let partsOf;

/** An id taken apart. Its members are documented in ../index.d.ts. */
class Id {
  #translator;
  #raw;

  static {
    hasIdParts = (value) => #raw in value;
    partsOf = (id) => ({ translator: id.#translator, raw: id.#raw });
  }

  /**
   * @param {symbol} permit
   * @param {Translator} translator
   * @param {Raw} raw
   */
  constructor(permit, translator, raw) {
    if (permit !== PERMIT) throw new TypeError("an Id comes from a scheme, as in ulid.parse(text)");
    this.#translator = translator;
    this.#raw = raw;
    // Own properties, so that deep-equality assertions tell Ids apart.
    this.scheme = translator.name;
    this.text = translator.backend.canonicalText(translator.handle, raw);
    Object.freeze(this);
  }

  get value() {
    return this.#translator.fromRaw(this.#raw);
  }

  get bytes() {
    const length = this.#translator.byteSize;
    return length === 0 ? null : Uint8Array.from({ length }, (_, i) => this.#raw.charCodeAt(i));
  }

  get int() {
    return this.bytes?.reduce((high, byte) => (high << 8n) | BigInt(byte), 0n) ?? null;
  }

  get prefix() {
    const { isPrefixed, prefix } = this.#translator;
    return isPrefixed ? this.#raw.slice(LABEL_START) : prefix || null;
  }

  get unixMs() {
    const { backend, handle, isTimed } = this.#translator;
    if (!isTimed) return null;
    try {
      return backend.unixMs(handle, backend.write(handle, this.#raw));
    } catch (error) {
      // Only some UUIDs and TypeIDs hold a time.
      if (error instanceof SortidError && error.code === "unsupported") return null;
      throw error;
    }
  }

  get time() {
    const ms = this.unixMs;
    return ms === null ? null : new Date(ms);
  }

  get fields() {
    const { backend, handle } = this.#translator;
    return fieldsToObject(backend.fields(handle, this.#raw));
  }

  next() {
    return this.#step(1);
  }

  prev() {
    return this.#step(-1);
  }

  /** @param {1 | -1} direction */
  #step(direction) {
    const { backend, handle } = this.#translator;
    return createId(this.#translator, backend.step(handle, this.#raw, direction));
  }

  /** @param {unknown} scheme */
  to(scheme) {
    const { backend, handle, resolve } = this.#translator;
    const target = resolve(scheme);
    return target.fromRaw(backend.convert(handle, this.#raw, target.handle));
  }

  /** @param {unknown} other */
  equals(other) {
    const { identity } = this.#translator;
    return isId(other) && other.#translator.identity === identity && this.compare(other) === 0;
  }

  /** @param {unknown} other */
  compare(other) {
    if (!isId(other)) throw wrongType("an Id compares with an Id", other);
    const mine = this.#translator;
    const theirs = other.#translator;
    if (mine.identity !== theirs.identity) {
      throw new TypeError(`ids of "${mine.spec}" and of "${theirs.spec}" have no common order`);
    }
    return mine.backend.compare(mine.handle, this.#raw, theirs.handle, other.#raw);
  }

  // In the scheme's form, which it reads back. `text` would be another id under form=shifted.
  toString() {
    const { backend, handle } = this.#translator;
    return String(backend.write(handle, this.#raw));
  }

  toJSON() {
    return this.toString();
  }

  /** @param {string} hint */
  [Symbol.toPrimitive](hint) {
    // With `<`, decimal ids would silently compare as text.
    if (hint === "number") throw new TypeError("an Id is not a number: use compare() or .int");
    return this.toString();
  }

  /**
   * @param {number} _depth
   * @param {object} options
   * @param {(value: unknown, options: object) => string} inspect
   */
  [Symbol.for("nodejs.util.inspect.custom")](_depth, options, inspect) {
    const { value, time, fields } = this;
    const shown = { value, ...(time && { time }), fields };
    return `Id(${this.#translator.spec}) ${inspect(shown, options)}`;
  }
}

/**
 * @param {Translator} translator
 * @param {Raw} raw
 * @returns {Id}
 */
function createId(translator, raw) {
  return new Id(PERMIT, translator, raw);
}

/**
 * @param {unknown} value
 * @returns {value is Id}
 */
function isId(value) {
  return typeof value === "object" && value !== null && hasIdParts(value);
}

module.exports = { Id, createId, isId, partsOf };
