"use strict";
// The clocks of `useClock`. The core steers the ids, and asks here for a function's time.

const { SortidError, wrongType } = require("./error.js");
const { millisecondsOf, toTime } = require("./time.js");

/** @import { Backend } from "./backend" */

// From sortid.h.
const FLAG = { seeded: 1, asks: 2 };
// A test runner that resets its modules loads this file again, but the addon only once.
const CLOCKS = Symbol.for("sortid.clocks");
/** @type {typeof globalThis & { [CLOCKS]?: { read: () => unknown, token: unknown }[] }} */
const shared = globalThis;

const clockIsInUse = () => Boolean(shared[CLOCKS]?.length);

function readClock() {
  const read = shared[CLOCKS]?.at(-1)?.read;
  if (!read) {
    throw new SortidError(
      "clock",
      "another thread or test file gave useClock a function, which cannot be called from here; " +
        "undo that clock, or give it a Date",
    );
  }
  const now = read();
  if (millisecondsOf(now) === undefined) throw wrongType("a clock must give a Date", now);
  return now;
}

/** @param {Backend} backend */
function tellTime(backend) {
  backend.tellTime(toTime(readClock()));
}

/**
 * @param {Backend} backend
 * @param {unknown} clock
 * @param {bigint | undefined} seed
 */
function useClock(backend, clock, seed) {
  const asks = typeof clock === "function";
  const ms = asks ? 0 : millisecondsOf(clock);
  if (ms === undefined) throw wrongType("a clock must be a Date or a function", clock);
  const start = new Date(ms);
  const flags = (asks ? FLAG.asks : 0) | (seed === undefined ? 0 : FLAG.seeded);
  const token = backend.useClock(toTime(start), seed ?? 0n, flags);
  const used = { read: () => (asks ? clock() : start), token };
  (shared[CLOCKS] ??= []).push(used);
  return () => {
    shared[CLOCKS] = shared[CLOCKS]?.filter((other) => other !== used);
    backend.endClock(token);
  };
}

module.exports = { clockIsInUse, readClock, tellTime, useClock };
