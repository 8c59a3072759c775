// The packed package, through Vite with no configuration, in Chromium.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import * as vite from "vite";
import { APP, PACKAGE, assertChecksPassed, launchChromium, vectors } from "./support.mjs";

const SIZE_MAX = 64_000;
const settings = { root: APP, configFile: false, logLevel: "error" };
const loopback = { host: "127.0.0.1", port: 0 };

const browser = await launchChromium();
after(() => browser.close());
await vite.build(settings);

async function visit(t, starting) {
  const server = await starting;
  t.after(() => server.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(server.resolvedUrls.local[0], { timeout: 0 });
  return { page, errors };
}

test("a production build passes every vector, on the page and in a worker", async (t) => {
  const { page, errors } = await visit(t, vite.preview({ ...settings, preview: loopback }));
  assert.deepEqual(errors, []);
  for (const name of ["runChecks", "runChecksInWorker"]) {
    assertChecksPassed(await page.evaluate(`${name}(${JSON.stringify(vectors)})`));
  }
});

test("so does the development server", async (t) => {
  const server = await vite.createServer({ ...settings, server: { ...loopback, ws: false } });
  const { page } = await visit(t, server.listen());
  assertChecksPassed(await page.evaluate(`runChecks(${JSON.stringify(vectors)})`));
});

test("a policy that forbids WebAssembly gets an error that names the cure", async (t) => {
  const headers = { "Content-Security-Policy": "script-src 'self'" };
  const preview = { ...loopback, headers };
  const { errors } = await visit(t, vite.preview({ ...settings, preview }));
  assert.match(errors.join(), /sortid cannot compile.*'wasm-unsafe-eval' in a Content Security/s);
});

test("all that a page downloads for the package is under 64 KB gzipped", async (t) => {
  const rolldownOptions = { input: path.join(APP, "everything.mjs") };
  const { output } = await vite.build({ ...settings, build: { write: false, rolldownOptions } });
  assert.deepEqual(
    output.map(({ type }) => type),
    ["chunk"],
  );
  const { lzma } = (await import(path.join(PACKAGE, "node/wasm/core-packed.js"))).default;
  assert.ok(output[0].code.includes(lzma));

  const bundle = gzipSync(output[0].code).length;
  const module = gzipSync(fs.readFileSync(path.join(PACKAGE, "node/wasm/core.wasm"))).length;
  t.diagnostic(`gzipped: the bundle ${bundle} bytes, core.wasm alone ${module}`);
  assert.ok(Math.max(bundle, module) < SIZE_MAX, `${bundle} and ${module} bytes`);
});
