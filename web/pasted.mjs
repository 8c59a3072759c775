// Finds the ids in pasted text, and what each could be.

import { SortidError, identify } from "sortid";

/** @import { Id, Scheme } from "sortid" */
/** @typedef {{ id: Id, scheme?: Scheme }} Reading `scheme` is absent if the id was identified. */
/**
 * @typedef {{ text: string, readings: Reading[], problem?: string, isProse?: boolean }} Finding
 *   `isProse` marks a line of words, none of them like an id.
 */

// Any other character stays in its word: cut there, a damaged id could pass for another.
const SEPARATORS = /[\s"'`‘’“”,;:=|/\\()[\]{}<>&?#]+/;
const PADDING = ".\u200b";
const FLOAT = /^-?\d+(?:[.,]\d+)?e\+?\d+$|^-?\d{16,}\.\d+$/i;
const SHORTEST_SUSPECT = 16;

/** @param {string} word */
function withoutPadding(word) {
  let [start, end] = [0, word.length];
  while (start < end && PADDING.includes(word[start])) start++;
  while (start < end && PADDING.includes(word[end - 1])) end--;
  return word.slice(start, end);
}

/**
 * @param {string} text
 * @param {Scheme | undefined} scheme
 * @returns {Reading[]}
 */
function readingsOf(text, scheme) {
  if (scheme) return scheme.isValid(text) ? [{ id: scheme.parse(text), scheme }] : [];
  return identify(text).map((id) => ({ id }));
}

/**
 * @param {string} text
 * @param {Scheme | undefined} scheme
 * @returns {Finding}
 */
function refused(text, scheme) {
  let problem = "Not an id of any known scheme. Name one under “Read as” to see why.";
  if (FLOAT.test(text)) {
    problem =
      "A spreadsheet or a float kept only about 15 digits of this. Export it again as text.";
  } else if (scheme) {
    try {
      scheme.parse(text);
    } catch (error) {
      if (!(error instanceof SortidError)) throw error;
      problem = error.message;
    }
  }
  return { text, readings: [], problem };
}

/**
 * @param {string} line
 * @param {Scheme | undefined} scheme
 * @returns {Generator<Finding>}
 */
function* findInLine(line, scheme) {
  // Whole first: a Nano ID's alphabet may hold separators.
  const whole = readingsOf(line, scheme);
  if (whole.length > 0) return yield { text: line, readings: whole };

  const words = FLOAT.test(line) ? [] : line.split(SEPARATORS).map(withoutPadding).filter(Boolean);
  let hasReported = false;
  for (const text of words) {
    const readings = readingsOf(text, scheme);
    // Among other words, only one that looks like a damaged id deserves a complaint.
    const isSuspect = words.length === 1 || (text.length >= SHORTEST_SUSPECT && /\d/.test(text));
    if (readings.length === 0 && !isSuspect) continue;
    hasReported = true;
    yield readings.length > 0 ? { text, readings } : refused(text, scheme);
  }
  if (!hasReported) yield { ...refused(line, scheme), isProse: words.length > 1 };
}

/**
 * @param {string} text
 * @param {Scheme} [scheme] without it, each id is identified
 * @returns {Generator<Finding>}
 */
export function* findIds(text, scheme) {
  for (const line of text.split("\n")) {
    // The brackets around a list of ids say nothing.
    if (/[^\s[\]{},]/.test(line)) yield* findInLine(line.trim(), scheme);
  }
}
