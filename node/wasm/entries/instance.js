"use strict";
// The one instance for browsers, whether imported or required. The module lies inside the script
// and is compiled at once, so there is nothing to fetch, to configure or to await.

const { createApi } = require("../../lib/api.js");
const { SortidError } = require("../../lib/error.js");
const { hexToBytes } = require("../../lib/values.js");
const { wasmBackend } = require("../backend.js");
const { hex } = require("../core-packed.js");

function compile() {
  try {
    return new WebAssembly.Module(hexToBytes(hex));
  } catch (error) {
    throw new SortidError(
      "system",
      `sortid cannot compile its WebAssembly here (${error}); it needs Chrome 115, Firefox 115 ` +
        "or Safari 16.4, and 'wasm-unsafe-eval' in a Content Security Policy's script-src",
    );
  }
}

module.exports = createApi(wasmBackend(compile()));
