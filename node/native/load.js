"use strict";
// Finds the addon: one built on this machine, else a prebuilt one, else it builds one.

const { builtin } = require("../builtin.js");
const { SortidError } = require("../lib/error.js");
const { requireUnbundled } = require("../unbundled.js");

const fs = builtin("fs");
const path = builtin("path");

/** @typedef {Record<string, (...values: any[]) => any>} Addon */

const PLATFORM = `${process.platform}-${process.arch}`;
const BUILT = path.join(__dirname, "..", "built", `${PLATFORM}.node`);
const FAILURE_LOG = path.join(__dirname, "..", "built", `${PLATFORM}.log`);

function usesMusl() {
  try {
    return !/\/libc(\.so\.6|-2\.\d+\.so)/.test(fs.readFileSync("/proc/self/maps", "latin1"));
  } catch {
    return fs.existsSync("/etc/alpine-release");
  }
}

/** @returns {Generator<string>} */
function* candidates() {
  yield BUILT;
  const libc = process.platform === "linux" ? (usesMusl() ? "-musl" : "-glibc") : "";
  yield path.join(__dirname, "..", "prebuilt", `${PLATFORM}${libc}.node`);
}

/**
 * @param {string} file
 * @returns {Addon}
 */
function open(file) {
  const module = { exports: {} };
  process.dlopen(module, path.toNamespacedPath(file));
  return module.exports;
}

/**
 * @param {string[]} [problems] collects why those that exist did not load
 * @returns {Addon | undefined}
 */
function findAddon(problems = []) {
  for (const file of candidates()) {
    try {
      if (fs.existsSync(file)) return open(file);
    } catch (error) {
      problems.push(String(error));
    }
  }
  return undefined;
}

/** For the install script: builds the addon unless one loads, whatever failed before. */
function ensureAddon() {
  if (findAddon()) return;
  fs.rmSync(BUILT, { force: true });
  requireUnbundled("./native/build.js").build(BUILT, FAILURE_LOG);
}

/**
 * Package managers may skip install scripts, so the first load builds what they left out. It does
 * not repeat a build that has failed.
 * @returns {Addon}
 */
function loadAddon() {
  /** @type {string[]} */
  const problems = [];
  const found = findAddon(problems);
  if (found) return found;
  if (fs.existsSync(FAILURE_LOG)) {
    problems.push(`An earlier build failed: see ${FAILURE_LOG}, and delete it to try again.`);
  } else if (!fs.existsSync(BUILT)) {
    try {
      requireUnbundled("./native/build.js").build(BUILT, FAILURE_LOG);
      return open(BUILT);
    } catch (error) {
      problems.push(error instanceof Error ? error.message : String(error));
    }
  }
  const summary = `sortid has no addon for ${PLATFORM}. Building one takes a C and C++ compiler, make and Python.`;
  throw new SortidError("system", [summary, ...problems].join("\n"));
}

module.exports = { ensureAddon, loadAddon };
