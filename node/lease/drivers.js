"use strict";
// Finds the application's own driver. Under pnpm or `npm link`, this package cannot see it from its
// own folder. Bundlers do not follow these calls, and so do not fail on a driver that is absent.

const { builtin } = require("../builtin.js");
const { SortidError } = require("../lib/error.js");

const fs = builtin("fs");
const nodeModule = builtin("module");
const path = builtin("path");

const PLACES = [
  () => fs.realpathSync(process.argv[1]),
  () => path.join(process.cwd(), "index.js"),
  () => __filename,
];

/** @param {string} name */
function loadDriver(name) {
  for (const place of PLACES) {
    let load;
    try {
      load = nodeModule.createRequire(place());
      load.resolve(name);
    } catch {
      continue;
    }
    return load(name);
  }
  throw new SortidError(
    "state",
    `this lease store needs the package ${name}: run "npm install ${name}", or pass a pool`,
  );
}

module.exports = { loadDriver };
