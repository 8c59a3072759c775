"use strict";

const { hexToBytes } = require("../lib/values.js");
const { lzma, size, unpacker } = require("./core-packed.js");

const PAGE_SIZE = 65536;

/** The bytes of core.wasm, by way of c/unpack.c. */
function unpackCore() {
  /** @type {Record<string, any>} */
  const { memory, unpack } = new WebAssembly.Instance(new WebAssembly.Module(hexToBytes(unpacker)))
    .exports;
  const packed = atob(lzma);
  const start = memory.grow(Math.ceil((packed.length + size) / PAGE_SIZE)) * PAGE_SIZE;
  const bytes = new Uint8Array(memory.buffer, start, packed.length + size);
  for (let i = 0; i < packed.length; i++) bytes[i] = packed.charCodeAt(i);
  unpack(start, packed.length, start + packed.length, size);
  return bytes.subarray(packed.length);
}

module.exports = { unpackCore };
