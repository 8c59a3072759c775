"use strict";

const { wrongType } = require("./error.js");
const { isId, partsOf } = require("./id.js");
const { bytesToHex, hexToBytes, isBytes, toDecimal } = require("./values.js");

/** @import { Backend, Handle, Input, Raw, Wire } from "./backend" */
/** @import { Value } from "../index" */

// From sortid.h.
const FORM = { int: 0, bytes: 3, signed: 5, shifted: 6, guid: 11 };
const TRAIT = { timed: 1, named: 4, sharesState: 128, prefixed: 512 };

/** One scheme of a backend, and how its ids look to the application. */
class Translator {
  /**
   * @param {Backend} backend
   * @param {Handle} handle
   * @param {(scheme: unknown) => Translator} resolve finds the translator of a spec or a scheme
   */
  constructor(backend, handle, resolve) {
    const { name, spec, identity, prefix, form, traits, byteSize, textSize } =
      backend.describe(handle);
    this.backend = backend;
    this.handle = handle;
    this.resolve = resolve;
    this.nextLive = backend.bindNext(handle);
    this.name = name;
    this.spec = spec;
    this.identity = identity;
    this.prefix = prefix;
    this.byteSize = byteSize;
    this.isTimed = (traits & TRAIT.timed) !== 0;
    this.isNamed = (traits & TRAIT.named) !== 0;
    this.isPrefixed = (traits & TRAIT.prefixed) !== 0;
    this.sharesState = (traits & TRAIT.sharesState) !== 0;
    this.isGuid = form === FORM.guid;
    this.hasBytes = form === FORM.bytes || this.isGuid;
    this.hasIntegers = form === FORM.int || form === FORM.signed || form === FORM.shifted;
    this.hasWords = this.hasIntegers && byteSize === 8;
    this.wireIsValue = this.hasWords || !(this.hasIntegers || this.hasBytes);
    // What a value takes of V8's heap: a header, and its contents in words.
    const contents = this.hasBytes || this.hasIntegers ? byteSize : textSize - 1;
    this.heapSize = (this.hasBytes ? 200 : 16) + 8 * Math.ceil(contents / 8);
  }

  /**
   * @param {Wire} wire
   * @returns {Value}
   */
  fromWire(wire) {
    if (this.wireIsValue) return wire;
    return this.hasBytes ? hexToBytes(String(wire)) : BigInt(wire);
  }

  /** @param {Raw} raw */
  fromRaw(raw) {
    return this.fromWire(this.backend.write(this.handle, raw));
  }

  /**
   * @param {unknown} value
   * @returns {Input | undefined} undefined for a type that this scheme does not read
   */
  tryInput(value) {
    if (typeof value === "string") return value;
    if (typeof value === "bigint") return this.#integerInput(value);
    if (typeof value === "number") {
      return Number.isSafeInteger(value) ? this.#integerInput(BigInt(value)) : undefined;
    }
    if (isId(value)) {
      const { translator, raw } = partsOf(value);
      this.backend.accept(this.handle, translator.handle, raw);
      return this.backend.write(this.handle, raw);
    }
    if (!this.hasBytes || !isBytes(value)) return undefined;
    // The core takes bytes as big-endian, and hex in the form's own order.
    return this.isGuid && value.length === this.byteSize ? bytesToHex(value) : value;
  }

  /** @param {unknown} value */
  toInput(value) {
    const input = this.tryInput(value);
    if (input === undefined) throw this.#refusal(value);
    return input;
  }

  /** @param {bigint} value */
  #integerInput(value) {
    if (!this.hasIntegers) return undefined;
    const isWord = BigInt.asUintN(64, value) === value || BigInt.asIntN(64, value) === value;
    return this.hasWords && isWord ? value : toDecimal(value);
  }

  /** @param {unknown} value */
  #refusal(value) {
    if (this.hasIntegers && Number.isInteger(value)) {
      return new TypeError(
        `${value} is beyond Number.MAX_SAFE_INTEGER, so it may have lost digits: ` +
          "keep ids as BigInts or strings",
      );
    }
    if (isBytes(value)) return new TypeError(`${this.name} reads bytes only with form=bytes`);
    const native = (this.hasIntegers && "a BigInt, ") || (this.hasBytes && "a Uint8Array, ") || "";
    return wrongType(`${this.spec} reads ${native}a string or an Id`, value);
  }
}

exports.Translator = Translator;
