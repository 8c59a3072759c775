"use strict";
// Turns a URL, a pool or a function into a source of connections.

const { builtin } = require("../builtin.js");
const { SortidError, wrongType } = require("../lib/error.js");
const { loadDriver } = require("./drivers.js");
const { secretsOfSettings, secretsOfUrl } = require("./secrets.js");
const { monotonicMs } = require("./timers.js");

/** @import { Source } from "./link" */

const ADAPTERS = [require("./postgresql.js"), require("./mysql.js")];
const FIRST_PATIENCE_MS = 5000;

/**
 * @param {string} url
 * @returns {Source}
 */
function fromUrl(url) {
  const [, protocol = "", rest = ""] = /^(\w+):\/\/[^/?#]*(.*)$/s.exec(url) ?? [];
  const adapter = ADAPTERS.find(({ protocols }) => protocols.includes(protocol.toLowerCase()));
  if (!adapter) {
    throw new SortidError("spec", "in Node, a lease's URL starts with postgresql:// or mysql://");
  }
  // The driver would take part of such a password for the host, port or database, and print it.
  if (/[@#]/.test(rest) || !builtin("url").URL.canParse(url.replace("@/", "@host/"))) {
    throw new SortidError(
      "spec",
      "the lease's URL is malformed; check its port, and percent-encode each @ / ? # in a value",
    );
  }
  const driver = loadDriver(adapter.packageName);
  return {
    kind: adapter.kind,
    open: () => adapter.fromUrl(driver, url),
    secrets: secretsOfUrl(url),
  };
}

/**
 * Borrows only the pool's settings. So a lease is renewed while the pool is exhausted, and given
 * back after it has ended.
 * @param {unknown} pool
 * @returns {Source}
 */
function fromPool(pool) {
  const adapter = pool ? ADAPTERS.find(({ settingsOf }) => settingsOf(pool)) : undefined;
  if (!adapter) {
    throw wrongType(
      "a lease's store must be a URL, a pg or mysql2 pool, or a function that opens a connection",
      pool,
    );
  }
  return {
    kind: adapter.kind,
    open: () => adapter.besidePool(pool),
    secrets: secretsOfSettings(adapter.settingsOf(pool)),
  };
}

/**
 * Its kind is a guess until the first connection.
 * @param {Function} connect
 * @returns {Source}
 */
function fromFunction(connect) {
  let stuckCalls = 0;
  let lastCall = 0;
  return {
    kind: ADAPTERS[0].kind,
    secrets: [],
    async open() {
      // A call cannot be cancelled, so those that do not return get ever rarer.
      if (stuckCalls > 0 && monotonicMs() - lastCall < FIRST_PATIENCE_MS * 2 ** (stuckCalls - 1)) {
        throw new Error("its function did not return a connection in time");
      }
      stuckCalls++;
      lastCall = monotonicMs();
      let connection;
      try {
        connection = await connect();
      } finally {
        stuckCalls = 0;
      }
      for (const { adopt } of ADAPTERS) {
        const link = connection && adopt(connection);
        if (link) return link;
      }
      throw wrongType("its function must give a pg client or a mysql2 connection", connection);
    },
  };
}

/** @param {unknown} store */
function toSource(store) {
  if (typeof store === "string" || store instanceof URL) return fromUrl(String(store).trim());
  return typeof store === "function" ? fromFunction(store) : fromPool(store);
}

module.exports = { toSource };
