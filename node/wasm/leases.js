"use strict";
// The LeaseBackend of ../lib/backend.d.ts on WebAssembly. c/module.c asserts the offsets used here.

const { builtin } = require("../builtin.js");

const { hostname } = builtin("os");

const TASK_AT = { time: 8, text: 16 };
const STATUS_AT = { ceiling: 24, error: 48 };

/**
 * @param {ReturnType<typeof import("./backend.js").startBackend>} started
 * @returns {import("../lib/backend").LeaseBackend}
 */
function leaseBackend({ core, scratch, check, follow, getFailure, getFields, getUint32 }) {
  const { c, bytes, putText, view } = core;
  const { NAME, OUT, RESULT, TEXT, WHY } = scratch;
  const garbage = new FinalizationRegistry(c.lease_free);
  /** @param {number} at */
  const getTime = (at) => view().getBigInt64(at, true);
  /** @param {any} handle of a scheme or a lease */
  const addressOf = (handle) => handle.at;

  return {
    parseDuration(text) {
      check(c.parse_duration(TEXT, putText(TEXT, text), RESULT, WHY));
      return getTime(RESULT);
    },
    openLease(scheme, store, leaseTime, schema, label, flags) {
      // This core cannot ask the system who it is.
      const holder = label || `${hostname()}/${process.pid}`;
      const texts = [TEXT, putText(TEXT, schema), NAME, putText(NAME, holder)];
      check(c.lease_new(addressOf(scheme), store, leaseTime, ...texts, flags, RESULT, WHY));
      const lease = { at: getUint32(RESULT) };
      garbage.register(lease, lease.at);
      return lease;
    },
    closeLease: (lease) => c.lease_close(addressOf(lease)),
    nextTask(lease) {
      const at = c.lease_next(addressOf(lease));
      return {
        step: getUint32(at),
        time: getTime(at + TASK_AT.time),
        text: follow(at + TASK_AT.text),
      };
    },
    answerTask(lease, text, changed) {
      const encoded = Buffer.from(text);
      const copy = c.malloc(encoded.length + 1);
      if (!copy) throw new Error("out of memory");
      bytes().set(encoded, copy);
      c.lease_answer(addressOf(lease), copy, encoded.length, changed);
      c.free(copy);
    },
    failTask: (lease, cause) => c.lease_fail(addressOf(lease), TEXT, putText(TEXT, cause)),
    setStore: (lease, store) => check(c.lease_set_store(addressOf(lease), store, WHY)),
    leaseRefusal: (lease) => (c.lease_ready(addressOf(lease), WHY) ? getFailure(WHY) : null),
    lookAtLease(lease) {
      c.lease_look(addressOf(lease), OUT);
      const error = OUT + STATUS_AT.error;
      return {
        ceiling: getTime(OUT + STATUS_AT.ceiling),
        failure: getUint32(error) ? getFailure(error) : null,
      };
    },
    leasedFields: (lease) => getFields(c.lease_fields(addressOf(lease), OUT)),
  };
}

module.exports = { leaseBackend };
