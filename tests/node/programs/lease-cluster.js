"use strict";
// Four cluster workers each lease a worker, make ids and exit. Usage: lease-cluster.js SPEC URL

const cluster = require("node:cluster");
const { once } = require("node:events");
const fs = require("node:fs");
const { lease } = require("sortid/lease");

async function lead() {
  const workers = Array.from({ length: 4 }, () => cluster.fork());
  for (const worker of workers) worker.on("exit", (code) => code && process.exit(code));
  const reports = await Promise.all(workers.map((worker) => once(worker, "message")));
  let writeError;
  try {
    fs.accessSync(".", fs.constants.W_OK);
  } catch (error) {
    writeError = error.code;
  }
  console.log(JSON.stringify({ writeError, reports: reports.map(([report]) => report) }));
  cluster.disconnect();
}

async function work() {
  const held = await lease(process.argv[2], process.argv[3]);
  process.send({ ...held.status.fields, ids: held.scheme.many(2000).map(String) });
}

if (cluster.isPrimary) lead();
else work();
