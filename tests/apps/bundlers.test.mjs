// Server bundles, made with no setting for sortid, and run where it is not installed.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import { assertCallsWorked, chosen, makeProject, makeServer, runNode } from "./support.mjs";

const PROJECT = makeProject();
const ENTRY = path.join(PROJECT, "calls.mjs");
const REFUSAL = /^state: .*hold a lease.*keep sortid external.*serverExternalPackages/;
const EXTERNAL = {
  esbuild: { external: ["sortid"] },
  webpack: { externals: [/^sortid(\/|$)/], externalsType: "commonjs" },
  vite: { ssr: { noExternal: true, external: ["sortid"] } },
};

/** Each writes a bundle, and gives its warnings. */
const BUNDLERS = {
  async esbuild(outfile, format, more) {
    const settings = { bundle: true, platform: "node", logLevel: "silent", ...more };
    return (await esbuild.build({ entryPoints: [ENTRY], outfile, format, ...settings })).warnings;
  },

  async webpack(file, format, more) {
    const { default: webpack } = await import("webpack");
    const isModule = format === "esm";
    const stats = await promisify(webpack)({
      context: PROJECT,
      entry: ENTRY,
      target: "node20",
      mode: "production",
      optimization: { minimize: false },
      experiments: { outputModule: isModule },
      output: {
        path: path.dirname(file),
        filename: path.basename(file),
        module: isModule,
        library: { type: isModule ? "module" : "commonjs2" },
      },
      ...more,
    });
    return [...stats.compilation.errors, ...stats.compilation.warnings];
  },

  async vite(file, format, more) {
    const vite = await import("vite");
    const warnings = [];
    await vite.build({
      root: PROJECT,
      logLevel: "silent",
      ssr: { noExternal: true },
      build: {
        ssr: ENTRY,
        outDir: path.dirname(file),
        rolldownOptions: {
          output: { format, entryFileNames: path.basename(file) },
          onwarn: (warning) => warnings.push(warning),
        },
      },
      ...more,
    });
    return warnings;
  },
};

async function callsOf(folder, bundle, ...flags) {
  const { stdout, stderr } = await runNode(folder, ...flags, "main.mjs", bundle);
  assert.equal(stderr, "");
  return JSON.parse(stdout);
}

for (const [name, bundle] of chosen(BUNDLERS)) {
  for (const [format, suffix] of Object.entries({ cjs: "cjs", esm: "mjs" })) {
    test(`${name}, ${format}: every call works quietly, and no file is written`, async () => {
      const server = makeServer();
      const file = path.join(server, "app", "dist", `server.${suffix}`);
      assert.deepEqual(await bundle(file, format), []);
      const listing = () => fs.readdirSync(server, { recursive: true }).sort();
      const before = listing();
      assertCallsWorked(await callsOf(server, file), REFUSAL);
      assert.deepEqual(listing(), before);
    });
  }

  test(`${name}: kept external, as the error advises, the package has state files`, async () => {
    const file = path.join(PROJECT, name, "external.cjs");
    assert.deepEqual(await bundle(file, "cjs", EXTERNAL[name]), []);
    assertCallsWorked(await callsOf(PROJECT, file), /^bigint$/);
  });
}

test("a minified CommonJS bundle works on a Node without getBuiltinModule", async () => {
  const server = makeServer();
  await BUNDLERS.esbuild(path.join(server, "server.cjs"), "cjs", { minify: true });
  const older = "--import=data:text/javascript,delete process.getBuiltinModule";
  assertCallsWorked(await callsOf(server, "server.cjs", older), REFUSAL);
});

for (const [way, contents] of Object.entries({
  imported: 'export { ulid } from "sortid"',
  required: 'export const { ulid } = require("sortid")',
})) {
  test(`a bundle for no platform in particular makes ids, if it ${way} them`, async () => {
    const outfile = path.join(makeServer(), "neutral.mjs");
    const stdin = { contents, resolveDir: PROJECT };
    await esbuild.build({ stdin, outfile, bundle: true, platform: "neutral" });
    assert.match((await import(outfile)).ulid(), /^[0-9A-Z]{26}$/);
  });
}

/** Gives `action` the named files' exports, in a new process. */
async function withCopies(files, action) {
  const copies = files.map((file) => `require("${file}")`);
  const program = `Promise.resolve((${action})(${copies})).then((result) => console.log(JSON.stringify(result)))`;
  return JSON.parse((await runNode(PROJECT, "-e", program)).stdout);
}

await BUNDLERS.esbuild(path.join(PROJECT, "one.cjs"), "cjs");
await BUNDLERS.esbuild(path.join(PROJECT, "other.cjs"), "cjs", { minify: true });

test("two bundled copies share one sequence and one lease, and keep their own errors", async () => {
  const outcome = await withCopies(["./one.cjs", "./other.cjs"], async (...copies) => {
    const inTurn = (spec) => {
      const schemes = copies.map(({ sortid }) => sortid.scheme(spec));
      return Array.from({ length: 2000 }, (_, i) => schemes[i % 2]());
    };
    const increase = (ids) => ids.every((id, i) => i === 0 || id > ids[i - 1]);
    const held = await copies[0].lease(copies[0].LEASED, process.env.DATABASE_URL);
    const specs = ["ticket state=none", "snowflake worker=1 state=none", "ulid", copies[0].LEASED];
    return {
      inOrder: specs.map((spec) => increase(inTurn(spec))),
      errors: copies.map(
        ({ outcomeOf, sortid }) => outcomeOf(() => sortid.ulid.parse("x")).split(":")[0],
      ),
      closed:
        (await held.close(), copies[1].outcomeOf(() => inTurn(copies[0].LEASED)).includes("lease")),
    };
  });
  assert.deepEqual(outcome, {
    inOrder: [true, true, true, true],
    errors: ["invalid", "invalid"],
    closed: true,
  });
});

test("of a bundled copy and the addon, only the first counts with state=none", async () => {
  for (const files of [
    ["./one.cjs", "sortid"],
    ["sortid", "./one.cjs"],
  ]) {
    const outcomes = await withCopies(files, (...copies) =>
      copies.map((copy) => {
        const { scheme, ulid } = copy.sortid ?? copy;
        try {
          return `${ulid().length} ${scheme("ticket state=none")()}`;
        } catch (error) {
          return `${ulid().length} ${error.code}: ${error.message}`;
        }
      }),
    );
    assert.equal(outcomes[0], "26 1");
    assert.match(outcomes[1], /^26 state: another build of sortid/);
  }
});

test("two copies bundled for browsers share one sequence", async () => {
  const stdin = { contents: 'export { scheme } from "sortid"', resolveDir: PROJECT };
  const files = ["./page-a.cjs", "./page-b.cjs"];
  for (const file of files) {
    await esbuild.build({ stdin, bundle: true, format: "cjs", outfile: path.join(PROJECT, file) });
  }
  const tickets = await withCopies(files, (...copies) =>
    copies.map(({ scheme }) => String(scheme("ticket state=none")())),
  );
  assert.deepEqual(tickets, ["1", "2"]);
});
