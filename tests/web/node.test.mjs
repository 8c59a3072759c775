// WebAssembly in Node: the fallback, and its agreement with the addon.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { inspect } from "node:util";
import * as esbuild from "esbuild";
import {
  APP,
  PACKAGE,
  assertChecksPassed,
  inNewProcess,
  requireInApp,
  requireWithAddon,
  run,
  vectors,
} from "./support.mjs";

process.removeAllListeners("warning");
const sortid = requireInApp("sortid");

/** What an action gives or throws on WebAssembly, which must be what it does on the addon. */
function assertAgrees(action, what = action) {
  const [ours, theirs] = [requireInApp, requireWithAddon].map((load) => {
    try {
      return inspect(action(load("sortid"), load("sortid/testing")), { maxArrayLength: null });
    } catch (error) {
      return `${error.name} ${error.code}: ${error.message}`;
    }
  });
  assert.equal(ours, theirs, `${inspect(what)}: ${ours} differs from ${theirs}`);
  return ours;
}

test("without an addon, the package passes every vector", async () => {
  const { runChecks } = await import(pathToFileURL(path.join(APP, "checks.mjs")));
  assertChecksPassed(runChecks(vectors));
});

test("the fallback says so once, with the cause", async () => {
  const { stderr } = await run(process.execPath, "-e", 'require("sortid"); import("sortid")');
  assert.equal(stderr.match(/\[SORTID_NO_ADDON\].*WebAssembly/g).length, 1);
  assert.match(stderr, /no addon for/);
});

test("sortid/lease bundles where no driver is installed", async () => {
  assert.throws(() => requireInApp.resolve("pg"), { code: "MODULE_NOT_FOUND" });
  const stdin = { contents: 'require("sortid/lease")', resolveDir: APP };
  const settings = { stdin, bundle: true, platform: "node", write: false };
  const { warnings, outputFiles } = await esbuild.build(settings);
  assert.deepEqual(warnings, []);
  assert.match(outputFiles[0].text, /function loadDriver/);
});

test("the packed module is core.wasm", () => {
  const { unpackCore } = requireInApp(path.join(PACKAGE, "node/wasm/unpack.js"));
  assert.ok(fs.readFileSync(path.join(PACKAGE, "node/wasm/core.wasm")).equals(unpackCore()));
});

test("the module imports nothing from WASI, and libc's notice goes wherever it does", () => {
  const read = (file) => fs.readFileSync(path.resolve(PACKAGE, "node/wasm", file));
  const packed = ["core-packed.js", "node-packed.js"];
  const { hex } = requireInApp(path.join(PACKAGE, "node/wasm/node-packed.js"));
  const imports = [read("core.wasm"), Buffer.from(hex, "hex")].flatMap((bytes) =>
    WebAssembly.Module.imports(new WebAssembly.Module(bytes)),
  );
  assert.deepEqual(new Set(imports.map(({ module }) => module)), new Set(["host"]));
  for (const file of ["NOTICE", ...packed, process.env.SORTID_INSPECTOR]) {
    assert.ok(read(file).includes("Rich Felker"), file);
  }
});

test("under the browser condition, import and require give one instance", async () => {
  const same = await inNewProcess(async (require) => {
    const [imported, required] = [await import("sortid"), require("sortid")];
    return [
      require.resolve("sortid").includes("wasm"),
      imported.ulid === required.ulid,
      (await import("sortid/testing")).scheme === require("sortid/testing").scheme,
      (await import("sortid/druuid")).default === require("sortid/druuid"),
    ];
  }, "--conditions=browser");
  assert.deepEqual(same, [true, true, true, true]);
});

test("whatever needs a state file is refused, and reading still works", () => {
  const folder = process.env.SORTID_STATE_DIR;
  for (const spec of [
    "snowflake worker=1",
    "snowflake worker=lease",
    `sonyflake machine=1 state=${folder}`,
    `druuid state=${folder}`,
    "tsid node=1 form=int",
    "ticket",
  ]) {
    const ids = sortid.scheme(spec);
    const refusal = { code: "state", message: /no state files.*state=none/ };
    assert.throws(ids, refusal, spec);
    assert.throws(() => ids.many(2), refusal, spec);
    assert.equal(ids.parse(1n << 60n).int, 1n << 60n);
  }
  const backfill = sortid.scheme("snowflake worker=1 backfill=yes");
  assert.throws(() => backfill.at(new Date("2020-01-01")), { code: "state" });
  assert.equal(fs.existsSync(folder), false);
});

test("with state=none, schemes share one sequence and wait out a full tick", () => {
  const spec = "snowflake layout=timestamp:41,worker:4,sequence:2 worker=3 state=none";
  const [one, other] = [sortid.scheme(spec), sortid.scheme(spec, { form: "text" })];
  const ids = [...one.many(100), BigInt(other()), one(), ...other.many(100).map(BigInt)];
  assert.ok(ids.every((id, i) => i === 0 || id > ids[i - 1]));
  assert.ok(one.unixMs(ids.at(-1)) <= Date.now());
  assert.deepEqual(sortid.scheme("ticket state=none").many(3), [1n, 2n, 3n]);
});

test("tids outrun a clock of whole milliseconds, and stay in order", () => {
  const ids = [...sortid.tid.many(20_000), ...Array.from({ length: 5000 }, () => sortid.tid())];
  assert.ok(ids.every((id, i) => i === 0 || id > ids[i - 1]));
  assert.ok(sortid.tid.unixMs(ids.at(-1)) <= Date.now());
});

test("a worker thread may not count a sequence of its own", async () => {
  const outcomes = await inNewProcess(async (require) => {
    function inThread(require) {
      const { scheme, ulid } = require("sortid");
      const orders = scheme("snowflake worker=1 state=none");
      const actions = [
        orders,
        () => orders.many(2),
        () => scheme("snowflake worker=2 state=none backfill=yes").at(new Date()),
        scheme("ticket state=none"),
        () => orders.parse(1n << 60n),
        ulid,
        require("sortid/testing").scheme("snowflake worker=1", new Date(), 1),
      ];
      return actions.map((action) => {
        try {
          return action() && "ok";
        } catch (error) {
          return /main thread/.test(error.message) && error.code;
        }
      });
    }
    const program = `require("worker_threads").parentPort.postMessage((${inThread})(require))`;
    const worker = new (require("worker_threads").Worker)(program, { eval: true });
    return (await require("events").once(worker, "message"))[0];
  });
  assert.deepEqual(outcomes, ["state", "state", "state", "state", "ok", "ok", "ok"]);
});

test("every message of the vector file is the addon's", () => {
  for (const row of [...vectors.invalid, ...vectors.specs]) {
    assertAgrees(({ scheme }) => scheme(row.spec).parse(row.input ?? ""), row);
  }
  for (const row of [...vectors.convert, ...vectors.step, ...vectors.bounds, ...vectors.build]) {
    assertAgrees(({ scheme }) => {
      const ids = scheme(row.spec);
      if (row.to) return ids.parse(row.input).to(row.to);
      if (row.direction) return ids.parse(row.input)[row.direction]();
      if (!row.fields) return ids.minForTime(new Date(row.unix_ms));
      const fields = Object.entries(row.fields).map(([name, value]) => [name, BigInt(value)]);
      return ids.build(Object.fromEntries(fields));
    }, row);
  }
});

test("a seed gives the addon's ids, in every scheme and form", () => {
  const settings = { snowflake: "worker=1", instagram: "shard=1", sonyflake: "machine=1" };
  const names = Object.keys(sortid).filter((name) => sortid[name].spec);
  const forms = new Set(vectors.valid.map(({ form }) => form));
  assert.equal(forms.size, 13);
  let made = 0;
  for (const name of names) {
    for (const form of forms) {
      const spec = `${name} ${settings[name] ?? ""} form=${form}`;
      const outcome = assertAgrees((_, testing) => {
        const ids = testing.scheme(spec, new Date("2024-06-01"), 2n ** 64n - 1n);
        const values = [ids(), ...ids.many(2500)];
        return [
          values.join(),
          ids.parse(values[0]),
          ids.parse(values[0]).compare(ids.parse(ids())),
        ];
      }, spec);
      if (outcome.startsWith("[")) made++;
    }
  }
  assert.ok(made > 60, `only ${made} specs made ids`);
});

test("odd input gets the addon's answer", () => {
  const column = () => BigUint64Array.from({ length: 3000 }, (_, i) => BigInt(i) << 40n);
  for (const action of [
    ({ ulid }) => ulid.parse("é".repeat(13)),
    ({ ulid }) => ulid.parse("\ud800".repeat(26)),
    ({ ulid }) => ulid.parse("01ARZ3NDEKTSV4RRFFQ69G5FAV\0"),
    ({ ulid }) => ulid.parse("01ARZ3NDEKTSV4RRFFQ69G5FA\u0156"),
    ({ ulid }) => ulid.isValid("0".repeat(1e7)),
    ({ ulid }) => ulid.many(2 ** 24 + 1),
    ({ ulid }) => ulid.many(0),
    ({ ulid }) => ulid.at(new Date(-1)),
    ({ uuid1 }) => uuid1.unixMs("00000001-0000-1000-8000-000000000000"),
    ({ scheme }) => scheme(`ulid ${" ".repeat(5000)}`),
    ({ scheme }) => scheme(`ulid ${"😀".repeat(5000)}`),
    ({ scheme }) => scheme('druuid state="/tmp/größe"').spec,
    ({ scheme }) => scheme("ticket", { name: 'é "x\\ y', step: 2 }).spec,
    ({ scheme }) => scheme("ticket", { name: "a\0b" }),
    ({ scheme }) => scheme("ticket", { name: "x".repeat(1e6) }),
    ({ scheme }) => scheme("ulid", { "form=uuid order": "none" }),
    ({ scheme }) => scheme("ulid form=bytes").parse(new Uint8Array(100_000)),
    ({ scheme }) => scheme("uuid5 namespace=dns")(""),
    ({ scheme }) => scheme("uuid5 namespace=dns")("ü".repeat(3e6)),
    ({ scheme }) => scheme("uuid3 namespace=dns")(Buffer.from("__name").subarray(2)),
    ({ scheme }) => scheme("druuid form=signed").unixMsMany(BigInt64Array.of(-1n, 5n)),
    ({ druuid }) => druuid.parse(-1n),
    ({ druuid }) => druuid.unixMsMany(column()),
    ({ druuid }) => druuid.unixMsMany(new BigUint64Array(0)),
    ({ snowflake }) => snowflake.unixMsMany(column().fill(2n ** 63n, 2345)),
    ({ identify }) => identify("x".repeat(1e6)),
    ({ find }) => find(""),
    ({ find }) => find(vectors.find.map(({ input }) => input).join(" 😀\udc00\0\n")),
    ({ find }) => find(`${"é ".repeat(1e5)}01ARZ3NDEKTSV4RRFFQ69G5FAV`, "ulid form=bytes"),
    ({ findDamaged }) => findDamaged(vectors.find.map(({ input }) => input).join(" é\n")),
    ({ scheme }) => scheme("uuid form=guid").parse(new Uint8Array(15)),
  ]) {
    assertAgrees(action);
  }
});

test("all randomness comes from crypto.getRandomValues", async () => {
  const withEntropy = (byte) =>
    inNewProcess(`(require) => {
      globalThis.crypto.getRandomValues = (bytes) => bytes.fill(${byte});
      return require("sortid").uuid4();
    }`);
  const [first, again, other] = await Promise.all([1, 1, 2].map(withEntropy));
  assert.equal(first, again);
  assert.notEqual(first, other);
});

test("without entropy no id is made, until there is some again", (t) => {
  t.mock.method(crypto, "getRandomValues", () => assert.fail("no entropy"));
  sortid.reseed();
  assert.throws(sortid.uuid4, { code: "system", message: /getRandomValues/ });
  t.mock.restoreAll();
  assert.notEqual(sortid.uuid4(), sortid.uuid4());
});

test("a clock that stands still gives an error, not a hang or a repeat", async () => {
  const outcome = await inNewProcess((require) => {
    let now = 1_700_000_000_000;
    Date.now = () => now;
    const ids = require("sortid").scheme("snowflake worker=1 state=none");
    const last = ids.many(4096).at(-1);
    try {
      return String(ids());
    } catch (error) {
      now++;
      return [error.code, ids() > last];
    }
  });
  assert.deepEqual(outcome, ["clock", true]);
});

test("a clock that stops in the middle of a wait gives an error too", async () => {
  const code = await inNewProcess((require) => {
    let readings = 0;
    Date.now = () => 1_700_000_000_000 + (++readings > 1000 ? 1 : 0);
    try {
      require("sortid").scheme("snowflake worker=1 tick=1s state=none").many(4097);
    } catch (error) {
      return error.code;
    }
  });
  assert.equal(code, "clock");
});

test("fake timers installed later do not steer schemes", (t) => {
  const before = Date.now();
  t.mock.method(Date, "now", () => 5);
  assert.ok(sortid.uuid7.unixMs(sortid.uuid7()) >= before);
});

test("a stack overflow inside the core leaves it working, and in order", async () => {
  const outcome = await inNewProcess((require) => {
    const { ulid } = require("sortid");
    const ids = [];
    let cutShort = 0;
    function descend() {
      try {
        descend();
      } catch {
        // The deepest calls have too little stack, and each fails a little further in.
      }
      try {
        ids.push(ulid());
      } catch (error) {
        cutShort++;
        // The overflow may also strike inside crypto.getRandomValues.
        if (error.name !== "RangeError" && error.code !== "system") ids.push("");
      }
    }
    for (let round = 0; round < 30; round++) descend();
    ids.push(ulid());
    return [cutShort > 100, ids.every((id, i) => i === 0 || id > ids[i - 1])];
  }, "--stack-size=150");
  assert.deepEqual(outcome, [true, true]);
});

test("calls cut short within one tick keep the order", async () => {
  const inOrder = await inNewProcess((require) => {
    let isCut = false;
    Date.now = () => {
      if (isCut) throw new RangeError("cut short");
      return 1700000000000;
    };
    const { ulid } = require("sortid");
    const ids = [];
    for (let call = 0; call < 100; call++) {
      isCut = call % 2 === 1;
      try {
        ids.push(ulid());
      } catch {
        // Every other call is meant to fail.
      }
    }
    return [ids.length, ids.every((id, i) => i === 0 || id > ids[i - 1])];
  });
  assert.deepEqual(inOrder, [50, true]);
});

test("the memory of unused schemes is used again", async () => {
  const sizes = await inNewProcess(async (require) => {
    let memory;
    WebAssembly.Instance = class extends WebAssembly.Instance {
      constructor(...values) {
        memory = super(...values).exports.memory;
      }
    };
    const { scheme } = require("sortid/testing");
    const sizes = [];
    for (let round = 0; round < 10; round++) {
      for (let i = 0; i < 300; i++) scheme("druuid", new Date(), i).at(new Date());
      globalThis.gc();
      await new Promise((resolve) => setTimeout(resolve, 10));
      sizes.push(memory.buffer.byteLength);
    }
    return sizes;
  }, "--expose-gc");
  assert.ok(sizes.at(-1) < 4 * sizes[0], String(sizes));
});
