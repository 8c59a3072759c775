import { execFile } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import mysql from "mysql2/promise";
import pg from "pg";
import { lease } from "sortid/lease";
import { HERE } from "./support.mjs";

export const POSTGRESQL = process.env.SORTID_POSTGRESQL_URL;
export const MARIADB = process.env.SORTID_MARIADB_URL;
export const STORES = Object.entries({ PostgreSQL: POSTGRESQL, MariaDB: MARIADB });
export const BACKENDS = Object.entries({
  "the addon": [],
  WebAssembly: ["--require", `${HERE}programs/without-addon.js`],
});

let specCount = 0;

/** Four workers, in an id space that no other test has. */
export function freshSpec(worker = "lease") {
  const epoch = new Date(Date.UTC(2020, 0, 1) + (process.pid % 100_000) * 1000 + specCount++);
  const layout = "timestamp:41,worker:2,sequence:12";
  return `snowflake epoch=${epoch.toISOString()} layout=${layout} worker=${worker}`;
}

/** A lease that is closed when the test ends. */
export async function leaseFor(test, ...values) {
  const held = await lease(...values);
  test.after(held.close);
  return held;
}

/** Runs SQL on a connection of its own, and gives the rows. */
export async function query(url, sql) {
  const isPostgresql = url.startsWith("postgres");
  const client = isPostgresql ? new pg.Client(url) : await mysql.createConnection(url);
  if (isPostgresql) await client.connect();
  try {
    const result = await client.query(sql);
    return isPostgresql ? result.rows : result[0];
  } finally {
    await client.end();
  }
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; !(await condition()); await sleep(20)) {
    if (Date.now() > deadline) throw new Error(`it never came true: ${condition}`);
  }
}

/** Runs a function in a fresh process, with `require` and these values, and gives what it returns. */
export async function inProcess(action, values, { flags = [], cwd = HERE } = {}) {
  const program = `(${action})(require, ...${JSON.stringify(values)})
    .then((result) => console.log(JSON.stringify(result ?? null)))`;
  const words = [...flags, "-e", program];
  const { stdout } = await promisify(execFile)(process.execPath, words, { cwd, timeout: 60_000 });
  return JSON.parse(stdout);
}

/** A way to a database whose `mode` is "open", "down", or "silent" for one that never answers. */
export async function startRelay(test, target) {
  const url = new URL(target);
  const { hostname, port } = url;
  const relay = { mode: "open", sockets: new Set() };
  const server = net.createServer((near) => {
    if (relay.mode === "down") return near.destroy();
    const far = net.connect(port, hostname);
    relay.sockets.add(near);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.on("data", (data) => relay.mode === "open" && to.write(data));
      from.on("error", () => to.destroy());
      from.on("close", () => {
        to.end();
        relay.sockets.delete(from);
      });
    }
  });
  await once(server.listen(0, hostname), "listening");
  server.unref();
  test.after(() => (relay.mode = "open"));
  url.port = server.address().port;
  return Object.assign(relay, { url: String(url) });
}
