// The tool that says what pasted ids are.

import { scheme } from "sortid";
import { button, byId, counted, element, inputById, report } from "./dom.mjs";
import { findIds } from "./pasted.mjs";
import { readingView } from "./reading.mjs";

/** @import { Finding } from "./pasted.mjs" */

const TEXT_MAX = 1_000_000;
const SHOWN_MAX = 1000;
const OPENED_MAX = 3;
const EXCERPT_MAX = 120;

const EXAMPLES = {
  ULID: "01ARZ3NDEKTSV4RRFFQ69G5FAV",
  UUID: "017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
  Snowflake: "1541815603606036480",
  KSUID: "0ujtsYcgvSTl8PAuAdqWYSMnLOv",
  ObjectId: "507f1f77bcf86cd799439011",
};

/**
 * Shortened, with the characters spelled out that would hide or reorder others.
 * @param {string} text
 */
function excerpt(text) {
  const shown = text.slice(0, EXCERPT_MAX).replace(/[\p{C}\p{M}\p{Zl}\p{Zp}]/gu, (hidden) => {
    return `\\u{${hidden.codePointAt(0)?.toString(16)}}`;
  });
  return text.length > EXCERPT_MAX ? `${shown}…` : shown;
}

/**
 * @param {Finding} finding
 * @param {boolean} isOpen
 */
function findingView({ text, readings, problem }, isOpen) {
  const views = readings.map((reading, rank) =>
    readingView(reading, {
      pasted: text,
      isOpen: isOpen && rank === 0,
      isLikeliest: rank === 0 && readings.length > 1,
    }),
  );
  return element(
    "li.card",
    element("h2", element("code", problem ? excerpt(text) : text)),
    problem ? element("p.problem", problem) : element("ol.readings", ...views),
  );
}

/**
 * Takes one more than can be shown. Lines of prose are kept only if there is nothing else.
 * @param {Iterable<Finding>} all
 */
function collect(all) {
  /** @type {[Finding[], Finding[]]} */
  const [findings, prose] = [[], []];
  for (const finding of all) {
    (finding.isProse ? prose : findings).push(finding);
    if (findings.length > SHOWN_MAX) break;
  }
  return findings.length > 0
    ? { findings, skipped: prose.length }
    : { findings: prose, skipped: 0 };
}

function inspect() {
  byId("inspected").replaceChildren();
  const text = inputById("pasted").value;
  if (text.length > TEXT_MAX) {
    throw new Error(
      `That is over ${counted(TEXT_MAX, "character")}. For whole files, use sortid annotate.`,
    );
  }
  const spec = inputById("read-as").value.trim();
  const { findings, skipped } = collect(findIds(text, spec ? scheme(spec) : undefined));
  const shown = findings.slice(0, SHOWN_MAX);
  const read = shown.filter(({ problem }) => !problem).length;
  byId("inspected").append(...shown.map((finding) => findingView(finding, read <= OPENED_MAX)));

  if (shown.length === 0) return "";
  const unread = shown.length > read ? `, and ${shown.length - read} not recognised` : "";
  const cut = findings.length > SHOWN_MAX ? " The page stops there; sortid inspect does not." : "";
  const others = skipped > 0 ? ` Left out: ${counted(skipped, "line")} without an id.` : "";
  return `${counted(read, "id")}${unread}.${cut}${others}`;
}

const update = () => report("inspect-status", inspect);

/**
 * @param {string} text
 * @param {string} spec empty to identify each id
 */
export function inspectText(text, spec) {
  inputById("pasted").value = text;
  inputById("read-as").value = spec;
  update();
}

export function startInspect() {
  byId("inspect-form").addEventListener("input", update);
  for (const [name, id] of Object.entries(EXAMPLES)) {
    byId("examples").append(button(name, () => inspectText(id, "")));
  }
  update();
}
