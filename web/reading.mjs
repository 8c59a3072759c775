// One reading of an id: a line that opens to its details.

/* global SUMMARIES */
import { converted, inForm, schemeOf } from "./core.mjs";
import { copyableList, element } from "./dom.mjs";
import { fieldViews } from "./fields.mjs";
import { fromNow, inLocalZone, isFarFetched } from "./times.mjs";

/** @import { Id } from "sortid" */
/** @import { Reading } from "./pasted.mjs" */

/**
 * The same id in each other spelling that keeps it whole.
 * @param {Id} id
 * @param {string} own its spec
 * @param {string} pasted
 */
function otherForms(id, own, pasted) {
  const forms = ["text", "int", "uuid", "base36", "signed"];
  const targets = [
    ...["uuid", "ulid", "objectid", "xid"].map((name) => [name, name]),
    ...forms.map((form) => [form, inForm(own, form)]),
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
 * @param {{ pasted: string, isOpen: boolean, isLikeliest: boolean }} options
 */
export function readingView({ id, scheme }, { pasted, isOpen, isLikeliest }) {
  const { time } = id;
  const { spec } = scheme ?? schemeOf(id);
  const summary = element(
    "summary",
    element("strong", spec),
    time ? element("time", time.toISOString()) : element("span.quiet", "holds no time"),
    !!time && element("span.quiet", fromNow(time)),
    !scheme && time && isFarFetched(time)
      ? element("span.badge", "unlikely time")
      : isLikeliest && element("span.badge.likely", "likeliest"),
  );
  const view = /** @type {HTMLDetailsElement} */ (element("details", summary));
  // Built on demand, so that a thousand ids appear at once.
  const fill = () => view.children.length === 1 && view.append(detailsView(id, spec, pasted));
  view.addEventListener("toggle", fill);
  view.open = isOpen;
  if (isOpen) fill();
  return element("li", view);
}
