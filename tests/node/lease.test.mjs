// Leases in one thread: the drivers, bad input, and a store in trouble.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { describe, test } from "node:test";
import { inspect } from "node:util";
import mysql from "mysql2";
import mysqlPromises from "mysql2/promise";
import pg from "pg";
import { SortidError, scheme } from "sortid";
import * as leasing from "sortid/lease";
import {
  MARIADB,
  POSTGRESQL,
  STORES,
  freshSpec,
  leaseFor,
  query,
  startRelay,
  until,
} from "./lease-support.mjs";
import { assertFails, assertIncreasing } from "./support.mjs";

const { lease } = leasing;
const BRIEF = { leaseTime: "1s" };

async function connectPg() {
  const client = new pg.Client(POSTGRESQL);
  await client.connect();
  return client;
}

async function renewalOf(held) {
  const { ceiling } = held.status;
  await until(() => held.status.ceiling > ceiling);
}

function ending(t, pool) {
  t.after(() => pool.end());
  return pool;
}

test("import and require give one function", () => {
  assert.deepEqual({ ...leasing }, createRequire(import.meta.url)("sortid/lease"));
});

describe(
  "each kind of store gives a worker, renews it and takes it back",
  { concurrency: 7 },
  () => {
    const odd = { namedPlaceholders: true, nestTables: true, typeCast: () => "?" };
    for (const [name, make] of Object.entries({
      "postgresql://": () => POSTGRESQL,
      "postgres:// as a URL object": () => new URL(POSTGRESQL.replace("postgresql", "postgres")),
      "mysql://": () => MARIADB,
      "mariadb://": () => MARIADB.replace("mysql", "mariadb"),
      "a pg pool with its own types": (t) =>
        ending(
          t,
          new pg.Pool({ connectionString: POSTGRESQL, types: { getTypeParser: () => Number } }),
        ),
      "a mysql2 pool with its own types": (t) =>
        ending(t, mysql.createPool({ uri: MARIADB, ...odd })),
      "a mysql2/promise pool": (t) => ending(t, mysqlPromises.createPool(MARIADB)),
      "a connected pg client": () => connectPg,
      "a new pg client": () => () => new pg.Client(POSTGRESQL),
      "a mysql2 connection": () => () => mysql.createConnection({ uri: MARIADB, ...odd }),
      "a mysql2/promise connection": () => () => mysqlPromises.createConnection(MARIADB),
    })) {
      test(name, async (t) => {
        const [spec, store] = [freshSpec(3), make(t)];
        const held = await leaseFor(t, spec, store, { leaseTime: 2000 });
        const first = held.scheme.parse(held.scheme());
        assert.deepEqual(
          { ...held.status, ceiling: 0 },
          { fields: { worker: 3 }, ceiling: 0, error: null },
        );
        assert.ok(first.time < held.status.ceiling);
        await renewalOf(held);
        await Promise.all([held.close(), held.close()]);
        assertFails("state", held.scheme, /closed/);
        await assert.rejects(held.ready(Infinity), { code: "state", message: /closed/ });

        const next = await leaseFor(t, spec, store);
        assert.ok(next.scheme() > first.value);
      });
    }
  },
);

describe("leases", { concurrency: true }, () => {
  test("schemes of the spec draw on it, whether older, cached or new", async (t) => {
    const spec = freshSpec();
    const older = scheme(spec);
    const held = await leaseFor(t, spec, POSTGRESQL);
    assertIncreasing([older(), held.scheme(), scheme(spec)(), ...scheme(spec).many(2), older()]);
    assert.equal(scheme(spec, { form: "text" })().length, String(older()).length);
    await held.close();
    assertFails("state", older);
  });

  test("a second lease serves the spec while the first has no worker", async (t) => {
    const [spec, relay] = [freshSpec(), await startRelay(t, POSTGRESQL)];
    relay.mode = "silent";
    const stuck = leaseFor(t, spec, relay.url).catch(() => {});
    const held = await leaseFor(t, spec, POSTGRESQL);
    assert.equal(held.scheme.parse(scheme(spec)()).fields.worker, held.status.fields.worker);
    relay.mode = "down";
    for (const socket of relay.sockets) socket.destroy();
    await stuck;
  });

  for (const [name, makePool, take] of [
    ["pg", () => new pg.Pool({ connectionString: POSTGRESQL, max: 1 }), "connect"],
    [
      "mysql2",
      () => mysqlPromises.createPool({ uri: MARIADB, connectionLimit: 1 }),
      "getConnection",
    ],
  ]) {
    test(`a ${name} pool may be exhausted, roll back and end`, async (t) => {
      const [spec, pool] = [freshSpec(1), makePool()];
      const only = await pool[take]();
      await only.query("BEGIN");
      const held = await leaseFor(t, spec, pool, { leaseTime: "3s" });
      await renewalOf(held);
      await only.query("ROLLBACK");
      only.release();
      await pool.end();
      await assert.rejects(lease(spec, pool), { code: "state", message: /is leased to/ });
      await held.close();
      await leaseFor(t, spec, pool);
    });

    test(`a function's connection from a ${name} pool does not go back to it`, async (t) => {
      const [pool, given] = [ending(t, makePool()), []];
      const connect = async () => given[given.push(await pool[take]()) - 1];
      await (await lease(freshSpec(), connect)).close();
      const next = await pool[take]();
      next.release();
      const isSame = (old) => (old.connection ?? old) === (next.connection ?? next);
      assert.equal(given.some(isSame), false);
    });

    test(`a ${name} connection inside a transaction is refused`, async (t) => {
      const pool = ending(t, makePool());
      const connect = async () => {
        const connection = await pool[take]();
        await connection.query("BEGIN");
        return connection;
      };
      await assert.rejects(lease(freshSpec(), connect), { code: "state", message: /transaction/ });
    });
  }

  test("a function that does not return is called again", async (t) => {
    let calls = 0;
    const connect = () => (++calls === 1 ? new Promise(() => {}) : connectPg());
    await leaseFor(t, freshSpec(), connect);
    assert.equal(calls, 2);
  });

  for (const [name, url] of STORES) {
    test(`${name}: the fifth holder of four workers is told how to get more`, async (t) => {
      const spec = freshSpec();
      const all = await Promise.all([1, 2, 3, 4].map(() => leaseFor(t, spec, url)));
      assert.deepEqual(all.map(({ status }) => status.fields.worker).sort(), [0, 1, 2, 3]);
      await assert.rejects(lease(spec, url), { code: "state", message: /all 4 are leased/ });
    });

    for (const [mode, cause] of [
      ["down", /cannot be read: .*(terminated|lost|ECONNRESET|EPIPE)/],
      ["silent", /cannot be (read|written): it did not answer in time/],
    ]) {
      test(`${name}: while ${mode}, ids end at the ceiling, and then go on`, async (t) => {
        const relay = await startRelay(t, url);
        const held = await leaseFor(t, freshSpec(), relay.url, BRIEF);
        relay.mode = mode;
        await until(() => held.status.error && Date.now() > held.status.ceiling);
        assert.ok(held.status.error instanceof SortidError);
        assertFails("state", held.scheme, cause);
        await assert.rejects(held.ready("200ms"), { code: "state", message: cause });
        await until(() => relay.sockets.size <= 1);
        relay.mode = "open";
        for (const socket of relay.sockets) socket.destroy();
        await until(() => held.status.error === null);
        await held.ready(30_000);
        held.scheme();
        await held.close();
        await until(() => relay.sockets.size === 0);
      });
    }

    test(`${name}: closing ends although the store is silent`, async (t) => {
      const relay = await startRelay(t, url);
      const held = await lease(freshSpec(), relay.url);
      relay.mode = "silent";
      await held.close();
      await until(() => relay.sockets.size === 0);
    });
  }

  test("a read-only store names the cause", async () => {
    await (await lease(freshSpec(), POSTGRESQL)).close();
    const url = `${POSTGRESQL}?options=-c%20default_transaction_read_only=on`;
    await assert.rejects(lease(freshSpec(), url), { code: "state", message: /read-only/ });
  });

  test("in a named schema, a write that warns or fails grants nothing", async (t) => {
    await query(POSTGRESQL, "CREATE DATABASE troubled");
    const url = POSTGRESQL.replace(/sortid$/, "troubled");
    await query(url, `CREATE SCHEMA "it's"`);
    const held = await leaseFor(t, freshSpec(), url, { ...BRIEF, schema: "it's" });
    for (const [raise, cause] of [
      ["WARNING 'not replicated'", /written: not replicated/],
      ["disk_full", /written: disk_full/],
    ]) {
      await query(
        url,
        `CREATE OR REPLACE FUNCTION trouble() RETURNS trigger LANGUAGE plpgsql
           AS $$ BEGIN RAISE ${raise}; RETURN NEW; END $$;
         CREATE OR REPLACE TRIGGER trouble BEFORE UPDATE ON "it's".sortid_leases
           FOR EACH ROW EXECUTE FUNCTION trouble()`,
      );
      await until(() => cause.test(held.status.error?.message) && Date.now() > held.status.ceiling);
      assertFails("state", held.scheme, cause);
    }
  });

  test("no error holds a password", async () => {
    await query(MARIADB, "CREATE USER stranger@'127.0.0.1' IDENTIFIED BY 'right'");
    const withLogin = (url, login) => url.replace(/\/\/\w+@/, `//${login}@`);
    const stores = [
      withLogin(MARIADB, "stranger:hunter2"),
      mysql.createPool(withLogin(MARIADB, "stranger:hunter2")),
      new pg.Pool({ connectionString: withLogin(POSTGRESQL, "hunter2:hunter%32") }),
      `${withLogin(POSTGRESQL, "hunter2")}?password=hunter2`,
      "oracle://me:hunter2@127.0.0.1/db",
      "host=127.0.0.1 password=hunter2",
      { password: "hunter2" },
      () => Promise.reject(new Error("cannot use postgres://me:hunter2@127.0.0.1/db")),
      () => Promise.reject(Object.assign(new Error("bad: password='hunter2'"), { key: "hunter2" })),
    ];
    for (const [, url] of STORES) {
      const login = (password) => withLogin(url, `127.0.0.1:${new URL(url).port}${password}`);
      stores.push(login("/hunter2"), login("#hunter2"), login("?hunter2"));
      stores.push(withLogin(url, "me:hunter2").replace(/:\d+\//, ":port/"));
    }
    for (const store of stores) {
      await assert.rejects(lease(freshSpec(), store), (error) => {
        assert.doesNotMatch(inspect(error, { showHidden: true, depth: 9 }), /hunter/);
        return error instanceof SortidError || error instanceof TypeError;
      });
    }
  });

  test("bad input gets a clear error", async () => {
    const spec = freshSpec();
    const type = (message) => ({ name: "TypeError", message });
    const code = (code, message) => ({ code, message });
    for (const [values, expected] of [
      [[7, POSTGRESQL], type(/spec must be a string/)],
      [["ulid", POSTGRESQL], code("spec", /no worker number/)],
      [[spec], type(/store must be a URL.*not undefined/)],
      [[spec, new pg.Client(POSTGRESQL)], type(/store must be a URL/)],
      [[spec, "sqlite:///ids.db"], code("spec", /postgresql:\/\/ or mysql:\/\//)],
      [[spec, () => 7], code("state", /must give a pg client/)],
      [[spec, POSTGRESQL, "30s"], type(/plain object/)],
      [[spec, POSTGRESQL, { lease_time: 5000 }], type(/not lease_time/)],
      [[spec, POSTGRESQL, { leaseTime: NaN }], type(/milliseconds/)],
      [[spec, POSTGRESQL, { leaseTime: "soon" }], code("invalid", /soon/)],
      [[spec, POSTGRESQL, { leaseTime: -1 }], code("range", /negative/)],
      ...[0, "0s", 30, Infinity].map((leaseTime) => [
        [spec, POSTGRESQL, { leaseTime }],
        code("spec", /from 1 s to 24 h/),
      ]),
      [
        [spec, () => mysql.createConnection(MARIADB), { schema: "ids" }],
        { message: /PostgreSQL only/ },
      ],
      [[spec, POSTGRESQL, { schema: 7 }], type(/schema must be a string/)],
      [[spec, MARIADB, { schema: "ids" }], code("spec", /PostgreSQL only/)],
    ]) {
      await assert.rejects(lease(...values), expected, inspect(values, { depth: 1 }));
    }
  });
});

test("a TLS option that mysql2 would ignore is refused", async () => {
  await assert.rejects(lease(freshSpec(3), `${MARIADB}?ssl-mode=REQUIRED`), /TLS option/);
});
