"use strict";
// V8 aborts the process when its heap is full, so a large result must be refused beforehand.

const { builtin } = require("./builtin.js");

const MEGABYTE = 2 ** 20;
// Past this share of the room, collections stop paying off, and V8 gives up on that too.
const USABLE = 0.8;

/** The limit for long-lived objects, if one was set. V8's own figure includes the nursery. */
function chosenLimit() {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(" ");
  const flag = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1);
  const { resourceLimits } = builtin("worker_threads");
  return (Number(flag?.[1]) || resourceLimits?.maxOldGenerationSizeMb || Infinity) * MEGABYTE;
}

function collectGarbage() {
  try {
    new ArrayBuffer(2 ** 50);
  } catch {
    // V8 collects all it can before it refuses a buffer. No other way needs no flag.
  }
}

/** @param {number} bytes */
function heapHolds(bytes) {
  // Bun has no V8, and only imitates its figures.
  if (bytes < MEGABYTE || process.versions.bun) return true;
  const { getHeapStatistics } = builtin("v8");
  const mostInUse = Math.min(getHeapStatistics().heap_size_limit, chosenLimit()) - bytes / USABLE;
  const fits = () => getHeapStatistics().used_heap_size <= mostInUse;
  if (mostInUse > 0 && !fits()) collectGarbage();
  return fits();
}

module.exports = { heapHolds };
