"use strict";
// Handles are freed only between turns of the event loop, so a loop that names specs over and over
// must not open one each time. A WeakRef lasts just that long: to the end of the turn at least.

/** @template {object} T */
class SpecCache {
  /** @type {Map<string, { deref(): T | undefined }>} */
  #entries = new Map();
  // Some edge runtimes have none. They never free a handle either, so there each is kept.
  #garbage =
    globalThis.FinalizationRegistry &&
    new FinalizationRegistry((/** @type {string} */ spec) => {
      if (!this.get(spec)) this.#entries.delete(spec);
    });

  /** @param {string} spec */
  get(spec) {
    return this.#entries.get(spec)?.deref();
  }

  /**
   * @param {string} spec
   * @param {T} value
   */
  keep(spec, value) {
    this.#entries.set(spec, this.#garbage ? new WeakRef(value) : { deref: () => value });
    this.#garbage?.register(value, spec);
    return value;
  }
}

exports.SpecCache = SpecCache;
