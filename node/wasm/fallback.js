"use strict";
// WebAssembly in Node, for when no addon loads. Unlike the addon, it has one state per thread.

const fs = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");
const { SortidError } = require("../lib/error.js");
const { NOW } = require("../lib/time.js");
const { startBackend } = require("./backend.js");
const { leaseBackend } = require("./leases.js");

/** @import { Backend, Handle, LeaseBackend } from "../lib/backend" */

// From sortid.h.
const TRAIT = { numbered: 8, counted: 16, sharesState: 128 };

/**
 * With state=none the addon gives all threads one sequence. Here each would count the same one
 * from its start, so only the main thread may. Other schemes need a lease, which is one thread's.
 * @param {Backend} backend
 * @returns {Backend}
 */
function withoutSequences(backend) {
  /** @type {WeakSet<Handle>} */
  const sequenced = new WeakSet();

  /** @param {Handle} handle */
  function allowed(handle) {
    if (!sequenced.has(handle)) return handle;
    throw new SortidError(
      "state",
      "without its addon, sortid counts with state=none only on the main thread, since threads " +
        "would repeat each other's ids; make them there, hold a lease, or build the addon",
    );
  }

  return {
    ...backend,
    open(spec) {
      const handle = backend.open(spec);
      const { traits } = backend.describe(handle);
      const counts = traits & (TRAIT.numbered | TRAIT.counted);
      if (counts && !(traits & TRAIT.sharesState)) sequenced.add(handle);
      return handle;
    },
    next: (handle, at) => backend.next(allowed(handle), at),
    bindNext: (handle) => () => backend.next(allowed(handle), NOW),
    append: (handle, at, count, list) => backend.append(allowed(handle), at, count, list),
  };
}

/**
 * @param {unknown} cause why no addon loaded
 * @returns {Backend & LeaseBackend}
 */
function fallbackBackend(cause) {
  if (typeof WebAssembly === "undefined") throw cause;
  const compiled = new WebAssembly.Module(fs.readFileSync(path.join(__dirname, "node.wasm")));
  process.emitWarning(
    "sortid runs on WebAssembly: it has no state files, and each thread is as separate as a process",
    { code: "SORTID_NO_ADDON", detail: cause instanceof Error ? cause.message : String(cause) },
  );
  const started = startBackend(compiled);
  const backend = isMainThread ? started.backend : withoutSequences(started.backend);
  return { ...backend, ...leaseBackend(started) };
}

module.exports = { fallbackBackend };
