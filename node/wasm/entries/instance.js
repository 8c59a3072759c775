"use strict";
// The one instance for browsers, whether imported or required. The module lies inside the script
// and is compiled at once, so there is nothing to fetch, to configure or to await.

const { createApi } = require("../../lib/api.js");
const { SortidError } = require("../../lib/error.js");
const { wasmBackend } = require("../backend.js");
const { hex } = require("../core-packed.js");

/** @param {number} place in `hex` */
const digitAt = (place) => (hex.charCodeAt(place) % 87) % 48; // "a" is 97, and "0" is 48

function compile() {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * digitAt(2 * i) + digitAt(2 * i + 1);
  try {
    return new WebAssembly.Module(bytes);
  } catch (error) {
    throw new SortidError(
      "system",
      `sortid cannot compile its WebAssembly here (${error}); it needs Chrome 115, Firefox 115 ` +
        "or Safari 16.4, and 'wasm-unsafe-eval' in a Content Security Policy's script-src",
    );
  }
}

module.exports = createApi(wasmBackend(compile()));
