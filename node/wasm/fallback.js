"use strict";
// WebAssembly in Node, for bundles and for when no addon loads. It has one state per thread.

const { builtin } = require("../builtin.js");
const { amongCopies, sharedCore, withoutSequences } = require("../copies.js");
const { hexToBytes } = require("../lib/values.js");
const { startBackend } = require("./backend.js");
const { leaseBackend } = require("./leases.js");
const { hex } = require("./node-packed.js");
const { startCore } = require("./runtime.js");

/** @import { Backend, LeaseBackend } from "../lib/backend" */

const KEEP_EXTERNAL =
  ". For state files, keep sortid external to the bundle: serverExternalPackages in Next.js, " +
  "--external:sortid in esbuild, externals in webpack, or ssr.external in Vite";
const ONLY_MAIN_THREAD =
  "without its addon, sortid counts with state=none only on the main thread, since threads " +
  "would repeat each other's ids; make them there, hold a lease, or build the addon";

/**
 * @param {string} stateAdvice
 * @returns {Backend & LeaseBackend}
 */
function embeddedBackend(stateAdvice) {
  const core = sharedCore(hex, () => startCore(new WebAssembly.Module(hexToBytes(hex))));
  const started = startBackend(core, stateAdvice);
  const backend = { ...started.backend, ...leaseBackend(started) };
  return builtin("worker_threads").isMainThread
    ? amongCopies(hex, backend)
    : withoutSequences(backend, ONLY_MAIN_THREAD);
}

const bundledBackend = () => embeddedBackend(KEEP_EXTERNAL);

/** @param {unknown} cause why no addon loaded */
function fallbackBackend(cause) {
  if (typeof WebAssembly === "undefined") throw cause;
  process.emitWarning(
    "sortid runs on WebAssembly: it has no state files, and each thread is as separate as a process",
    { code: "SORTID_NO_ADDON", detail: cause instanceof Error ? cause.message : String(cause) },
  );
  return embeddedBackend("");
}

module.exports = { bundledBackend, fallbackBackend };
