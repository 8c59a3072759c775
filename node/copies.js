"use strict";
// Bundlers may put several copies of the package into one program, such as one for each route.
// With state=none, two cores would each count the same sequence, and so repeat each other's ids.

const { SortidError } = require("./lib/error.js");
const { NOW } = require("./lib/time.js");

/** @import { Backend, Handle } from "./lib/backend" */

// From sortid.h.
const TRAIT = { numbered: 8, counted: 16, sharesState: 128 };
const CORES = Symbol.for("sortid.cores");

/**
 * The cores that run here, by their build, oldest first. Other versions read this too.
 * @type {Map<string, any>}
 */
const cores = Reflect.get(globalThis, CORES) ?? new Map();
Reflect.set(globalThis, CORES, cores);

/**
 * @template Core
 * @param {string} build
 * @param {() => Core} start
 * @returns {Core} the one that all copies of this build share
 */
function sharedCore(build, start) {
  if (!cores.has(build)) cores.set(build, start());
  return cores.get(build);
}

/**
 * Refuses to count with state=none. Other schemes have a state file or a lease to keep them apart.
 * @template {Backend} Given
 * @param {Given} backend
 * @param {string} refusal
 * @returns {Given}
 */
function withoutSequences(backend, refusal) {
  /** @type {WeakSet<Handle>} */
  const sequenced = new WeakSet();

  /** @param {Handle} handle */
  function allowed(handle) {
    if (sequenced.has(handle)) throw new SortidError("state", refusal);
    return handle;
  }

  /** @type {Pick<Backend, "open" | "next" | "bindNext" | "append">} */
  const guarded = {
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
  return { ...backend, ...guarded };
}

/**
 * Lets only the oldest core count with state=none.
 * @template {Backend} Given
 * @param {string} build as given to `sharedCore`
 * @param {Given} backend
 */
function amongCopies(build, backend) {
  if (cores.keys().next().value === build) return backend;
  return withoutSequences(
    backend,
    "another build of sortid was loaded first, and with state=none the two would repeat each " +
      "other's ids; use one version, bundled everywhere or nowhere, or hold a lease",
  );
}

module.exports = { amongCopies, sharedCore, withoutSequences };
