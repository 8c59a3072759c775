"use strict";
// The one instance behind all of Node's entry points, whether imported or required.

const { amongCopies, sharedCore } = require("./copies.js");
const { heapHolds } = require("./heap.js");
const { createApi } = require("./lib/api.js");
const { addonBackend } = require("./native/backend.js");
const { isBundled } = require("./unbundled.js");

function loadBackend() {
  if (isBundled) return require("./wasm/fallback.js").bundledBackend();
  try {
    const addon = require("./native/load.js").loadAddon();
    // The system already gives all who load this file one core.
    sharedCore("addon", () => null);
    return amongCopies("addon", addonBackend(addon));
  } catch (error) {
    return require("./wasm/fallback.js").fallbackBackend(error);
  }
}

const backend = Object.assign(loadBackend(), { heapHolds });

module.exports = { ...createApi(backend), backend };
