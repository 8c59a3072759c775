import { createRequire } from "node:module";

// The tools live beside the tests: npm would install the root's for everyone who uses a git URL.
const require = createRequire(new URL("tests/node/", import.meta.url));
const js = require("@eslint/js");
const globals = require("globals");

const PORTABLE = ["node/lib/**", "tests/node/vector-checks.mjs"];

export default [
  { ignores: ["build/", "dist/", "node/wasm/*-packed.js"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs" } },
  { files: ["examples/nextjs/**/*.js"], languageOptions: { sourceType: "module" } },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  {
    // The page reaches the package only by its name, and tsc holds it to the declared exports.
    files: ["web/*.mjs"],
    rules: {
      "no-restricted-imports": ["error", { patterns: [{ regex: "^(?!sortid$|[.]/[^/]+$)" }] }],
    },
  },
  { ignores: [...PORTABLE, "web/**"], languageOptions: { globals: globals.node } },
  { files: PORTABLE, languageOptions: { globals: globals["shared-node-browser"] } },
];
