"use strict";
// A lease's connections through `pg`.

/** @import { Link } from "./link" */

const KIND = 0; // from sortid.h
const SUCCESS = "00000"; // the code of a notice that is no warning, in any language
const AS_TEXT = { rowMode: "array", types: { getTypeParser: () => String } };
// Only a transaction's first statement starts when the transaction does.
const IS_FIRST = "SELECT pg_catalog.now() = pg_catalog.statement_timestamp()";

const ignore = () => {};

/**
 * @param {any} client
 * @returns {Link}
 */
function linkTo(client) {
  const socket = () => client.connection?.stream; // pg-native has none
  /** @type {string | undefined} */
  let warning;
  client.on("error", ignore); // the call in progress gets it too
  client.on("notice", (/** @type {any} */ { code, message, severity }) => {
    if (severity === "WARNING" || (code ?? SUCCESS) !== SUCCESS) warning = message;
  });

  /** @type {Link["run"]} */
  async function run(text, isWrite) {
    warning = undefined;
    const last = [await client.query({ text, ...AS_TEXT })].flat().at(-1);
    if (isWrite && warning !== undefined) throw new Error(warning);
    const column = last.rows.map((/** @type {unknown[]} */ row) => row[0]);
    return { column, changed: last.rowCount ?? 0 };
  }

  return {
    kind: KIND,
    async connect() {
      socket()?.unref?.();
      if (!client._connected && !client._connecting) return client.connect();
      if ((await run(IS_FIRST, false)).column[0] === "t") return;
      throw new Error("its connection is inside a transaction; give the lease a new one");
    },
    run,
    drop() {
      if (client.release) client.release(true);
      else client.end(ignore);
      socket()?.destroy();
    },
  };
}

module.exports = {
  kind: KIND,
  packageName: "pg",
  protocols: ["postgresql", "postgres"],
  /**
   * @param {any} pg
   * @param {string} url
   */
  fromUrl: (pg, url) => linkTo(new pg.Client({ connectionString: url })),
  /** @param {any} pool */
  settingsOf: (pool) => (typeof pool.Client === "function" ? pool.options : undefined),
  /** @param {any} pool */
  besidePool: (pool) => linkTo(new pool.Client(pool.options)),
  /** @param {any} client */
  adopt: (client) => (client.connectionParameters ? linkTo(client) : undefined),
};
