import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { promisify } from "node:util";

/** An application that has installed the packed package, and has no addon. */
export const APP = process.env.SORTID_APP;
export const PACKAGE = path.join(APP, "node_modules/sortid");
export const requireInApp = createRequire(path.join(APP, "index.js"));
export const requireWithAddon = createRequire(path.join(process.env.SORTID_WITH_ADDON, "index.js"));
export const vectors = JSON.parse(fs.readFileSync(path.join(APP, "vectors.json"), "utf8"));

/** Runs a program in the application's folder, and gives its `stdout` and `stderr`. */
export function run(program, ...words) {
  return promisify(execFile)(program, words, { cwd: APP, timeout: 300_000 });
}

/** Runs a function in a fresh Node process, where it may use `require`, and gives its result. */
export async function inNewProcess(action, ...options) {
  const program = `Promise.resolve((${action})(require)).then((result) =>
    console.log(JSON.stringify(result)))`;
  return JSON.parse((await run(process.execPath, ...options, "-e", program)).stdout);
}

/** For what `runChecks` of app/checks.mjs gives. */
export function assertChecksPassed(result) {
  const sections = Object.keys(vectors).filter((name) => name !== "sources");
  assert.deepEqual(result, {
    isOnTime: true,
    rows: sections.reduce((sum, name) => sum + vectors[name].length, 0),
    failures: [],
    ulidsIncrease: true,
    snowflakesIncrease: true,
    tidsIncrease: true,
    distinctUuids: 10_000,
    withStateFile: "state",
    steered: [1.6e12, 1.7e12],
    dropIn: "2012-02-04T08:00:00.000Z",
    exports: Object.keys(requireWithAddon("sortid")).sort(),
  });
}

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
