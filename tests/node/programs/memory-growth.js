"use strict";
// Makes over 10 million calls, errors included, and prints how many bytes the process grew by.
// Run it with --expose-gc.

const { setImmediate } = require("node:timers/promises");
const { druuid, find, identify, scheme, ulid, uuid4, uuid7 } = require("sortid");
const testing = require("sortid/testing");

const [text, now, column] = [ulid(), new Date(), new BigUint64Array(8)];
const id = ulid.parse(text);
const named = scheme("uuid5 namespace=dns");
const bytes = scheme("ulid form=bytes");
Error.stackTraceLimit = 0;

// Each list is [how many times a round, ...calls].
const HOT = [9000, ulid, uuid4, druuid, () => uuid7.isValid(text), () => ulid.unixMs(text)];
const COLD = [
  400,
  () => ulid.at(now),
  () => ulid.many(3),
  () => ulid.parse(text).fields,
  () => ulid.minForTime(now),
  () => ulid.build({ random: 1 }),
  () => druuid.unixMsMany(column),
  () => bytes.time(bytes()),
  () => named("name"),
  () => id.next().compare(id),
  () => id.to("uuid"),
  () => identify(text),
  () => find(text),
  () => scheme("typeid prefix=user"),
  () => scheme("snowflake worker=1"),
  () => testing.scheme("ulid", now, 1),
];
const FAILING = [
  150,
  () => ulid.parse("nope"),
  () => ulid.parse(null),
  () => uuid4.at(now),
  () => ulid.many(2 ** 30),
  () => scheme("ulid nope=1"),
  () => id.to(druuid),
];

let calls = 0;

async function runRounds(rounds) {
  for (let round = 0; round < rounds; round++) {
    for (const list of [HOT, COLD, FAILING]) {
      const [times, ...actions] = list;
      for (const action of actions) {
        for (let i = 0; i < times; i++, calls++) {
          try {
            action();
          } catch (error) {
            if (list !== FAILING) throw error;
          }
        }
      }
    }
    // Node frees native handles between turns of the event loop.
    globalThis.gc();
    await setImmediate();
  }
  return process.memoryUsage.rss();
}

async function main() {
  const before = await runRounds(30);
  calls = 0;
  const after = await runRounds(200);
  console.log(JSON.stringify({ calls, growth: after - before }));
}

main();
