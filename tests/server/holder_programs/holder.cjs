// See ../holders.py. The lease is given the application's pool, and nothing forks.
const { writeSync } = require("node:fs");
const { setImmediate, setTimeout } = require("node:timers/promises");
const { lease } = require("sortid/lease");

const [spec, url, leaseTime, batch] = process.argv.slice(2);
const isMysql = url.startsWith("mysql");
const pool = isMysql
  ? require("mysql2/promise").createPool(url)
  : new (require("pg").Pool)({ connectionString: url }).on("error", () => {});
let isStopping = false;
process.on("SIGTERM", () => (isStopping = true));

const emit = (words) => writeSync(1, BigUint64Array.from(words));

async function rest(error) {
  if (error.code !== "state" && error.code !== "clock") throw error;
  emit([0n]);
  await setTimeout(50);
}

async function makeIds(scheme) {
  for (const until = performance.now() + 400; performance.now() < until;) {
    try {
      emit(scheme.many(Number(batch)));
      await setImmediate();
    } catch (error) {
      await rest(error);
    }
  }
}

async function makeIdsAndRollBack(scheme) {
  const application = await (isMysql ? pool.getConnection() : pool.connect()).catch(() => {});
  const ignore = () => false;
  const tryQuery = (sql) => application?.query(sql).catch(ignore);
  application?.on("error", ignore);
  const hasInserted =
    (await tryQuery("BEGIN")) && (await tryQuery("INSERT INTO orders VALUES (1)"));
  await makeIds(scheme);
  if ((await tryQuery("ROLLBACK")) && hasInserted) emit([1n]);
  application?.off("error", ignore);
  application?.release();
}

async function main() {
  let held;
  while (!held && !isStopping) held = await lease(spec, pool, { leaseTime }).catch(rest);
  while (!isStopping) await makeIdsAndRollBack(held.scheme);
  await held?.close();
  await pool.end();
}

main();
