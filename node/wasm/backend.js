"use strict";
// The backend of ../lib/backend.d.ts on WebAssembly. c/module.c asserts the offsets used here.

const { SortidError, toError } = require("../lib/error.js");
const { NOW } = require("../lib/time.js");
const { ID_SIZE, TEXT_MAX, startCore } = require("./runtime.js");

/** @import { Backend, Failure, Input, Raw, Time, Wire } from "../lib/backend" */
/** @typedef {{ at: number, hasWords: boolean, isSigned: boolean, textSize: number }} Scheme */
/**
 * @template T
 * @typedef {{ [K in keyof T]: object extends T[K] ? Scheme : T[K] }} WithSchemes
 */
/**
 * An interface with `Scheme` for each parameter that is a `Handle`.
 * @template T
 * @typedef {{
 *   [K in keyof T]: T[K] extends (...values: infer P) => infer R
 *     ? (...values: WithSchemes<P>) => R
 *     : never
 * }} OnSchemes
 */

// From sortid.h.
const BUSY = 8;
const COUNT_MAX = 2 ** 24;
const FORM = { int: 0, text: 2, signed: 5, shifted: 6 };
const OUTPUT = { text: 1, words: 3 };
const REASON = { badWord: 3, clockDue: 5 };
const ERROR_AT = { reason: 504, position: 508 };
const FIELD_SIZE = 64;
const MATCH_SIZE = 292;
const FOUND_AT = { end: 4, certain: 12, count: 16, readings: 20, remarks: 2356, damage: 2388 };

const NO_STATE_FILES = /^WebAssembly has no state files.*/;
const OUT_SIZE = 16384;
const WORDS_AT_ONCE = 512;

/**
 * The backend, and the parts that ./leases.js builds on.
 * @param {ReturnType<typeof startCore>} core which other backends may share
 * @param {string} [stateAdvice] ends the refusal of a state file
 */
function startBackend(core, stateAdvice = "") {
  const { c, sleep, bytes, view, getAscii, getText, putText, getId, putId, clearId } = core;
  // Scratch space. Calls never nest, so they all share it.
  const [TEXT, OUT, WHY, ID, OTHER_ID, RESULT] = [TEXT_MAX, OUT_SIZE, 512, ID_SIZE, ID_SIZE, 8].map(
    (size) => c.malloc(size),
  );
  const [SPEC, NAME] = [c.malloc(TEXT_MAX), c.malloc(TEXT_MAX)];
  // Some edge runtimes have none. A scheme then keeps its 2 KB for good.
  const garbage = globalThis.FinalizationRegistry && new FinalizationRegistry(c.scheme_free);

  /** @param {number} at */
  const getUint32 = (at) => view().getUint32(at, true);
  /** @param {number} at where a pointer to text lies */
  const follow = (at) => getText(getUint32(at));

  /**
   * @param {number} at a `sortid_error`
   * @param {string} [place] starts the message
   * @returns {Failure}
   */
  const getFailure = (at, place = "") => ({
    code: /** @type {any} */ (getAscii(c.status_name(getUint32(at)))),
    message: place + getText(at + 4).replace(NO_STATE_FILES, `$&${stateAdvice}`),
    reason: view().getUint16(at + ERROR_AT.reason, true),
  });

  /**
   * @param {number} status
   * @param {string} [place]
   */
  function check(status, place) {
    if (status !== 0 && status !== BUSY) throw toError(getFailure(WHY, place));
  }

  /** @param {number} count of the fields that lie in OUT */
  const getFields = (count) =>
    Array.from({ length: count }, (_, i) => {
      const at = OUT + i * FIELD_SIZE;
      return {
        name: follow(at),
        bits: getUint32(at + 12),
        value: (view().getBigUint64(at + 24, true) << 64n) | view().getBigUint64(at + 32, true),
      };
    });

  /**
   * @param {number} status of a call that wrote to OTHER_ID
   * @returns {Raw}
   */
  function idFrom(status) {
    check(status);
    return getId(OTHER_ID);
  }

  /** @param {number} at a `sortid_scheme` */
  function describe(at) {
    const info = c.scheme_info(at);
    return {
      name: follow(info),
      spec: follow(info + 8),
      identity: follow(info + 12),
      prefix: follow(info + 116),
      form: getUint32(info + 20),
      traits: getUint32(info + 24),
      byteSize: getUint32(info + 32),
      textSize: getUint32(info + 36),
    };
  }

  /**
   * @param {number} status of a call that wrote a new scheme's address to RESULT
   * @returns {Scheme}
   */
  function adopt(status) {
    check(status);
    const at = getUint32(RESULT);
    const { form, byteSize, textSize } = describe(at);
    const isSigned = form === FORM.signed || form === FORM.shifted;
    const hasWords = byteSize === 8 && (isSigned || form === FORM.int);
    const scheme = { at, hasWords, isSigned, textSize };
    garbage?.register(scheme, at);
    return scheme;
  }

  /**
   * @param {Scheme} scheme
   * @param {Time} time
   * @param {number} count
   * @returns {boolean} false if the core is busy; RESULT holds how many ids lie in OUT
   */
  function generate(scheme, time, count) {
    const output = scheme.hasWords ? OUTPUT.words : OUTPUT.text;
    const status = c.try_generate(scheme.at, time, output, OUT, count, RESULT, WHY);
    check(status);
    return status !== BUSY;
  }

  /**
   * @param {Scheme} scheme
   * @param {number} index
   * @returns {Wire}
   */
  function generated({ hasWords, isSigned, textSize }, index) {
    if (!hasWords) return getAscii(OUT + index * textSize);
    const at = OUT + index * 8;
    return isSigned ? view().getBigInt64(at, true) : view().getBigUint64(at, true);
  }

  /**
   * @param {Scheme} scheme
   * @param {Time} time
   */
  const next = (scheme, time) => (generate(scheme, time, 1) ? generated(scheme, 0) : undefined);

  /** @param {Uint8Array} data to be freed by the caller */
  function copyIn(data) {
    const copy = data.length < 2 ** 31 && c.malloc(data.length);
    if (!copy) throw new SortidError("system", "out of memory");
    if (data.length > 0) bytes().set(data, copy); // a detached array is empty, and `set` refuses it
    return copy;
  }

  /** @param {number} at a `sortid_match` */
  const getMatch = (at) => ({
    spec: follow(c.scheme_info(getUint32(at)) + 8),
    raw: getId(at + 12),
  });

  /**
   * Calls a function of the core that takes bytes of any length and writes to OTHER_ID.
   * @param {(...values: number[]) => number} action
   * @param {Scheme} scheme
   * @param {Uint8Array} data
   */
  function withBytes(action, scheme, data) {
    const copy = copyIn(data);
    const status = action(scheme.at, copy, data.length, clearId(OTHER_ID), WHY);
    c.free(copy);
    return status;
  }

  /**
   * Reads an id into OTHER_ID.
   * @param {Scheme} scheme
   * @param {Input} input
   * @param {number} why
   */
  function read(scheme, input, why) {
    if (typeof input === "object") return withBytes(c.from_bytes, scheme, input);
    return typeof input === "string"
      ? c.parse(scheme.at, TEXT, putText(TEXT, input), clearId(OTHER_ID), why)
      : c.from_word(scheme.at, input, input < 0n, clearId(OTHER_ID), why);
  }

  /**
   * Reads an id's time into RESULT.
   * @param {Scheme} scheme
   * @param {Input} input
   */
  const readTime = (scheme, input) =>
    read(scheme, input, WHY) || c.time_of(scheme.at, OTHER_ID, RESULT, WHY);

  /** @satisfies {OnSchemes<Backend>} */
  const backend = {
    addOption(spec, name, value, isPath) {
      const texts = [
        SPEC,
        putText(SPEC, spec),
        NAME,
        putText(NAME, name),
        TEXT,
        putText(TEXT, value),
      ];
      check(c.spec_add(...texts, isPath, OUT, OUT_SIZE, WHY));
      return getText(OUT);
    },
    open: (spec) => adopt(c.scheme_new(TEXT, putText(TEXT, spec), RESULT, WHY)),
    openForTests: (spec, now, seed) =>
      adopt(c.testing_new(TEXT, putText(TEXT, spec), now, seed, RESULT, WHY)),
    setClock: (scheme, now) => check(c.testing_set_clock(scheme.at, now, WHY)),
    useClock(now, seed, flags) {
      check(c.testing_use_clock(now, seed, flags, RESULT, WHY));
      return view().getBigUint64(RESULT, true);
    },
    tellTime: (now) => check(c.testing_tell_time(now, WHY)),
    endClock: c.testing_end_clock,
    describe: (scheme) => describe(scheme.at),
    reseed: c.reseed,

    next,
    bindNext: (scheme) => () => next(scheme, NOW),
    append(scheme, time, count, list) {
      const room = Math.floor(OUT_SIZE / Math.max(scheme.textSize, 8));
      const isReady = generate(scheme, time, count > COUNT_MAX ? count : Math.min(count, room));
      for (let i = 0, made = getUint32(RESULT); i < made; i++) list.push(generated(scheme, i));
      return isReady;
    },
    wait(scheme, time) {
      const status = c.wait(scheme.at, time, WHY);
      if (status !== 0 && getFailure(WHY).reason === REASON.clockDue) return false;
      check(status);
      if (sleep()) return true;
      throw new SortidError(
        "clock",
        "this tick's ids are used up, and the clock stands still while code runs here; " +
          "make the rest after awaiting a timer",
      );
    },
    named: (scheme, name) => idFrom(withBytes(c.generate_named, scheme, name)),

    read: (scheme, input) => idFrom(read(scheme, input, WHY)),
    isValid: (scheme, input) => read(scheme, input, 0) === 0,
    unixMs(scheme, input) {
      check(readTime(scheme, input));
      const time = view().getBigInt64(RESULT, true);
      return Number((time < 0n ? time - 9999n : time) / 10000n);
    },
    unixMsMany(scheme, words, out) {
      const isSigned = words[Symbol.toStringTag] === "BigInt64Array";
      let done = 0;
      do {
        const count = Math.min(WORDS_AT_ONCE, words.length - done);
        for (let i = 0; i < count; i++) view().setBigUint64(TEXT + 8 * i, words[done + i], true);
        const status = c.unix_ms_many(scheme.at, TEXT, isSigned, OUT, count, WHY);
        if (status !== 0 && getFailure(WHY).reason === REASON.badWord) {
          // The core counts from the start of this piece, so it is asked about that word alone.
          const index = done + getUint32(WHY + ERROR_AT.position);
          check(readTime(scheme, words[index]), `at index ${index}: `);
        }
        check(status);
        for (let i = 0; i < count; i++) out[done++] = Number(view().getBigInt64(OUT + 8 * i, true));
      } while (done < words.length);
    },
    accept: (scheme, from, raw) => check(c.accept(scheme.at, from.at, putId(ID, raw), WHY)),
    write(scheme, raw) {
      putId(ID, raw);
      if (scheme.hasWords) view().setBigUint64(OUT, c.word(scheme.at, ID), true);
      else c.format(scheme.at, ID, OUT, OUT_SIZE);
      return generated(scheme, 0);
    },
    canonicalText: (scheme, raw) =>
      c.format_as(scheme.at, putId(ID, raw), FORM.text, OUT, OUT_SIZE) ? getAscii(OUT) : "",

    bound: (scheme, time, highest) =>
      idFrom(c.bound(scheme.at, time, highest, clearId(OTHER_ID), WHY)),
    step: (scheme, raw, direction) =>
      idFrom(c.step(scheme.at, putId(ID, raw), direction, clearId(OTHER_ID), WHY)),
    compare(scheme, raw, otherScheme, other) {
      check(
        c.compare(scheme.at, putId(ID, raw), otherScheme.at, putId(OTHER_ID, other), RESULT, WHY),
      );
      return /** @type {-1 | 0 | 1} */ (getUint32(RESULT) | 0);
    },
    convert: (from, raw, to) =>
      idFrom(c.convert(from.at, putId(ID, raw), to.at, clearId(OTHER_ID), WHY)),
    fields: (scheme, raw) => getFields(c.fields(scheme.at, putId(ID, raw), OUT)),
    build: (scheme, fields) =>
      idFrom(c.build(scheme.at, TEXT, putText(TEXT, fields), clearId(OTHER_ID), WHY)),
    identify(text, now) {
      bytes().fill(0, OUT, OUT + OUT_SIZE);
      return Array.from({ length: c.identify(TEXT, putText(TEXT, text), now, OUT) }, (_, i) =>
        getMatch(OUT + i * MATCH_SIZE),
      );
    },
    find(handle, text, now, flags) {
      const scheme = /** @type {Scheme | null} */ (handle);
      const copy = copyIn(text);
      const list = [];
      for (let end = 0; ;) {
        bytes().fill(0, OUT, OUT + FOUND_AT.damage + 512);
        if (!c.find(scheme?.at, copy, text.length, end, now, flags, OUT)) break;
        end = getUint32(OUT + FOUND_AT.end);
        list.push({
          start: getUint32(OUT),
          end,
          certain: getUint32(OUT + FOUND_AT.certain) !== 0,
          readings: Array.from({ length: getUint32(OUT + FOUND_AT.count) }, (_, i) => {
            const remark = getUint32(OUT + FOUND_AT.remarks + 4 * i);
            const match = getMatch(OUT + FOUND_AT.readings + i * MATCH_SIZE);
            return { ...match, remark: remark ? getText(remark) : null };
          }),
          message: getText(OUT + FOUND_AT.damage + 4),
        });
      }
      c.free(copy);
      return list;
    },
  };

  const scratch = { NAME, OUT, RESULT, TEXT, WHY };
  return { backend, core, scratch, check, follow, getFailure, getFields, getUint32 };
}

/** @param {WebAssembly.Module} compiled */
const wasmBackend = (compiled) => startBackend(startCore(compiled)).backend;

module.exports = { startBackend, wasmBackend };
