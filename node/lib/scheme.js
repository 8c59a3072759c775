"use strict";

const { tellTime } = require("./clock.js");
const { SortidError, wrongType } = require("./error.js");
const { createId } = require("./id.js");
const { spellFields } = require("./spec.js");
const { NOW, toTime } = require("./time.js");
const { isWordArray, nameToBytes } = require("./values.js");

/** @import { Time } from "./backend" */
/** @import { Translator } from "./translator.js" */

const UINT32_MAX = 2 ** 32 - 1;
const COUNT_MAX = 2 ** 24; // from sortid.h
const SLOT_SIZE = 20; // in a growing array, while it is copied to a larger one

/**
 * The waits are short and the loop is here, so that Ctrl-C and worker.terminate() can end it.
 * @param {Translator} translator
 * @param {Time} at
 */
function makeOne({ backend, handle }, at) {
  for (;;) {
    const wire = backend.next(handle, at);
    if (wire !== undefined) return wire;
    if (!backend.wait(handle, at)) tellTime(backend);
  }
}

/**
 * @param {Translator} translator
 * @param {unknown} count
 * @param {Time} at
 */
function makeMany(translator, count, at) {
  if (typeof count !== "number" || !Number.isInteger(count)) {
    throw wrongType("a count must be a whole number", count);
  }
  if (count < 0) throw new SortidError("range", `a count cannot be negative, and ${count} is`);
  const { backend, handle, heapSize, wireIsValue } = translator;
  const bytes = count * (heapSize + SLOT_SIZE);
  if (count <= COUNT_MAX && backend.heapHolds?.(bytes) === false) {
    throw new SortidError(
      "system",
      `${count} ids need about ${Math.ceil(bytes / 2 ** 20)} MB, more than the JavaScript heap ` +
        "can spare; ask for fewer at a time, or raise --max-old-space-size",
    );
  }
  /** @type {any[]} */
  const list = [];
  do {
    const start = list.length;
    const wanted = Math.min(count - start, UINT32_MAX);
    if (!backend.append(handle, at, wanted, list) && !backend.wait(handle, at)) tellTime(backend);
    if (wireIsValue) continue;
    for (let i = start; i < list.length; i++) list[i] = translator.fromWire(list[i]);
  } while (list.length < count);
  return list;
}

/**
 * @param {Translator} translator
 * @param {unknown} name
 */
function makeNamed(translator, name) {
  // Other libraries take a time here; ignoring it would give an id with the wrong one.
  if (!translator.isNamed && typeof name !== "string") {
    const call = `${translator.name}()`;
    throw new TypeError(
      `${call} takes no argument; for a given time, use .at(date); ` +
        `as a default or a callback, wrap it: () => ${call}`,
    );
  }
  return translator.fromRaw(translator.backend.named(translator.handle, nameToBytes(name)));
}

/**
 * @param {Translator} translator
 * @param {unknown} ids
 */
function readTimes(translator, ids) {
  const { backend, handle } = translator;
  if (isWordArray(ids)) {
    if (!translator.hasWords) {
      throw new TypeError(`the values of ${translator.spec} are not 64-bit integers`);
    }
    const times = new Float64Array(ids.length);
    backend.unixMsMany(handle, ids, times);
    return times;
  }
  if (!Array.isArray(ids)) {
    throw wrongType("ids must be an array, a BigUint64Array or a BigInt64Array", ids);
  }
  const times = new Array(ids.length);
  let index = 0;
  try {
    for (; index < times.length; index++) {
      times[index] = backend.unixMs(handle, translator.toInput(ids[index]));
    }
  } catch (error) {
    const place = `at index ${index}`;
    if (error instanceof SortidError)
      throw new SortidError(error.code, `${place}: ${error.message}`);
    if (error instanceof TypeError)
      throw new TypeError(`${place}: ${error.message}`, { cause: error });
    throw error;
  }
  return times;
}

/**
 * Standard Schema's `validate`: the id in its scheme's form, or why it is none.
 * @param {Translator} translator
 * @param {unknown} id
 */
function validate(translator, id) {
  const { backend, handle } = translator;
  try {
    return { value: translator.fromRaw(backend.read(handle, translator.toInput(id))) };
  } catch (error) {
    if (!(error instanceof SortidError || error instanceof TypeError)) throw error;
    return { issues: [{ message: error.message }] };
  }
}

/**
 * A scheme is a function with methods, which are documented in ../index.d.ts. They are closures,
 * so that `ids.filter(ulid.isValid)` works.
 * @param {Translator} translator
 */
function createScheme(translator) {
  const { backend, handle, nextLive, spec, wireIsValue } = translator;

  /** @param {unknown} [name] */
  const scheme = (name) => {
    if (name !== undefined) return makeNamed(translator, name);
    const wire = nextLive.call(backend) ?? makeOne(translator, NOW);
    return wireIsValue ? wire : translator.fromWire(wire);
  };

  /** @type {Record<string | symbol, (...values: unknown[]) => unknown>} */
  const methods = {
    at: (date) => translator.fromWire(makeOne(translator, toTime(date))),
    many: (count, at) => makeMany(translator, count, at === undefined ? NOW : toTime(at)),
    time: (id) => new Date(backend.unixMs(handle, translator.toInput(id))),
    unixMs: (id) => backend.unixMs(handle, translator.toInput(id)),
    unixMsMany: (ids) => readTimes(translator, ids),
    minForTime: (date) => translator.fromRaw(backend.bound(handle, toTime(date), 0)),
    maxForTime: (date) => translator.fromRaw(backend.bound(handle, toTime(date), 1)),
    parse: (id) => createId(translator, backend.read(handle, translator.toInput(id))),
    build: (fields) => translator.fromRaw(backend.build(handle, spellFields(backend, fields))),
    isValid(id) {
      try {
        const input = translator.tryInput(id);
        return input !== undefined && backend.isValid(handle, input);
      } catch (error) {
        if (error instanceof SortidError) return false; // an Id of another scheme
        throw error;
      }
    },
    toString: () => spec,
    toJSON: () => spec,
    [Symbol.for("nodejs.util.inspect.custom")]: () => `[Scheme: ${spec}]`,
  };
  const standard = { version: 1, vendor: "sortid", validate: validate.bind(null, translator) };
  return Object.assign(scheme, methods, { spec, "~standard": standard });
}

module.exports = { createScheme };
