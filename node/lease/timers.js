"use strict";
// Taken now, so that fake timers installed later neither stop nor hasten a lease.

const { builtin } = require("../builtin.js");

const { clearInterval, clearTimeout, setInterval, setTimeout } = builtin("timers");

const SLICE_MS = 100;
const nanoseconds = process.hrtime.bigint;

const monotonicMs = () => Number(nanoseconds()) / 1e6;

/** Sleeps that `ring` ends early. */
class Bell {
  /** @type {Set<() => void>} */
  #sleepers = new Set();

  /**
   * @param {number} ms
   * @param {{ keepsAlive: boolean }} options
   * @returns {Promise<void>}
   */
  sleep(ms, { keepsAlive }) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      if (!keepsAlive) timer.unref();
      this.#sleepers.add(wake);
    });
  }

  ring() {
    for (const wake of this.#sleepers) wake();
  }
}

/**
 * Gives up on `work` after `ms`, or once `isCancelled`. It counts short slices, so that a blocked
 * or frozen process does not blame the store for an answer that it has not read yet.
 * @template T
 * @param {Promise<T>} work
 * @param {number} ms
 * @param {() => boolean} isCancelled
 * @returns {Promise<T>}
 */
function within(work, ms, isCancelled) {
  return new Promise((resolve, reject) => {
    let waited = 0;
    const timer = setInterval(() => {
      waited += SLICE_MS;
      if (waited < ms && !isCancelled()) return;
      clearInterval(timer);
      reject(new Error("it did not answer in time"));
    }, SLICE_MS).unref();
    work.then(resolve, reject).finally(() => clearInterval(timer));
  });
}

module.exports = { Bell, monotonicMs, setTimeout, within };
