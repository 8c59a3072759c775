// What the package asks of memory, with the addon and on WebAssembly.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runNode } from "./support.mjs";

const BACKENDS = {
  addon: "",
  WebAssembly: `process.removeAllListeners("warning");
    require(require.resolve("sortid").replace("index.js", "native/load.js")).loadAddon = () => {
      throw new Error("no addon");
    };`,
};
const SMALL_HEAP = "--max-old-space-size=24";

/** Asks for fewer and fewer ids, and gives the first count that is not refused. */
function mostIds(spec) {
  const ids = require("sortid").scheme(spec);
  for (let count = 2 ** 24; ; count = Math.floor(count * 0.9)) {
    try {
      return ids.many(count).length;
    } catch (error) {
      if (error.code !== "system") throw error;
    }
  }
}

/** How many megabytes a loop over 300 epochs leaves behind, within one turn of the event loop. */
function growthOverEpochs() {
  const druuid = require("sortid/druuid");
  const residentAfter = (calls) => {
    for (let i = 0; i < calls; i++) druuid.gen(1.7e12 + i, 1 + (i % 300));
    globalThis.gc();
    return process.memoryUsage.rss() / 2 ** 20;
  };
  const warm = residentAfter(10_000);
  return residentAfter(20_000) - warm;
}

for (const [backend, prelude] of Object.entries(BACKENDS)) {
  const evaluate = async (source, ...flags) =>
    JSON.parse(await runNode(...flags, "-e", `${prelude}; console.log(JSON.stringify(${source}))`));

  test(`${backend}: many gives the ids or throws, whatever the form`, async () => {
    const specs = ["ulid form=bytes", "ksuid form=int", "ticket state=none", "nanoid length=255"];
    // One process serves them all, so each also finds the heap full of the last one's garbage.
    const counts = await evaluate(`${JSON.stringify(specs)}.map(${mostIds})`, SMALL_HEAP);
    assert.ok(Math.min(...counts) > 40_000, String(counts));
  });

  test(`${backend}: a loop over many epochs does not grow`, async () => {
    const flags = ["--expose-gc", "--min-semi-space-size=2", "--max-semi-space-size=2"];
    const growth = await evaluate(`(${growthOverEpochs})()`, ...flags);
    assert.ok(growth < 20, `it grew by ${growth} MB`);
  });
}

test("many keeps within a worker's resource limits", async () => {
  const inWorker = `console.log(String((${mostIds})("ulid form=bytes")))`;
  const count = await runNode(
    "-e",
    `new (require("node:worker_threads").Worker)(${JSON.stringify(inWorker)},
       { eval: true, resourceLimits: { maxOldGenerationSizeMb: 24 } })`,
  );
  assert.ok(Number(count) > 40_000, count);
});

test("schemes that nothing uses are let go", async () => {
  const kept = await runNode(
    "--expose-gc",
    "-e",
    `const { scheme } = require("sortid");
     const settled = async () => {
       for (let i = 0; i < 4; i++) await require("node:timers/promises").setTimeout(5).then(gc);
       return process.memoryUsage().heapUsed;
     };
     settled().then(async (before) => {
       for (let i = 0; i < 20000; i++) scheme("druuid", { epoch: new Date(i) });
       console.log(String((await settled()) - before));
     });`,
  );
  // Even the specs' text would be more.
  assert.ok(Number(kept) < 20_000 * 50, kept);
});
