import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { scheme } from "sortid";
import { assertIncreasing, runNode, scratchFolder } from "./support.mjs";

const SORTID = createRequire(import.meta.url).resolve("sortid");
const EACH = Number(process.env.SORTID_IDS_EACH ?? 100_000);
// prettier-ignore
const SORTABLE = [
  "druuid", "ulid", "uuid7", "uuid6", "ksuid", "objectid", "xid", "pushid", "cuid", "tsid",
  "typeid prefix=user", "snowflake worker=1", "instagram shard=1", "discord worker=1 process=1",
  "tsid node=1", "ticket",
];
// Sonyflake makes at most 25,600 ids a second.
const CASES = [...SORTABLE.map((spec) => [spec, EACH]), ["sonyflake machine=1", 20_000]];

/** Merges lists that each increase, which finds a repeat without a set of a million ids. */
function assertDisjoint(lists) {
  for (const list of lists) assertIncreasing(list);
  const places = lists.map(() => 0);
  for (let last; ;) {
    let lowest, from;
    for (let i = 0; i < lists.length; i++) {
      const value = lists[i][places[i]];
      if (value !== undefined && (lowest === undefined || value < lowest))
        [lowest, from] = [value, i];
    }
    if (lowest === undefined) return;
    if (lowest === last) assert.fail(`${last} was made twice`);
    last = lowest;
    places[from]++;
  }
}

test("the check for repeats finds one", () => {
  assertDisjoint([["a", "c"], ["b"]]);
  assert.throws(
    () =>
      assertDisjoint([
        ["a", "c"],
        ["b", "c"],
      ]),
    /twice/,
  );
});

for (const [spec, count] of CASES) {
  test(`${count} live ids of ${spec} increase`, () => {
    const ids = scheme(spec);
    for (let i = 1, last = ids(); i < count; i++) {
      const id = ids();
      if (!(id > last)) assert.fail(`${id} follows ${last}`);
      last = id;
    }
  });
}

test("4 worker threads share each sequence", async (t) => {
  const source = `
    const { parentPort, workerData } = require("node:worker_threads");
    const { scheme } = require(workerData);
    parentPort.on("message", ([spec, count]) => {
      const ids = Array.from({ length: count }, scheme(spec));
      parentPort.postMessage(typeof ids[0] === "bigint" ? BigUint64Array.from(ids) : ids.join());
    });`;
  const workers = [0, 1, 2, 3].map(() => new Worker(source, { eval: true, workerData: SORTID }));
  t.after(() => Promise.all(workers.map((worker) => worker.terminate())));

  for (const [spec, count] of CASES) {
    await t.test(spec, async () => {
      const first = scheme(spec)();
      for (const worker of workers) worker.postMessage([spec, count / 4]);
      const replies = await Promise.all(workers.map((worker) => once(worker, "message")));
      const lists = replies.map(([ids]) => (typeof ids === "string" ? ids.split(",") : ids));
      const last = scheme(spec)();
      assert.equal(lists[0].length, count / 4);
      assert.ok(lists.every((list) => first < list[0] && list.at(-1) < last));
      assertDisjoint(lists);
    });
  }
});

test("child processes repeat no id of their parent or of each other", async () => {
  const specs = ["ulid", "uuid4", "uuid7", "ksuid", "objectid", "snowflake worker=2", "ticket"];
  const count = 25_000;
  const source = `for (const spec of ${JSON.stringify(specs)}) {
    console.log(require("sortid").scheme(spec).many(${count}).join());
  }`;
  const children = Promise.all([0, 1, 2, 3].map(() => runNode("-e", source)));
  const own = specs.map((spec) => scheme(spec).many(count).map(String));
  const outputs = (await children).map((output) => output.split("\n"));
  specs.forEach((spec, line) => {
    const all = own[line].concat(...outputs.map((lines) => lines[line].split(",")));
    assert.equal(new Set(all).size, 5 * count, spec);
  });
});

test("two starts from one start-up snapshot differ in ObjectId's process value", async (t) => {
  const folder = scratchFolder(t);
  const [entry, blob] = [path.join(folder, "entry.js"), path.join(folder, "snapshot.blob")];
  fs.writeFileSync(
    entry,
    `require("v8").startupSnapshot.setDeserializeMainFunction(() => {
       const { objectid } = require("module").createRequire(process.argv[1])(process.argv[1]);
       console.log(objectid().slice(8, 18));
     });`,
  );
  await runNode("--snapshot-blob", blob, "--build-snapshot", entry);
  const first = await runNode("--snapshot-blob", blob, SORTID);
  assert.match(first, /^[0-9a-f]{10}\n$/);
  assert.notEqual(await runNode("--snapshot-blob", blob, SORTID), first);
});
