// A JavaScript client writes through each example application, and reads through all of them.
// It does not use sortid: what it expects comes from the formats' definitions and the database.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const NAMES = process.env.SORTID_APPS.trim().split(" ");
const TWITTER_EPOCH_MS = 1288834974657n;
const BASE_32 = "0123456789abcdefghjkmnpqrstvwxyz";
const ABSENT_CUSTOMER = "customer_01h455vb4pex5vsknk084sn02q";
const PATIENCE_MS = 120_000;

const servers = new Map();

async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

async function start(name) {
  const port = await freePort();
  const command = fileURLToPath(new URL(`../../examples/${name}/run`, import.meta.url));
  const child = spawn(command, [path.join(process.env.SORTID_APPS_FOLDER, name)], {
    env: { ...process.env, PORT: port, NODE_TEST_CONTEXT: undefined },
    stdio: ["ignore", "pipe", "pipe"],
    detached: true,
  });
  const server = { child, url: `http://127.0.0.1:${port}`, log: "" };
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (text) => (server.log += text));
  servers.set(name, server);

  const deadline = Date.now() + PATIENCE_MS;
  while (!(await call(name, "/orders/1").catch(() => false))) {
    assert.ok(
      child.exitCode === null && Date.now() < deadline,
      `${name} did not start:\n${server.log}`,
    );
    await sleep(100);
  }
}

function stopAll() {
  for (const { child } of servers.values()) {
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
  }
  servers.clear();
}

/** A body that is a string goes as it is. */
async function call(name, route, body) {
  const response = await fetch(servers.get(name).url + route, {
    method: body === undefined ? "GET" : "POST",
    headers: { accept: "application/json", "content-type": "application/json" },
    body: typeof body === "object" ? JSON.stringify(body) : body,
    redirect: "manual",
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  return { status: response.status, text: await response.text() };
}

async function expect(status, name, route, body) {
  const answer = await call(name, route, body);
  const log = servers.get(name).log.slice(-2000);
  assert.equal(
    answer.status,
    status,
    `${name} ${route}: ${answer.status} ${answer.text.slice(0, 500)}\n${log}`,
  );
  return status < 300 ? JSON.parse(answer.text) : undefined;
}

const query = (sql) => execFileSync("psql", ["-XAtc", sql], { encoding: "utf8" }).trim();

function uuidOf(typeId) {
  const digits = [...typeId.slice(-26)].map((digit) => BigInt(BASE_32.indexOf(digit)));
  return digits
    .reduce((whole, digit) => whole * 32n + digit)
    .toString(16)
    .padStart(32, "0");
}

describe("the example applications", () => {
  const workers = new Map();
  const inIdOrder = (orders) => orders.toSorted((a, b) => Number(BigInt(a.id) - BigInt(b.id)));

  before(async () => {
    // They are in process groups of their own, which a signal to this one does not reach.
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
    process.on("exit", stopAll);
    for (const name of NAMES) await start(name);
  });
  after(stopAll);

  for (const name of NAMES) {
    test(`${name}: a customer's orders keep every digit through all applications`, async () => {
      const customer = await expect(201, name, "/customers", { name: `Zoë of ${name}` });
      assert.match(customer.id, /^customer_[0-7][0-9a-hjkmnp-tv-z]{25}$/);
      assert.deepEqual(customer, { id: customer.id, name: `Zoë of ${name}` });
      assert.equal(
        query(`SELECT name FROM customers WHERE id = '${uuidOf(customer.id)}'`),
        customer.name,
      );

      const orders = [];
      for (const writer of [...NAMES, ...NAMES]) {
        const sent = { customer_id: customer.id, total: orders.length + 1 };
        const started = Date.now();
        const order = await expect(201, writer, "/orders", sent);
        assert.deepEqual(order, { id: String(order.id), ...sent }, writer);
        const made = Number((BigInt(order.id) >> 22n) + TWITTER_EPOCH_MS);
        assert.ok(
          started - 1000 <= made && made <= Date.now() + 1000,
          `${writer} made ${order.id}`,
        );
        const worker = (BigInt(order.id) >> 12n) & 1023n;
        assert.equal(workers.get(worker) ?? writer, writer, `both hold worker ${worker}`);
        workers.set(worker, writer);
        orders.push(order);
      }

      const stored = query(
        `SELECT id FROM orders WHERE customer_id = '${uuidOf(customer.id)}' ORDER BY id`,
      );
      assert.deepEqual(
        stored.split("\n"),
        inIdOrder(orders).map(({ id }) => id),
      );
      for (const order of orders)
        assert.deepEqual(await expect(200, name, `/orders/${order.id}`), order);
      for (const reader of NAMES) {
        const list = await expect(200, reader, `/orders?customer_id=${customer.id}`);
        assert.deepEqual(list, inIdOrder(orders), reader);
      }
    });

    test(`${name}: an id that a double cannot hold is read exactly, and listed in order`, async () => {
      const customer = await expect(201, name, "/customers", { name: "exact" });
      const id = 653247040368672769n + 4096n * BigInt(NAMES.indexOf(name));
      const owner = `'${uuidOf(customer.id)}'`;
      query(`INSERT INTO orders VALUES (${id + 2n}, ${owner}, 2), (${id}, ${owner}, 1)`);
      const orders = [id, id + 2n].map((key, i) => ({
        id: String(key),
        customer_id: customer.id,
        total: i + 1,
      }));
      assert.deepEqual(await expect(200, name, `/orders/${id}`), orders[0]);
      assert.deepEqual(await expect(200, name, `/orders?customer_id=${customer.id}`), orders);
      await expect(404, name, `/orders/${id - 1n}`);
    });

    test(`${name}: an absent or malformed id is not found`, async () => {
      for (const id of ["1", "junk", "-1", "9".repeat(20), ABSENT_CUSTOMER])
        await expect(404, name, `/orders/${id}`);
    });

    test(`${name}: a numeric or foreign id in a body is refused`, async () => {
      const { id } = await expect(201, name, "/customers", { name: "refused" });
      const count = query("SELECT count(*) FROM orders");
      for (const bad of [
        "653247040368672800",
        "7",
        '"junk"',
        `"${id.replace("customer", "user")}"`,
      ]) {
        const { status } = await call(name, "/orders", `{"customer_id": ${bad}, "total": 1}`);
        assert.ok(status >= 400 && status < 500, `${bad} got ${status}`);
      }
      assert.equal(query("SELECT count(*) FROM orders"), count);
    });
  }
});
