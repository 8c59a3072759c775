// What the package finds in a text, gathered so that each id appears once.

import { find, findDamaged } from "sortid";

/** @import { Id, Scheme } from "sortid" */
/** @typedef {{ id: Id, scheme?: Scheme, remark?: string | null }} Reading */
/**
 * @typedef {object} Sighting One place where an id stands.
 * @property {string} text as it was pasted
 * @property {string} key the same for every spelling of one id
 * @property {"certain" | "possible" | "damaged"} kind
 * @property {Reading[]} readings likeliest first; none if it is damaged
 * @property {string} [problem] what the damage is
 */
/** @typedef {Sighting & { count: number, lines: number[] }} Finding */

const KINDS = ["certain", "possible", "damaged"];

/** The last text's results by line, so that a key press costs one line's search. */
let remembered = { spec: "", lines: /** @type {Map<string, Sighting[]>} */ (new Map()) };

/**
 * @param {string} text
 * @param {Reading[]} readings
 * @param {boolean} isCertain
 * @returns {Sighting}
 */
function sighting(text, readings, isCertain) {
  const { id } = readings[0];
  return {
    text,
    key: `${id.scheme} ${id.text}`,
    kind: isCertain ? "certain" : "possible",
    readings,
  };
}

/**
 * @param {string} line
 * @param {Scheme | undefined} scheme
 * @returns {Sighting[]}
 */
function search(line, scheme) {
  /** @type {Sighting[]} */
  const damaged = findDamaged(line, scheme).map(({ start, end, message }) => {
    const text = line.slice(start, end);
    return { text, key: `damaged ${text}`, kind: "damaged", readings: [], problem: message };
  });
  const sound = find(line, scheme).map(({ start, end, readings, remarks, certain }) => {
    const all = readings.map((id, rank) => ({ id, scheme, remark: remarks[rank] }));
    return sighting(line.slice(start, end), all, certain || scheme !== undefined);
  });
  const whole = line.trim();
  if (damaged.length > 0 || !scheme?.isValid(whole)) return [...sound, ...damaged];
  // Alone on its line, even a small number is meant as an id of the scheme that was named.
  const id = scheme.parse(whole);
  const isOdd = sound.length === 0 && typeof id.value === "bigint" && id.time !== null;
  const remark = isOdd ? "an unlikely time: this may be no id of this scheme" : null;
  return [sighting(whole, [{ id, scheme, remark }], true)];
}

/**
 * @param {string[]} lines
 * @param {Scheme | undefined} scheme
 */
function sightingsByLine(lines, scheme) {
  const spec = scheme?.spec ?? "";
  const known = remembered.spec === spec ? remembered.lines : undefined;
  /** @type {Map<string, Sighting[]>} */
  const current = new Map();
  const results = lines.map((line) => {
    const result = current.get(line) ?? known?.get(line) ?? search(line, scheme);
    current.set(line, result);
    return result;
  });
  remembered = { spec, lines: current };
  return results;
}

/** @param {Sighting[][]} byLine */
function gather(byLine) {
  // A bare number is the same id as that number in a link, which says what it is.
  const settled = new Map(
    byLine.flat().flatMap((each) => (each.kind === "certain" ? [[each.text, each]] : [])),
  );
  /** @type {Map<string, Finding>} */
  const findings = new Map();
  for (const [at, sightings] of byLine.entries()) {
    for (const seen of sightings) {
      const best = (seen.kind === "possible" && settled.get(seen.text)) || seen;
      const finding = findings.get(best.key) ?? { ...best, count: 0, lines: [] };
      if (best.kind === "certain" && finding.kind !== "certain") Object.assign(finding, best);
      finding.count++;
      if (finding.lines.at(-1) !== at + 1) finding.lines.push(at + 1);
      findings.set(best.key, finding);
    }
  }
  return [...findings.values()].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

/**
 * @param {string} text
 * @param {Scheme} [scheme] without it, each id is identified
 * @returns {{ findings: Finding[], bareLines: string[] }} and the lines of words without an id
 */
export function findingsIn(text, scheme) {
  const lines = text.split("\n");
  const byLine = sightingsByLine(lines, scheme);
  const bareLines = lines.filter((line, at) => byLine[at].length === 0 && /[^\s[\]{},]/.test(line));
  return { findings: gather(byLine), bareLines };
}

/**
 * @param {number[]} lines ascending
 * @returns {string[]} such as ["1-3", "7"]
 */
export function lineRanges(lines) {
  const starts = lines.filter((line, at) => lines[at - 1] !== line - 1);
  const ends = lines.filter((line, at) => lines[at + 1] !== line + 1);
  return starts.map((start, at) => (start === ends[at] ? `${start}` : `${start}-${ends[at]}`));
}
