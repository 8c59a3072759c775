"use strict";
// Node's own modules. A bundle that is an ES module may have no `require` to load them with.

/**
 * @typedef {{ fs: typeof import("node:fs"), module: typeof import("node:module"), os: typeof import("node:os"),
 *   path: typeof import("node:path"), querystring: typeof import("node:querystring"),
 *   timers: typeof import("node:timers"), url: typeof import("node:url"), util: typeof import("node:util"),
 *   v8: typeof import("node:v8"), worker_threads: typeof import("node:worker_threads") }} Builtins
 */

/**
 * For Node before 20.16. Within `try`, a bundler that knows no platform lets these names pass.
 * @param {keyof Builtins} name
 */
function required(name) {
  try {
    if (name === "fs") return require("node:fs");
    if (name === "module") return require("node:module");
    if (name === "os") return require("node:os");
    if (name === "path") return require("node:path");
    if (name === "querystring") return require("node:querystring");
    if (name === "timers") return require("node:timers");
    if (name === "url") return require("node:url");
    if (name === "util") return require("node:util");
    if (name === "v8") return require("node:v8");
    return require("node:worker_threads");
  } catch (cause) {
    throw new Error(`sortid cannot load node:${name}; this bundle needs Node 20.16`, { cause });
  }
}

/**
 * @template {keyof Builtins} Name
 * @param {Name} name
 * @returns {Builtins[Name]}
 */
function builtin(name) {
  return /** @type {any} */ (process.getBuiltinModule?.(name) ?? required(name));
}

module.exports = { builtin };
