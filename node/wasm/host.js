"use strict";
// The clocks and entropy that csrc/core/platform/wasm.c imports.

// Even a clock in steps of 100 ms, as under Firefox's resistFingerprinting, moves sooner.
const READINGS_OF_A_STOPPED_CLOCK = 1e7;

/** @param {(start: number, size: number) => Uint8Array<ArrayBuffer>} memoryAt */
function createHost(memoryAt) {
  // Taken now, so that fake timers installed later do not steer schemes, as with the addon.
  const wallMs = Date.now;
  const monotonicMs = globalThis.performance ? performance.now.bind(performance) : wallMs;
  let owedMs = 0;

  return {
    imports: {
      wallMs,
      monotonicMs,
      sleepMs: (/** @type {number} */ duration) => (owedMs = duration),
      /**
       * @param {number} start
       * @param {number} size
       */
      fillRandom(start, size) {
        try {
          crypto.getRandomValues(memoryAt(start, size));
          return true;
        } catch {
          return false;
        }
      },
    },

    /**
     * Does the wait that the core asked for. A page may not sleep, so it watches the clock.
     * @returns {boolean} false if the clock stands still
     */
    sleep() {
      const start = wallMs();
      const duration = owedMs;
      owedMs = 0;
      for (let last = start, readings = 0; Math.abs(last - start) < duration; readings++) {
        const now = wallMs();
        if (now !== last) readings = 0;
        last = now;
        if (readings > READINGS_OF_A_STOPPED_CLOCK) return false;
      }
      return true;
    },
  };
}

module.exports = { createHost };
