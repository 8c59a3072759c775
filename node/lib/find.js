"use strict";
// Ids in longer text. The core finds them in UTF-8, and this gives their places in the string.

const { wrongType } = require("./error.js");
const { createId } = require("./id.js");
const { STEPS_PER_MS } = require("./time.js");
const { toUtf8 } = require("./values.js");

/** @import { Backend } from "./backend" */
/** @import { Translator } from "./translator.js" */

const FIND_DAMAGED = 2; // from sortid.h
// Taken now, so that fake timers installed later do not make every id look far in the future.
const wallMs = Date.now;

/**
 * A function from offsets in `bytes`, which must not go down, to UTF-16 indices. A lone surrogate
 * was encoded as U+FFFD, which is also one unit.
 * @param {Uint8Array} bytes
 */
function indexer(bytes) {
  let at = 0;
  let index = 0;
  return (/** @type {number} */ offset) => {
    for (; at < offset; at++) {
      if (bytes[at] >> 6 !== 2) index += bytes[at] >= 0xf0 ? 2 : 1;
    }
    return index;
  };
}

/**
 * @param {Pick<Backend, "find">} backend
 * @param {(scheme: unknown) => Translator} resolve
 */
function createFinder(backend, resolve) {
  /**
   * @param {unknown} text
   * @param {unknown} scheme
   * @param {number} flags
   */
  function search(text, scheme, flags) {
    if (typeof text !== "string") throw wrongType("ids are found in a string", text);
    const given = scheme === undefined || scheme === null ? null : resolve(scheme);
    const bytes = toUtf8(text);
    const indexOf = indexer(bytes);
    const now = BigInt(wallMs()) * STEPS_PER_MS;
    return backend.find(given && given.handle, bytes, now, flags).map((found) => ({
      ...found,
      start: indexOf(found.start),
      end: indexOf(found.end),
      ids: found.readings.map(({ spec, raw }) => createId(given ?? resolve(spec), raw)),
    }));
  }

  return {
    /**
     * @param {unknown} text
     * @param {unknown} [scheme]
     */
    find: (text, scheme) =>
      search(text, scheme, 0).map(({ start, end, ids, certain, readings }) => ({
        start,
        end,
        id: ids[0],
        readings: ids,
        remarks: readings.map(({ remark }) => remark),
        certain,
      })),
    /**
     * @param {unknown} text
     * @param {unknown} [scheme]
     */
    findDamaged: (text, scheme) =>
      search(text, scheme, FIND_DAMAGED)
        .filter(({ ids }) => ids.length === 0)
        .map(({ start, end, message }) => ({ start, end, message })),
  };
}

module.exports = { createFinder };
