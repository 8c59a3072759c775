"use strict";
// The one instance for browsers, whether imported or required. The module lies inside the script
// and is compiled at once, so there is nothing to fetch, to configure or to await.

const { amongCopies, sharedCore } = require("../../copies.js");
const { createApi } = require("../../lib/api.js");
const { SortidError } = require("../../lib/error.js");
const { hexToBytes } = require("../../lib/values.js");
const { isBundled, requireUnbundled } = require("../../unbundled.js");
const { startBackend } = require("../backend.js");
const { hex } = require("../core-packed.js");
const { startCore } = require("../runtime.js");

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

function createInstance() {
  const core = sharedCore(hex, () => startCore(compile()));
  return createApi(amongCopies(hex, startBackend(core).backend));
}

// Jest's jsdom asks for this file, but runs in Node, where state files and leases must work.
const isImitatedPage = !isBundled && "document" in globalThis;

module.exports = isImitatedPage ? requireUnbundled("./instance.js") : createInstance();
