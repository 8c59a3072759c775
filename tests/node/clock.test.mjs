import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { scheme, ulid, uuid4, uuid7 } from "sortid";
import druuid from "sortid/druuid";
import * as testing from "sortid/testing";
import { HERE, assertFails, assertIncreasing, runNode, scratchFolder } from "./support.mjs";

const { useClock } = testing;
const PAST = new Date("2020-02-02T02:02:02Z");
const FUTURE = new Date("2040-04-04T04:04:04Z");
const hasAddon = !process.execArgv.join().includes("without-addon");

function under(clock, seed, action) {
  const undo = useClock(clock, seed);
  try {
    return action();
  } finally {
    undo();
  }
}

function assertLive() {
  const before = Date.now();
  const made = ulid.unixMs(ulid());
  assert.ok(before <= made && made <= Date.now(), `${new Date(made)} is not now`);
}

test("every kind of scheme follows a Date or a function, and leaves no file", (t) => {
  const state = scratchFolder(t);
  const schemes = [
    ...["ulid", "uuid7 form=bytes", "uuid1", "ksuid", "objectid"].map((s) => scheme(s)),
    scheme("druuid order=none"),
    scheme("snowflake worker=1", { state }),
    scheme("snowflake datacenter=lease worker=lease"),
  ];
  for (const clock of [PAST, () => PAST]) {
    under(clock, undefined, () => {
      for (const ids of schemes) {
        const times = ids.unixMsMany([ids(), ...ids.many(1000)]);
        assert.deepEqual([...new Set(times)], [PAST.getTime()], ids.spec);
      }
      assert.deepEqual(scheme("ticket", { state }).many(2), [1n, 2n]);
    });
  }
  assert.deepEqual(fs.readdirSync(state), []);
  assertFails("state", schemes.at(-1));
});

test("live ids go on afterwards as if it had never been", () => {
  const before = ulid();
  under(FUTURE, undefined, ulid);
  assertIncreasing([before, ulid()]);
  assertLive();
});

test("a function is asked at each call, and may go back", (t) => {
  const times = [FUTURE, PAST, FUTURE];
  const waiting = [...times];
  t.after(useClock(() => waiting.shift()));
  assert.deepEqual([uuid7(), uuid7(), uuid7()].map(uuid7.time), times);
});

test("a full tick carries into the next", (t) => {
  t.after(useClock(() => PAST));
  const ids = scheme("snowflake worker=1");
  const made = ids.many(4097);
  assertIncreasing(made);
  assert.equal(ids.unixMs(made.at(-1)), PAST.getTime() + 1);
});

test("only a seed makes random bits repeat", () => {
  const run = (seed) => under(PAST, seed, () => [ulid(), uuid4()]);
  assert.deepEqual(run(0), run(0n));
  assert.notDeepEqual(run(0), run(1));
  assert.notDeepEqual(run(), run());
});

test("the latest clock counts, in whatever order they are undone", () => {
  const [outer, middle, inner] = [() => PAST, new Date(0), () => FUTURE].map((c) => useClock(c));
  middle();
  middle();
  assert.deepEqual(ulid.time(ulid()), FUTURE);
  inner();
  assert.deepEqual(ulid.time(ulid()), PAST);
  outer();
  assertLive();
});

test("a testing scheme and a given time keep their own", (t) => {
  t.after(useClock(() => assert.fail("the clock was asked")));
  assert.deepEqual(ulid.time(testing.scheme("ulid", PAST)()), PAST);
  assert.deepEqual(ulid.time(ulid.at(PAST)), PAST);
});

test("it steers the druuid drop-in, also against fake timers and beyond the format", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: 5000 });
  for (const time of [PAST, FUTURE]) {
    for (const clock of [time, () => time]) {
      assert.equal(under(clock, 1, druuid.gen) >> 23n, BigInt(time.getTime()));
    }
  }
  assert.equal(druuid.gen() >> 23n, 5000n);
});

test("a bad clock is refused, and a function's error reaches the caller", () => {
  for (const clock of [undefined, null, 5, "2020-01-01", {}]) {
    assert.throws(() => useClock(clock), /^TypeError: a clock must be a Date or a function/);
  }
  assertFails("invalid", () => useClock(new Date(NaN)));
  assertFails("range", () => useClock(new Date(8e15)));
  assertFails("range", () => useClock(PAST, -1));
  assert.throws(() => under(Date.now, 1, ulid), /^TypeError: a clock must give a Date/);
  assert.throws(() => under(() => assert.fail("broken"), 1, ulid), /broken/);
  assertLive();
});

if (hasAddon) {
  const inWorker = (code) => new Worker(code, { eval: true });
  const reply = (code) => `require("node:worker_threads").parentPort.postMessage(${code});`;

  test("other threads follow a Date, and are told why they cannot follow a function", async (t) => {
    const makeOne = () => once(inWorker(reply('require("sortid").ulid()')), "message");
    t.after(useClock(PAST));
    assert.deepEqual(ulid.time((await makeOne())[0]), PAST);
    t.after(useClock(() => PAST));
    await assert.rejects(makeOne(), /another thread.*give it a Date/);
  });

  test("a clock ends with the thread that began it", async () => {
    const worker = inWorker(`require("sortid/testing").useClock(new Date(0));
      require("node:v8").setFlagsFromString("--expose-gc");
      require("node:vm").runInNewContext("gc")();
      setImmediate(() => { ${reply("1")} });
      setInterval(() => {}, 1000);`);
    await once(worker, "message");
    const steered = ulid();
    await worker.terminate();
    assert.equal(ulid.unixMs(steered), 0);
    assertLive();
  });

  test("a function steers the package when a test runner loads it again", (t) => {
    const require = createRequire(import.meta.url);
    t.after(useClock(() => PAST));
    for (const file of Object.keys(require.cache)) delete require.cache[file];
    const again = require("sortid").ulid;
    assert.notEqual(again, ulid);
    assert.deepEqual(ulid.time(again()), PAST);
  });

  test("all this but threads holds on WebAssembly", async () => {
    const preload = `--require=${path.join(HERE, "programs/without-addon.js")}`;
    delete process.env.NODE_TEST_CONTEXT;
    const report = await runNode(preload, "--test-reporter=tap", fileURLToPath(import.meta.url));
    assert.match(report, /^# pass 9$/m);
  });
}
