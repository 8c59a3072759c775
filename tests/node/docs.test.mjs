// Runs each JavaScript example of the docs. A line `expression; // => value` is an assertion.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { HERE, ROOT, runNode, scratchFolder } from "./support.mjs";

function toProgram(example) {
  const checked = example.replace(
    /^( *)(\S.*); \/\/ => (.+)$/gm,
    "$1assert.deepStrictEqual($2, $3);",
  );
  return /\brequire\(/.test(example)
    ? ["--input-type=commonjs", "-e", `const assert = require("node:assert");\n${checked}`]
    : ["--input-type=module", "-e", `import assert from "node:assert";\n${checked}`];
}

process.env.DATABASE_URL = process.env.SORTID_POSTGRESQL_URL;

for (const name of ["node", "node-databases", "moving-a-table", "testing"]) {
  const page = `docs/${name}.md`;
  const text = fs.readFileSync(path.join(ROOT, page), "utf8");
  const examples = [...text.matchAll(/^```js\n(.*?)^```$/gms)];
  assert.ok(examples.length > 0);
  for (const { 1: example, index } of examples) {
    test(`${page}:${text.slice(0, index).split("\n").length}`, async () => {
      assert.match(example, /\/\/ => /);
      await runNode(...toProgram(example));
    });
  }
}

test("the TypeScript example compiles", async (t) => {
  const page = fs.readFileSync(path.join(ROOT, "docs/node.md"), "utf8");
  const folder = scratchFolder(t);
  fs.symlinkSync(path.join(HERE, "node_modules"), path.join(folder, "node_modules"));
  fs.writeFileSync(path.join(folder, "example.mts"), /^```ts\n(.*?)^```$/ms.exec(page)[1]);
  const compilerOptions = { noEmit: true, strict: true, module: "node16", types: [] };
  fs.writeFileSync(path.join(folder, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  assert.equal(await runNode("node_modules/.bin/tsc", "-p", folder), "");
});

test("an example that claims a wrong value fails", async () => {
  await assert.rejects(runNode(...toProgram("1 + 1; // => 3")), /AssertionError/);
});
