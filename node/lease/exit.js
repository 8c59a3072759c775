"use strict";
// Closes the open leases when this thread has run out of work.

const { setTimeout } = require("./timers.js");

/** @type {Set<() => unknown>} */
const closers = new Set();
let hasYielded = false;

function closeAll() {
  hasYielded = !hasYielded;
  // The application's own listeners may still make ids. The event comes again when they are done.
  if (hasYielded) setTimeout(() => {}, 0);
  else for (const close of closers) close();
}

/**
 * @param {() => unknown} close
 * @returns {() => void} undoes this
 */
function closeAtExit(close) {
  if (closers.size === 0) process.on("beforeExit", closeAll);
  closers.add(close);
  return () => {
    if (closers.delete(close) && closers.size === 0) process.off("beforeExit", closeAll);
  };
}

module.exports = { closeAtExit };
