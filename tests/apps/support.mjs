import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const HERE = fileURLToPath(new URL(".", import.meta.url));

/** The entries of `tools` that this run was asked for. */
export function chosen(tools) {
  const names = process.env.SORTID_TOOLS.split(" ");
  return Object.entries(tools).filter(([name]) => names.includes(name));
}

/** A folder outside the repository, which goes when the process ends. */
export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "sortid-app-")));
  process.on("exit", () => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** A place to run in, with the application's files and its database driver, but no sortid. */
export function makeServer() {
  const folder = scratchFolder();
  fs.cpSync(path.join(HERE, "project"), folder, { recursive: true });
  for (const file of ["../vectors.json", "../node/vector-checks.mjs"]) {
    fs.copyFileSync(path.join(HERE, file), path.join(folder, path.basename(file)));
  }
  fs.writeFileSync(path.join(folder, "package.json"), "{}");
  fs.mkdirSync(path.join(folder, "node_modules"));
  fs.symlinkSync(path.join(HERE, "node_modules/pg"), path.join(folder, "node_modules/pg"));
  return folder;
}

/** The same, with the installed package. */
export function makeProject() {
  const folder = makeServer();
  const installed = fs.realpathSync(path.join(HERE, "node_modules/sortid"));
  fs.cpSync(installed, path.join(folder, "node_modules/sortid"), { recursive: true });
  return folder;
}

export function runNode(cwd, ...words) {
  const env = { ...process.env, NODE_TEST_CONTEXT: undefined, NODE_PATH: undefined };
  return promisify(execFile)(process.execPath, words, { cwd, env });
}

/** Checks what `makeCalls` of project/calls.mjs gave. */
export function assertCallsWorked({ rows, uuid7, withStateFile, ...others }, stateOutcome) {
  assert.deepEqual(others, {
    failures: [],
    dropIn: "2012-02-04T08:00:00.000Z",
    outsideAscii: "ticket name=größe",
    leasedIdsIncrease: true,
    steeredMs: 5000,
  });
  assert.ok(rows > 500, `only ${rows} vectors ran`);
  assert.match(uuid7, /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  assert.match(withStateFile, stateOutcome);
}
