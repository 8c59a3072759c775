"use strict";
// A lease's connections through `mysql2`. Its promise kinds wrap the callback kinds, used here.

/** @import { Link } from "./link" */

const KIND = 1; // from sortid.h
// These override what the application has set for its own queries.
const AS_TEXT = {
  rowsAsArray: true,
  nestTables: false,
  namedPlaceholders: false,
  typeCast: (/** @type {any} */ field) => field.string("utf8"),
};

const ignore = () => {};

/**
 * @param {any} connection which connects by itself
 * @returns {Link}
 */
function linkTo(connection) {
  /** @type {Promise<never>} */
  const broken = new Promise((_, reject) => connection.on("error", reject));
  broken.catch(ignore);
  connection.stream.unref?.();

  /**
   * @param {(done: (error: unknown, result: unknown) => void) => void} start
   * @returns {Promise<any>}
   */
  const call = (start) =>
    Promise.race([
      broken,
      new Promise((resolve, reject) =>
        start((error, result) => (error ? reject(error) : resolve(result))),
      ),
    ]);

  return {
    kind: KIND,
    connect: async () => connection.authorized || call((done) => connection.connect(done)),
    async run(sql) {
      const result = await call((done) => connection.query({ sql, ...AS_TEXT }, done));
      return Array.isArray(result)
        ? { column: result.map((row) => row[0]), changed: 0 }
        : { column: [], changed: result.affectedRows };
    },
    drop() {
      // Without a goodbye the server logs a warning. A pooled connection's `end` only releases it.
      (connection._realEnd ?? connection.end).call(connection, ignore);
      connection.destroy();
      connection.stream.destroy();
    },
  };
}

/** @param {any} pool */
const settingsOf = (pool) => (pool.pool ?? pool).config?.connectionConfig;

/**
 * Only a pool knows its driver's connection class, so a second pool makes the connection.
 * @param {any} pool
 */
function besidePool(pool) {
  const settings = settingsOf(pool);
  const connectionConfig = Object.create(
    Object.getPrototypeOf(settings),
    Object.getOwnPropertyDescriptors(settings),
  );
  Object.assign(connectionConfig, { connectTimeout: 0, queryFormat: undefined });
  const { constructor: Pool } = pool.pool ?? pool;
  const twin = new Pool({ config: { connectionLimit: 1, maxIdle: 1, connectionConfig } });
  twin.getConnection(ignore);
  // Its callback would come too late to shut a socket that never answers.
  return linkTo(twin._allConnections.get(0));
}

module.exports = {
  kind: KIND,
  packageName: "mysql2",
  protocols: ["mysql", "mariadb", "mysql2"],
  /**
   * @param {any} mysql
   * @param {string} uri
   */
  fromUrl(mysql, uri) {
    // mysql2 would only warn of other drivers' options, and connect without TLS.
    if (/[?&](?:ssl|tls)[^=&]+=/i.test(uri)) {
      throw new Error("mysql2 would ignore this URL's TLS option; use its own, as in ?ssl={}");
    }
    return linkTo(mysql.createConnection({ uri, connectTimeout: 0 }));
  },
  settingsOf,
  besidePool,
  /** @param {any} given */
  adopt(given) {
    const connection = given.connection ?? given;
    return connection.config && connection.stream ? linkTo(connection) : undefined;
  },
};
