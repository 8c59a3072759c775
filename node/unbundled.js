"use strict";
// What the package can do only while its files lie where they were installed.

// A bundler's stand-in for `module` names no file. Its `__dirname` may be anything, or missing.
const isBundled = typeof Reflect.get(module, "filename") !== "string";

/**
 * A `require` that bundlers do not follow.
 * @param {string} file relative to this folder
 * @returns {any}
 */
function requireUnbundled(file) {
  return Reflect.get(module, "require").call(module, file);
}

module.exports = { isBundled, requireUnbundled };
