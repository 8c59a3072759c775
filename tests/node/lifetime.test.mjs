import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { scheme } from "sortid";
import { HERE, runNode, scratchFolder } from "./support.mjs";

// Two ids an hour, so that asking for ten waits for hours.
const SLOW = "snowflake layout=timestamp:41,worker:1,sequence:1 tick=3600s worker=1 state=none";

test("workers can be terminated in any call", async () => {
  assert.equal(await runNode("programs/terminate-workers.js", "8"), "100000 10000\n");
});

test("the core's state outlives the only worker that had loaded it", async () => {
  // A core that was loaded afresh would draw ObjectId's process value again.
  const output = await runNode(
    "-e",
    `const { once } = require("node:events");
     const { Worker } = require("node:worker_threads");
     const source = 'console.log(require("sortid").objectid().slice(8, 18))';
     once(new Worker(source, { eval: true }), "exit").then(() => new Worker(source, { eval: true }));`,
  );
  assert.match(output, /^([0-9a-f]{10})\n\1\n$/);
});

async function interrupt(t, source) {
  const child = spawn(process.execPath, ["-e", source], { cwd: HERE });
  t.after(() => child.kill("SIGKILL"));
  const closed = once(child, "close");
  await once(child.stdout, "data");
  await setTimeout(200);
  assert.equal(child.exitCode, null);
  child.kill("SIGINT");
  return closed;
}

test("Ctrl-C ends a program that waits for the clock", { timeout: 60_000 }, async (t) => {
  const source = `const ids = require("sortid").scheme("${SLOW}"); console.log(ids()); ids.many(10);`;
  assert.deepEqual(await interrupt(t, source), [null, "SIGINT"]);
});

test("Ctrl-C ends only the call where the REPL would", { timeout: 60_000 }, async (t) => {
  const source = `
    globalThis.ids = require("sortid").scheme("${SLOW}");
    try {
      require("node:vm").runInThisContext("console.log(1); for (;;) ids()", { breakOnSigint: true });
    } catch (error) {
      const recovered = error.code === "ERR_SCRIPT_EXECUTION_INTERRUPTED" && require("sortid").ulid();
      process.exitCode = recovered ? 42 : 1;
    }`;
  assert.deepEqual(await interrupt(t, source), [42, null]);
});

test("memory does not grow over 10 million calls", async () => {
  const flags = ["--expose-gc", "--min-semi-space-size=2", "--max-semi-space-size=2"];
  const { calls, growth } = JSON.parse(await runNode(...flags, "programs/memory-growth.js"));
  assert.ok(calls >= 10_000_000);
  // The smallest leak in each of the 180,000 errors would be more than this.
  assert.ok(growth < 4 * 2 ** 20, `it grew by ${growth} bytes`);
});

test("a scheme cannot be cloned into another thread or process", () => {
  const tickets = scheme("ticket state=none");
  assert.throws(() => structuredClone(tickets), { name: "DataCloneError" });
  assert.deepEqual(structuredClone(tickets.parse(7n)), { scheme: "ticket", text: "7" });
  assert.equal(JSON.stringify(tickets), '"ticket state=none"');
});

test("a locked state file gives an error, not a hang", async (t) => {
  const folder = scratchFolder(t);
  const source = `try { require("sortid").scheme("ticket", { state: process.argv[1] })(); }
    catch (error) { console.log(error.code); }`;
  await runNode("-e", source, folder);
  const file = path.join(folder, readdirSync(folder)[0]);
  const command = ["-x", file, "timeout", "60", process.execPath, "-e", source, folder];
  assert.equal(String(execFileSync("flock", command, { cwd: HERE })), "state\n");
});
