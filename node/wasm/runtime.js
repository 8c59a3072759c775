"use strict";
// One running copy of the core: its functions, and ways to put values in and out of its memory.

const { fromUtf8, toUtf8 } = require("../lib/values.js");
const { createHost } = require("./host.js");

// Past SORTID_SPEC_MAX, so that the core still refuses a text that was cut.
const TEXT_MAX = 4096 + 8;
const LABEL_START = 24;
const ID_SIZE = 280;

/** @param {WebAssembly.Module} compiled */
function startCore(compiled) {
  const host = createHost((start, size) => new Uint8Array(memory.buffer, start, size));
  /** @type {Record<string, any>} */
  const exported = new WebAssembly.Instance(compiled, { host: host.imports }).exports;
  const { memory, __stack_pointer: stackPointer } = exported;
  exported._initialize();
  const stackTop = stackPointer.value;
  let bytes = new Uint8Array(memory.buffer);
  let view = new DataView(memory.buffer);
  let isInside = false;

  /** @param {(...values: any[]) => any} exportedFunction */
  function guard(exportedFunction) {
    if (exportedFunction.length > 10) throw new Error("a call into the core would lose arguments");
    /** @type {typeof exportedFunction} */
    return (a, b, c, d, e, f, g, h, i, j) => {
      // A stack overflow cut the last call short, perhaps while it refilled its random bits.
      if (isInside) {
        stackPointer.value = stackTop;
        exported.sortid_reseed();
      }
      isInside = true;
      const result = exportedFunction(a, b, c, d, e, f, g, h, i, j);
      // Growing the memory empties its views.
      if (bytes.length === 0) {
        view = new DataView(memory.buffer);
        bytes = new Uint8Array(memory.buffer);
      }
      isInside = false;
      return result;
    };
  }

  /** @type {Record<string, (...values: any[]) => any>} */
  const c = {};
  for (const name in exported) c[name.replace("sortid_", "")] = guard(exported[name]);

  /**
   * @param {number} start
   * @param {number} [known] how many bytes come before the search for a NUL
   */
  function getLatin1(start, known = 0) {
    const codes = bytes.subarray(start, bytes.indexOf(0, start + known));
    return /** @type {string} */ (Reflect.apply(String.fromCharCode, null, codes));
  }

  return {
    /** The functions of sortid.h without their prefix, and malloc and free. */
    c,
    sleep: host.sleep,
    /** These two views last only until the next call of a function. */
    bytes: () => bytes,
    view: () => view,

    getAscii: getLatin1,
    /** @param {number} start */
    getText(start) {
      const text = getLatin1(start);
      if (!/[\x80-\xff]/.test(text)) return text;
      return fromUtf8(bytes.subarray(start, start + text.length));
    },

    /**
     * @param {number} start of TEXT_MAX bytes
     * @param {string} text
     * @returns {number} its size as UTF-8
     */
    putText(start, text) {
      const size = Math.min(text.length, TEXT_MAX);
      for (let i = 0; i < size; i++) {
        const code = text.charCodeAt(i);
        if (code > 127) {
          const encoded = toUtf8(text.slice(0, size)).subarray(0, TEXT_MAX);
          bytes.set(encoded, start);
          return encoded.length;
        }
        bytes[start + i] = code;
      }
      return size;
    },

    /** @param {number} start */
    getId: (start) => getLatin1(start, LABEL_START),

    /**
     * @param {number} start
     * @param {string} raw
     */
    putId(start, raw) {
      for (let i = 0; i < raw.length; i++) bytes[start + i] = raw.charCodeAt(i);
      bytes[start + raw.length] = 0;
      return start;
    },

    /**
     * The core writes only the parts of an id that have meaning.
     * @param {number} start
     */
    clearId(start) {
      bytes.fill(0, start, start + LABEL_START + 1);
      return start;
    },
  };
}

module.exports = { ID_SIZE, TEXT_MAX, startCore };
