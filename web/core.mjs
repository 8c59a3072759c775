// What the page's tools share, from the npm package's public names.

import * as sortid from "sortid";
import { inputById } from "./dom.mjs";
import { fromWallClock } from "./zones.mjs";

/** @import { Id, Scheme } from "sortid" */

export const SCHEME_NAMES = Object.entries(sortid).flatMap(([name, value]) =>
  typeof value === "function" && "spec" in value ? [name] : [],
);

/** Every form but `bytes`, which is shown as hex. */
export const FORMS =
  "text int uuid base36 signed shifted base57 base58flickr base62 base64url guid shortcode".split(
    " ",
  );

/**
 * The scheme in a field, whose name may be written as people do: "UUIDv7", "Nano ID", "X-Ray".
 * @param {string} fieldId
 * @returns {Scheme}
 */
export function typedScheme(fieldId) {
  const typed = inputById(fieldId).value.trim();
  const spec = typed.replace(/^[^=]*(?=\s|$)/, (words) => {
    const name = words
      .toLowerCase()
      .replace(/[\s_-]/g, "")
      .replace(/^uuidv/, "uuid");
    return SCHEME_NAMES.includes(name) ? name : words;
  });
  return sortid.scheme(spec);
}

/**
 * @template T
 * @param {() => T} action
 * @returns {T | undefined} undefined where the package refuses
 */
export function attempt(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof sortid.SortidError) return undefined;
    throw error;
  }
}

/**
 * @param {string} spec canonical
 * @param {string} form
 */
export const inForm = (spec, form) =>
  `${spec.replace(/ (form|prefix|accept)=\w+/g, "")} form=${form}`;

/**
 * @param {Id} id
 * @param {string} spec
 * @returns {Id | undefined} the same id under that spec, if it is kept whole
 */
export const converted = (id, spec) => attempt(() => sortid.scheme(spec).parse(id.to(spec)));

/**
 * The scheme under which `identify` read this id.
 * @param {Id} id
 * @returns {Scheme}
 */
export function schemeOf(id) {
  const spec = id.scheme;
  const specs = [spec, ...FORMS.map((form) => inForm(spec, form))];
  return sortid.scheme(specs.find((each) => `${converted(id, each)}` === `${id}`) ?? spec);
}

/**
 * Reads a time as the package reads an epoch, which is in whole milliseconds.
 * @param {string} text
 * @param {string} [zone] for a time that has no offset or unit
 */
export function parseTime(text, zone = "UTC") {
  const epoch = text.replace(/([.,]\d{3})\d+/, "$1");
  const time = attempt(() => sortid.scheme("druuid", { epoch }).time(0n));
  const isAbsolute = /[a-z]$|[T ].*[+-]\d/i.test(text);
  if (time) return isAbsolute ? time : fromWallClock(time, zone);
  throw new Error(
    `“${text}” is not a time. Write it as 2024-01-31, 2024-01-31T12:00:00Z, 1700000000s or ` +
      "1700000000000ms.",
  );
}
