// Leases over a process's life, on both backends: exit, pauses, threads, cluster and installs.

import assert from "node:assert/strict";
import { execFile, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { describe, test } from "node:test";
import { promisify } from "node:util";
import { lease } from "sortid/lease";
import {
  BACKENDS,
  MARIADB,
  POSTGRESQL,
  freshSpec,
  inProcess,
  leaseFor,
  query,
  startRelay,
} from "./lease-support.mjs";
import { HERE, scratchFolder } from "./support.mjs";

const run = promisify(execFile);
const concurrency = 4;

for (const [backend, flags] of BACKENDS) {
  describe(`on ${backend}`, { concurrency }, () => {
    const inChild = (action, ...values) => inProcess(action, values, { flags });

    test("a normal exit gives the worker back, after the application's last ids", async (t) => {
      const spec = freshSpec(2);
      const last = await inChild(
        async (require, spec, url) => {
          await require("sortid/lease").lease(spec, url, { leaseTime: "1h" });
          await require("events").once(process, "beforeExit");
          await require("timers/promises").setTimeout(20);
          return String(require("sortid").scheme(spec)());
        },
        spec,
        MARIADB,
      );
      assert.ok((await leaseFor(t, spec, MARIADB)).scheme() > BigInt(last));
    });

    test("process.exit() leaves the worker to expire, under its host and pid", async () => {
      const spec = freshSpec(2);
      const pid = await inChild(
        async (require, spec, url) => {
          await require("sortid/lease").lease(spec, url, { leaseTime: "1h" });
          setImmediate(process.exit);
          return process.pid;
        },
        spec,
        POSTGRESQL,
      );
      const holder = new RegExp(`${os.hostname().slice(0, 5).replace(/\W|_/g, ".")}.*/${pid}/`);
      await assert.rejects(lease(spec, POSTGRESQL), { code: "state", message: holder });
    });

    test("after a freeze or a reseed, ids throw until ready() is awaited", async () => {
      const outcomes = await inChild(
        async (require, spec, url) => {
          const held = await require("sortid/lease").lease(spec, url, { leaseTime: 1000 });
          const freeze = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
          const outcomes = [];
          for (const upset of [freeze, require("sortid").reseed]) {
            const before = held.scheme();
            upset();
            for (const make of [held.scheme, () => held.scheme.many(2)]) {
              const advice = { code: "state", message: /await held\.ready\(\)/ };
              require("assert").throws(make, advice);
            }
            await held.ready();
            outcomes.push(held.scheme() > before);
          }
          return outcomes;
        },
        freshSpec(),
        POSTGRESQL,
      );
      assert.deepEqual(outcomes, [true, true]);
    });

    test("fake timers neither stop nor hasten a lease", async () => {
      const leads = await inChild(
        async (require, urls, ...specs) => {
          const { lease } = require("sortid/lease");
          const [realTimeout, realNow] = [setTimeout, Date.now];
          const clock = require("@sinonjs/fake-timers").install({ toNotFake: ["nextTick"] });
          const stores = [urls[0], () => require("mysql2").createConnection(urls[1])];
          const hold = async (store, index) => {
            const held = await lease(specs[index], store, { leaseTime: "2s" });
            const { ceiling } = held.status;
            clock.tick("24:00:00");
            while (held.status.ceiling <= ceiling) await new Promise((go) => realTimeout(go, 20));
            const lead = held.scheme.unixMs(held.scheme()) - realNow();
            await held.close();
            return lead;
          };
          return Promise.all(stores.map(hold));
        },
        [POSTGRESQL, MARIADB],
        freshSpec(),
        freshSpec(),
      );
      for (const lead of leads) assert.ok(lead <= 0 && lead > -60_000, String(lead));
    });

    test("a long answer is read whole", async (t) => {
      const spec = freshSpec().replace("worker:2", "worker:10");
      await leaseFor(t, spec, POSTGRESQL, { leaseTime: "2h" });
      await query(
        POSTGRESQL,
        `INSERT INTO sortid_leases SELECT space, n << 12, record
         FROM sortid_leases, generate_series(0, 1022) n
         WHERE space = (SELECT space FROM sortid_leases WHERE record LIKE '%/${process.pid}/%'
                        ORDER BY record::json->>'ceiling' DESC LIMIT 1)
         ON CONFLICT DO NOTHING`,
      );
      const hold = async (require, spec, url) =>
        (await require("sortid/lease").lease(spec, url)).status.fields;
      assert.deepEqual(await inChild(hold, spec, POSTGRESQL), { worker: 1023 });
    });

    test("threads lease side by side, and a terminated one blocks nobody", async () => {
      const outcome = await inChild(
        async (require, spec, url) => {
          const { Worker } = require("worker_threads");
          const { lease } = require("sortid/lease");
          const ids = require("sortid").scheme(spec);
          const attempt = () =>
            Promise.resolve()
              .then(ids)
              .then(Boolean, ({ code }) => code);
          const start = async () => {
            const worker = new Worker(
              `const { parentPort, workerData } = require("worker_threads");
               require("sortid/lease").lease(...workerData).then((held) => {
                 parentPort.on("message", () => {});
                 parentPort.postMessage([...held.scheme.many(500),
                   ...require("sortid").scheme(workerData[0]).many(500)]);
               });`,
              { eval: true, workerData: [spec, url] },
            );
            return { worker, made: (await require("events").once(worker, "message"))[0] };
          };
          const threads = await Promise.all([start(), start()]);
          const withTheirs = await attempt();
          const held = await lease(spec, url);
          await Promise.all(threads.map(({ worker }) => worker.terminate()));
          const last = ids.many(500);
          return {
            withTheirs,
            distinct: new Set([...threads.flatMap(({ made }) => made), ...last]).size,
            usesOwn: ids.parse(last[0]).fields.worker === held.status.fields.worker,
          };
        },
        freshSpec(),
        POSTGRESQL,
      );
      const withTheirs = backend === "the addon" ? true : "state";
      assert.deepEqual(outcome, { withTheirs, distinct: 2500, usesOwn: true });
    });

    test("cluster workers need no writable folder, and give their workers back", async (t) => {
      const spec = freshSpec();
      const readOnly = [
        "-rm",
        "sh",
        "-c",
        'mount -o remount,bind,ro "$(stat -c %m .)" && "$@"',
        "-",
      ];
      const mayMount = spawnSync("unshare", [...readOnly, "true"], { cwd: HERE }).status === 0;
      if (!mayMount)
        t.diagnostic("no read-only mount is allowed here; only the folders are unusable");
      const node = [process.execPath, ...flags, "programs/lease-cluster.js", spec, POSTGRESQL];
      const [command, ...words] = mayMount ? ["unshare", ...readOnly, ...node] : node;
      const nowhere = "/dev/null/folder";
      const env = { ...process.env, HOME: nowhere, TMPDIR: nowhere, SORTID_STATE_DIR: nowhere };
      const { writeError, reports } = JSON.parse(
        (await run(command, words, { cwd: HERE, env })).stdout,
      );
      if (mayMount) assert.equal(writeError, "EROFS");
      assert.deepEqual(reports.map(({ worker }) => worker).sort(), [0, 1, 2, 3]);
      assert.equal(new Set(reports.flatMap(({ ids }) => ids)).size, 8000);
      await Promise.all(reports.map(() => leaseFor(t, spec, POSTGRESQL)));
    });
  });
}

describe("a process", { concurrency }, () => {
  test("exits although its stores have gone silent", async (t) => {
    const relays = await Promise.all([POSTGRESQL, MARIADB].map((url) => startRelay(t, url)));
    async function hold(require, spec, urls) {
      const stores = [urls[0], require("mysql2").createPool(urls[1])];
      for (const store of stores)
        await require("sortid/lease").lease(spec, store, { leaseTime: 1000 });
      process.stderr.write("held");
      await require("timers/promises").setTimeout(700);
    }
    const values = JSON.stringify([freshSpec(), relays.map(({ url }) => url)]);
    const options = { cwd: HERE, timeout: 60_000 };
    const running = run(process.execPath, ["-e", `(${hold})(require, ...${values})`], options);
    running.child.stderr.on("data", () => relays.forEach((relay) => (relay.mode = "silent")));
    assert.equal((await running).stderr, "held");
  });

  test("whose clock is beyond max_drift gets a clock error", async () => {
    const hold = async (require, spec, url) => {
      const { now } = Date;
      Date.now = () => now() + 3_600_000; // WebAssembly reads this clock
      return require("sortid/lease")
        .lease(spec, url)
        .catch(({ code, message }) => `${code}: ${message}`);
    };
    const outcome = await inProcess(hold, [freshSpec(), MARIADB], { flags: BACKENDS[1][1] });
    assert.match(outcome, /^clock: .*ahead of the lease store's/);
  });

  test("finds its own driver when sortid is linked, and names a missing one", async (t) => {
    const app = scratchFolder(t);
    fs.mkdirSync(path.join(app, "node_modules"));
    for (const name of ["sortid", "pg"]) {
      fs.symlinkSync(path.join(HERE, "node_modules", name), path.join(app, "node_modules", name));
    }
    const main = path.join(app, "main.js");
    fs.writeFileSync(
      main,
      `require("sortid/lease").lease(...process.argv.slice(2))
         .then(({ status }) => console.log(status.fields), ({ message }) => console.log(message))`,
    );
    const options = { cwd: "/", env: { ...process.env, NODE_PATH: "" } };
    const start = async (url) =>
      (await run(process.execPath, [main, freshSpec(1), url], options)).stdout;
    assert.match(await start(POSTGRESQL), /worker: .*1/);
    assert.match(await start(MARIADB), /npm install mysql2/);
  });
});
