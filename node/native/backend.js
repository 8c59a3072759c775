"use strict";

const { toError } = require("../lib/error.js");

/** @import { Backend, LeaseBackend } from "../lib/backend" */

/**
 * The addon's functions under the backend's names.
 * @param {import("./load.js").Addon} addon
 * @returns {Backend & LeaseBackend & { toError: unknown }}
 */
function addonBackend(addon) {
  return {
    toError, // the addon throws `this.toError(failure)`

    // The shim's hot calls.
    next: addon.next,
    bindNext(handle) {
      const next = addon.bindNext(handle);
      const { word } = next;
      if (word === undefined) return next;
      return function () {
        return next.call(this) === null ? null : word[0];
      };
    },
    append: addon.append,
    wait: addon.wait,
    named: addon.named,
    read: addon.read,
    isValid: addon.isValid,
    unixMs: addon.unixMs,
    unixMsMany: addon.unixMsMany,
    accept: addon.accept,
    write: addon.write,
    canonicalText: addon.canonicalText,
    compare: addon.compare,

    // SWIG's cold ones.
    addOption: addon.sortid_spec_add,
    open: addon.sortid_scheme_new,
    openForTests: addon.sortid_testing_new,
    setClock: addon.sortid_testing_set_clock,
    useClock: addon.sortid_testing_use_clock,
    tellTime: addon.sortid_testing_tell_time,
    endClock: addon.sortid_testing_end_clock,
    describe: addon.sortid_scheme_info,
    reseed: addon.sortid_reseed,
    bound: addon.sortid_bound,
    step: addon.sortid_step,
    convert: addon.sortid_convert,
    fields: addon.sortid_fields,
    build: addon.sortid_build,
    identify: addon.sortid_identify,
    find(handle, text, now, flags) {
      const list = [];
      for (let found; (found = addon.sortid_find(handle, [text, found?.end ?? 0], now, flags));) {
        list.push(found);
      }
      return list;
    },
    parseDuration: addon.sortid_parse_duration,
    openLease: addon.sortid_lease_new,
    closeLease: addon.sortid_lease_close,
    nextTask: addon.sortid_lease_next,
    answerTask: addon.sortid_lease_answer,
    failTask: addon.sortid_lease_fail,
    setStore: addon.sortid_lease_set_store,
    leaseRefusal: addon.sortid_lease_ready,
    lookAtLease: addon.sortid_lease_look,
    leasedFields: addon.sortid_lease_fields,
  };
}

module.exports = { addonBackend };
