"use strict";
// The one instance behind all of Node's entry points, whether imported or required.

const { heapHolds } = require("./heap.js");
const { createApi } = require("./lib/api.js");
const { addonBackend } = require("./native/backend.js");
const { loadAddon } = require("./native/load.js");

function loadBackend() {
  try {
    return addonBackend(loadAddon());
  } catch (error) {
    return require("./wasm/fallback.js").fallbackBackend(error);
  }
}

const backend = Object.assign(loadBackend(), { heapHolds });

module.exports = { ...createApi(backend), backend };
