// One reading of an id: a line that opens to its details.

/* global SUMMARIES */
import { FORMS, converted, inForm, schemeOf } from "./core.mjs";
import { copyableList, disclosure, element } from "./dom.mjs";
import { fieldViews } from "./fields.mjs";
import { fromNow, inLocalZone, isFarFetched } from "./times.mjs";

/** @import { Id } from "sortid" */
/** @import { Reading } from "./findings.mjs" */

/**
 * The same id in each other spelling that keeps it whole.
 * @param {Id} id
 * @param {string} own its spec
 * @param {string} pasted
 */
function otherForms(id, own, pasted) {
  const targets = [
    ...["uuid", "ulid", "objectid", "xid"].map((name) => [name, name]),
    ...FORMS.map((form) => [form, inForm(own, form)]),
    ["hex", inForm(own, "bytes")],
  ];
  const seen = new Set([pasted]);
  /** @type {[string, string][]} */
  const found = [];
  for (const [label, spec] of targets) {
    const value = converted(id, spec)?.toString();
    if (value === undefined || seen.has(value)) continue;
    seen.add(value);
    found.push([label, value]);
  }
  return found;
}

/**
 * @param {Id} id
 * @param {string} spec
 * @param {string} pasted
 */
function detailsView(id, spec, pasted) {
  const { time } = id;
  const { bits, table } = fieldViews(id, spec);
  const values = otherForms(id, spec, pasted);
  if (time) values.unshift(["Unix ms", String(time.getTime())]);
  return element(
    "div.details",
    element("p.quiet", SUMMARIES[id.scheme], !!time && ` Your time: ${inLocalZone(time)}.`),
    bits,
    element("div.columns", table, values.length > 0 && copyableList(values)),
  );
}

/**
 * @param {Reading} reading
 * @param {boolean} isGuess
 */
export function doubtBadge({ id: { time }, scheme }, isGuess) {
  const isUnlikely = !scheme && !!time && isFarFetched(time);
  if (!isGuess) return isUnlikely && element("span.badge", "unlikely time");
  return element("span.badge.guess", isUnlikely ? "an unlikely guess" : "a guess");
}

/**
 * @param {Reading} reading
 * @param {{ pasted: string, isOpen?: boolean, isGuess?: boolean }} options
 */
export function readingView(reading, { pasted, isOpen = false, isGuess = false }) {
  const { id, scheme, remark } = reading;
  const { time } = id;
  const { spec } = scheme ?? schemeOf(id);
  const summary = element(
    "summary",
    element("strong", spec),
    time ? element("time", time.toISOString()) : element("span.quiet", "holds no time"),
    !!time && element("span.quiet", fromNow(time)),
    !!remark && element("span.warning", remark),
    doubtBadge(reading, isGuess),
  );
  return element(
    "li",
    disclosure(summary, () => detailsView(id, spec, pasted), isOpen),
  );
}
