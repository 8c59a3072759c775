"use strict";
// The one instance for browsers, whether imported or required. The module lies inside the script
// and is compiled at once, so there is nothing to fetch, to configure or to await.

const { amongCopies, sharedCore } = require("../../copies.js");
const { createApi } = require("../../lib/api.js");
const { SortidError } = require("../../lib/error.js");
const { isBundled, requireUnbundled } = require("../../unbundled.js");
const { startBackend } = require("../backend.js");
const { lzma } = require("../core-packed.js");
const { startCore } = require("../runtime.js");
const { unpackCore } = require("../unpack.js");

function compile() {
  try {
    return new WebAssembly.Module(unpackCore());
  } catch (error) {
    throw new SortidError(
      "system",
      `sortid cannot compile its WebAssembly here (${error}); it needs Chrome 115, Firefox 115 ` +
        "or Safari 16.4, and 'wasm-unsafe-eval' in a Content Security Policy's script-src",
    );
  }
}

function createInstance() {
  const core = sharedCore(lzma, () => startCore(compile()));
  return createApi(amongCopies(lzma, startBackend(core).backend));
}

// Jest's jsdom asks for this file, but runs in Node, where state files and leases must work.
const isImitatedPage = !isBundled && "document" in globalThis;

module.exports = isImitatedPage ? requireUnbundled("./instance.js") : createInstance();
