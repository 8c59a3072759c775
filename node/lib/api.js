"use strict";
// The whole JavaScript API on one backend. Nothing in this folder uses Node's own modules.

const { SpecCache } = require("./cache.js");
const { useClock } = require("./clock.js");
const { createDruuid } = require("./druuid.js");
const { SortidError, wrongType } = require("./error.js");
const { createFinder } = require("./find.js");
const { Id, createId } = require("./id.js");
const { createScheme } = require("./scheme.js");
const { spellSpec } = require("./spec.js");
const { NOW, toTime } = require("./time.js");
const { Translator } = require("./translator.js");

// prettier-ignore
const SCHEME_NAMES = [
  // Begin: written by scripts/generate-names.
  "druuid", "snowflake", "instagram", "discord", "sonyflake", "tsid", "ticket", "ulid", "ksuid",
  "objectid", "xid", "pushid", "cuid", "cuid2", "nanoid", "typeid", "uuid1", "uuid2", "uuid3",
  "uuid4", "uuid5", "uuid6", "uuid7", "uuid8", "uuid", "mastodon", "tid", "xray",
  // End: written by scripts/generate-names.
];
const VERSION = "0.1.0"; // a test holds this to sortid.h

/** @param {unknown} seed */
function toSeed(seed) {
  if (typeof seed !== "bigint" && !Number.isSafeInteger(seed)) {
    throw wrongType("a seed must be a safe integer or a BigInt", seed);
  }
  const word = BigInt(/** @type {number | bigint} */ (seed));
  if (BigInt.asUintN(64, word) === word) return word;
  throw new SortidError("range", "a seed must lie between 0 and 2^64 - 1");
}

/**
 * @param {import("./backend").Backend} backend
 * @returns {{
 *   sortid: typeof import("../index"),
 *   testing: typeof import("../testing"),
 *   druuid: typeof import("../druuid"),
 *   openUnshared: (spec: unknown) => { handle: import("./backend").Handle, scheme: any },
 * }} what the package's entry points export or build on
 */
function createApi(backend) {
  /** @type {WeakMap<object, Translator>} */
  const translators = new WeakMap();
  /** @type {SpecCache<Translator>} */
  const recent = new SpecCache();

  /**
   * @param {string} spec
   * @returns {Translator}
   */
  function openAfresh(spec) {
    return new Translator(backend, backend.open(spec), resolve);
  }

  /** @param {string} spec */
  function open(spec) {
    return recent.get(spec) ?? recent.keep(spec, openAfresh(spec));
  }

  /** @param {unknown} scheme a scheme or a spec */
  function resolve(scheme) {
    return (
      (typeof scheme === "function" && translators.get(scheme)) || open(spellSpec(backend, scheme))
    );
  }

  /** @param {Translator} translator */
  function publish(translator) {
    const scheme = createScheme(translator);
    translators.set(scheme, translator);
    return scheme;
  }

  const sortid = {
    ...Object.fromEntries(SCHEME_NAMES.map((name) => [name, publish(open(name))])),
    ...createFinder(backend, resolve),
    Id,
    SortidError,
    version: VERSION,
    /**
     * @param {unknown} spec
     * @param {unknown} [options]
     */
    scheme(spec, options) {
      const text = spellSpec(backend, spec, options);
      const known = recent.get(text);
      // A handle keeps its state folder, which a new scheme must look up afresh.
      if (known?.sharesState) return publish(openAfresh(text));
      return publish(known ?? recent.keep(text, openAfresh(text)));
    },
    /** @param {unknown} text */
    identify(text) {
      if (typeof text !== "string") throw wrongType("identify takes a string", text);
      return backend.identify(text, NOW).map(({ spec, raw }) => createId(open(spec), raw));
    },
    reseed() {
      backend.reseed();
    },
  };

  const testing = {
    /**
     * @param {unknown} spec
     * @param {unknown} now
     * @param {unknown} [seed]
     */
    scheme(spec, now, seed = 0) {
      const handle = backend.openForTests(spellSpec(backend, spec), toTime(now), toSeed(seed));
      return publish(new Translator(backend, handle, resolve));
    },
    /**
     * @param {unknown} scheme
     * @param {unknown} now
     */
    setClock(scheme, now) {
      const translator = typeof scheme === "function" && translators.get(scheme);
      if (!translator) throw wrongType("setClock takes a scheme from sortid/testing", scheme);
      backend.setClock(translator.handle, toTime(now));
    },
    /**
     * @param {unknown} clock
     * @param {unknown} [seed]
     */
    useClock(clock, seed) {
      return useClock(backend, clock, seed === undefined ? undefined : toSeed(seed));
    },
  };

  /** @param {unknown} spec of a scheme that will belong to a lease, and so is never cached */
  function openUnshared(spec) {
    const translator = openAfresh(spellSpec(backend, spec));
    return { handle: translator.handle, scheme: publish(translator) };
  }

  // The declarations say more than can be inferred here: a value's type follows its spec.
  const declared = /** @type {any} */ ({ sortid, testing });
  return { ...declared, druuid: createDruuid(declared.sortid), openUnshared };
}

module.exports = { createApi };
