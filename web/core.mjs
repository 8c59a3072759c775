// What the page's tools share, from the npm package's public names.

import * as sortid from "sortid";

/** @import { Id, Scheme } from "sortid" */

export const SCHEME_NAMES = Object.entries(sortid).flatMap(([name, value]) =>
  typeof value === "function" && "spec" in value ? [name] : [],
);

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
export const inForm = (spec, form) => `${spec.replace(/ form=\w+/, "")} form=${form}`;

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
  const specs = [spec, ...["int", "uuid", "base36", "signed"].map((form) => inForm(spec, form))];
  return sortid.scheme(specs.find((each) => `${converted(id, each)}` === `${id}`) ?? spec);
}

/**
 * Reads a time as the package reads an epoch, which is in whole milliseconds.
 * @param {string} text
 */
export function parseTime(text) {
  const epoch = text.replace(/([.,]\d{3})\d+/, "$1");
  const time = attempt(() => sortid.scheme("druuid", { epoch }).time(0n));
  if (time) return time;
  throw new Error(
    `“${text}” is not a time. Write it as 2024-01-31, 2024-01-31T12:00:00Z, 1700000000s or ` +
      "1700000000000ms.",
  );
}
