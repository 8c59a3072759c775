"use strict";
/* global __dirname, process */
// Writes the inspector as one HTML file on standard output.

const { createHash } = require("node:crypto");
const fs = require("node:fs");
const path = require("node:path");
const esbuild = require("esbuild");

const root = path.join(__dirname, "..");
const types = fs.readFileSync(path.join(root, require("../package.json").types), "utf8");
// The first sentence that the package's declarations have for each scheme.
const summaries = Array.from(
  types.matchAll(/\/\*\* (.*?\.) .*\nexport declare const (\w+): Scheme/g),
  ([, summary, name]) => [name, summary],
);

/** @param {string} file */
function bundle(file) {
  return esbuild.buildSync({
    entryPoints: [path.join(__dirname, file)],
    // An alias is looked up from the working folder, where the name goes through `exports`.
    absWorkingDir: root,
    alias: { sortid: "sortid" },
    tsconfigRaw: {},
    define: { SUMMARIES: JSON.stringify(Object.fromEntries(summaries)) },
    bundle: true,
    minify: true,
    write: false,
  }).outputFiles[0].text;
}

/** @param {string} text */
function hashOf(text) {
  return `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
}

const script = bundle("main.mjs");
const style = bundle("style.css");
// The browser itself then refuses any request, any other script, and text used as markup.
const policy = [
  "default-src 'none'",
  `script-src ${hashOf(script)} 'wasm-unsafe-eval'`,
  `style-src ${hashOf(style)}`,
  "img-src data:",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

/** @type {Record<string, string>} */
const parts = {
  policy: `<meta http-equiv="Content-Security-Policy" content="${policy}" />`,
  style: `<style>${style}</style>`,
  script: `<script>${script}</script>`,
};
const page = fs.readFileSync(path.join(__dirname, "page.html"), "utf8");
process.stdout.write(page.replace(/<!-- (policy|style|script) -->/g, (_, name) => parts[name]));
