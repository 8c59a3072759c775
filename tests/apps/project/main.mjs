// Runs the calls of the module named, and prints the result.

import fs from "node:fs";
import { pathToFileURL } from "node:url";

const loaded = await import(pathToFileURL(process.argv[2]));
const { makeCalls } = loaded.default ?? loaded;
const vectors = JSON.parse(fs.readFileSync("vectors.json", "utf8"));
// A lease does not keep the process alive.
const timer = setInterval(() => {}, 1000);
console.log(JSON.stringify(await makeCalls(vectors)));
clearInterval(timer);
