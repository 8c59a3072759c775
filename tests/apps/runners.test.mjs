// The package inside Jest and Vitest, which give it globals and a module loader of their own.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as esbuild from "esbuild";
import { HERE, assertCallsWorked, chosen, makeProject, runNode } from "./support.mjs";

const PROJECT = makeProject();
const ENVIRONMENTS = ["node", "jsdom"];

for (const name of ["jest-environment-jsdom", "jsdom", "vitest"]) {
  fs.symlinkSync(path.join(HERE, "node_modules", name), path.join(PROJECT, "node_modules", name));
}

/** A test file with the manual's line for fake timers, which `faker` installs. */
function clockTest(faker) {
  const page = fs.readFileSync(path.join(HERE, "../../docs/node.md"), "utf8");
  return `${/^```javascript\n(.*?)^```$/ms.exec(page)[1]}
    import { writeFileSync } from "node:fs";
    import { scheme } from "sortid";
    const ids = scheme("snowflake worker=lease");
    test("fake timers", () => {
      ${faker}.useFakeTimers({ now: 1_700_000_000_000 });
      const first = ids();
      ${faker}.advanceTimersByTime(5000);
      writeFileSync("${faker}-clock.json", JSON.stringify(ids.unixMsMany([first, ids()])));
    });`;
}

/** Adds the example of docs/testing.md to the files that this runner takes. */
function addGuideExample(runner) {
  const page = fs.readFileSync(path.join(HERE, "../../docs/testing.md"), "utf8");
  const [, code, suffix] = new RegExp(`^(// ${runner}\\.(\\S+)\n.*?)^\`{3}`, "ms").exec(page);
  fs.writeFileSync(path.join(PROJECT, `${runner}-guide.${suffix}`), code);
}

function assertClockSteered(faker) {
  const times = JSON.parse(fs.readFileSync(path.join(PROJECT, `${faker}-clock.json`), "utf8"));
  assert.deepEqual(times, [1_700_000_000_000, 1_700_000_005_000]);
}

/** Writes a test file for each environment, runs them, and checks what they report. */
async function checkUnder(runner, suffix, imports, ...command) {
  for (const environment of ENVIRONMENTS) {
    fs.writeFileSync(
      path.join(PROJECT, `${runner}-${environment}.test.${suffix}`),
      `/** @${runner}-environment ${environment} */
       ${imports}
       test("calls", async () => {
         expect("document" in globalThis).toBe(${environment === "jsdom"});
         const result = await makeCalls(JSON.parse(fs.readFileSync("vectors.json", "utf8")));
         fs.writeFileSync("${runner}-${environment}.json", JSON.stringify(result));
       }, 120_000);`,
    );
  }
  addGuideExample(runner);
  await runNode(PROJECT, ...command, `${runner}-`);
  for (const environment of ENVIRONMENTS) {
    const report = fs.readFileSync(path.join(PROJECT, `${runner}-${environment}.json`), "utf8");
    assertCallsWorked(JSON.parse(report), /^bigint$/);
  }
}

async function jest() {
  // Jest takes CommonJS unless it is given a flag.
  await esbuild.build({
    entryPoints: [path.join(PROJECT, "calls.mjs")],
    outfile: path.join(PROJECT, "calls.js"),
    bundle: true,
    format: "cjs",
    packages: "external",
  });
  // The driver cannot load without a TextEncoder, which sortid must then do without.
  const imports = `const fs = require("node:fs");
    const { TextEncoder: given } = globalThis;
    globalThis.TextEncoder = require("node:util").TextEncoder;
    require("pg");
    globalThis.TextEncoder = given;
    const { makeCalls } = require("./calls.js");`;
  const { code } = await esbuild.transform(clockTest("jest"), { format: "cjs" });
  fs.writeFileSync(path.join(PROJECT, "jest-clock.test.js"), code);
  const command = path.join(HERE, "node_modules/jest/bin/jest.js");
  await checkUnder("jest", "js", imports, command, "--runInBand", "--cacheDirectory=.cache");
  assertClockSteered("jest");
}

async function vitest() {
  const imports = `import fs from "node:fs";
    import { expect, test } from "vitest";
    import { makeCalls } from "./calls.mjs";`;
  const clock = `import { afterAll, test, vi } from "vitest";\n${clockTest("vi")}`;
  fs.writeFileSync(path.join(PROJECT, "vitest-clock.test.mjs"), clock);
  await checkUnder(
    "vitest",
    "mjs",
    imports,
    path.join(HERE, "node_modules/vitest/vitest.mjs"),
    "run",
  );
  assertClockSteered("vi");
}

for (const [name, check] of chosen({ jest, vitest })) {
  test(`under ${name}, with node and jsdom, every call works and fake timers steer ids`, check);
}
