import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { test } from "node:test";
import * as imported from "sortid";
import importedDruuid, { gen, time } from "sortid/druuid";
import * as importedTesting from "sortid/testing";
import { ROOT, runNode, scratchFolder } from "./support.mjs";

const require = createRequire(import.meta.url);
const manifest = require("sortid/package.json");
const installed = path.dirname(require.resolve("sortid/package.json"));

test("import and require give one instance", () => {
  assert.deepEqual({ ...imported }, { ...require("sortid") });
  assert.deepEqual({ ...importedTesting }, { ...require("sortid/testing") });
  assert.equal(importedDruuid, require("sortid/druuid"));
  assert.deepEqual({ epoch: 0, gen, time }, importedDruuid);
});

test("the exports are every scheme of the core and six more names, all declared", async () => {
  const list = await runNode(`${installed}/node/bin/sortid.js`, "schemes");
  const names = list.match(/^[a-z]\w*/gm);
  for (const name of names) assert.equal(imported[name].spec, name);
  const expected = [
    ...names,
    "Id",
    "SortidError",
    "find",
    "findDamaged",
    "identify",
    "reseed",
    "scheme",
    "version",
  ].sort();
  assert.deepEqual(Object.keys(imported), expected);

  const types = fs.readFileSync(path.join(installed, manifest.types), "utf8");
  const declared = Array.from(types.matchAll(/^export declare \w+ (\w+)/gm), (match) => match[1]);
  assert.deepEqual([...new Set(declared)].sort(), expected);
});

test("the insides cannot be imported", () => {
  assert.throws(() => require("sortid/node/lib/api.js"), { code: "ERR_PACKAGE_PATH_NOT_EXPORTED" });
});

test("the version is the core's", () => {
  const header = fs.readFileSync(path.join(ROOT, "csrc/include/sortid.h"), "utf8");
  assert.equal(manifest.version, header.match(/SORTID_VERSION "(.+)"/)[1]);
  assert.equal(imported.version, manifest.version);
});

test("the addon exports only its entry points", () => {
  const addon = path.join(installed, `node/built/${process.platform}-${process.arch}.node`);
  const symbols = execFileSync("nm", ["-D", "--defined-only", "-j", addon], { encoding: "utf8" });
  assert.equal(symbols, "napi_register_module_v1\nnode_api_module_get_api_version_v1\n");
});

test("the API's own layer requires nothing outside its folder", () => {
  const folder = path.join(installed, "node/lib");
  const required = fs
    .readdirSync(folder)
    .flatMap(
      (file) => fs.readFileSync(path.join(folder, file), "utf8").match(/require\(.*/g) ?? [],
    );
  assert.ok(required.length > 0);
  for (const call of required) assert.match(call, /^require\("\.\/\w+\.js"\)/);
});

test("loading it and reading ids makes no state folder", async (t) => {
  const folder = path.join(scratchFolder(t), "state");
  process.env.SORTID_STATE_DIR = folder;
  await runNode("-e", 'require("sortid").scheme("snowflake worker=1").parse(1n << 60n)');
  assert.equal(fs.existsSync(folder), false);
  await runNode("-e", 'require("sortid").scheme("snowflake worker=1")()');
  assert.equal(fs.existsSync(folder), true);
});

test("a test runner's fresh module registry gets its own errors and the same state", async () => {
  const output = await runNode(
    "-e",
    `const first = require("sortid");
     for (const file in require.cache) delete require.cache[file];
     const copies = [first, require("sortid")];
     const ids = Array.from({ length: 1000 }, (_, i) => copies[i % 2].ulid());
     console.log(copies[0] !== copies[1], ids.join() === ids.toSorted().join());
     for (const { ulid, SortidError } of copies) {
       try { ulid.parse("x"); } catch (error) { console.log(error instanceof SortidError); }
     }`,
  );
  assert.equal(output, "true true\ntrue\ntrue\n");
});
