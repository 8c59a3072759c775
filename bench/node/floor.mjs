// One id against the bare functions that bench/floor/run builds. Node always has threads.
import { createRequire } from "node:module";
import { ulid, uuid7 } from "sortid";
import { loopOf, race } from "./measure.mjs";

const { ulid: bareUlid, uuid: bareUuid } = createRequire(import.meta.url)(process.argv[2]);

for (const [name, ours, bare] of [
  ["ulid()", () => ulid(), () => bareUlid()],
  ["uuid7()", () => uuid7(), () => bareUuid()],
]) {
  race({ name, peer: "the floor", target: 0.8 }, loopOf(ours), loopOf(bare));
}
