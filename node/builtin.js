"use strict";
// Node's own modules. A bundle that is an ES module may have no `require` to load them with.

// For Node before 20.16.
const REQUIRES = {
  fs: () => require("node:fs"),
  module: () => require("node:module"),
  os: () => require("node:os"),
  path: () => require("node:path"),
  querystring: () => require("node:querystring"),
  timers: () => require("node:timers"),
  url: () => require("node:url"),
  util: () => require("node:util"),
  v8: () => require("node:v8"),
  worker_threads: () => require("node:worker_threads"),
};

/**
 * @template {keyof typeof REQUIRES} Name
 * @param {Name} name
 * @returns {ReturnType<(typeof REQUIRES)[Name]>}
 */
function builtin(name) {
  return /** @type {any} */ (process.getBuiltinModule?.(name) ?? REQUIRES[name]());
}

module.exports = { builtin };
