// An id's bits coloured by field, and the table of those fields.

import { scheme } from "sortid";
import { attempt, inForm } from "./core.mjs";
import { element } from "./dom.mjs";

/** @import { Id } from "sortid" */
/** @typedef {{ name: string, digits: string }} Run Neighbouring bits of one field. */

const UUID_VERSION_BYTE = 6;
/** @type {[string, RegExp][]} */
const COLOURS = [
  ["time", /^timestamp$/],
  ["random", /^rand|^payload$/],
  ["sequence", /seq|^counter$|^increment$/],
  ["constant", /^version$/],
  ["spare", /^variant$|^unused$/],
];
const OTHER_COLOURS = ["node", "node2", "node3", "data"];

/**
 * @param {string[]} names of the id's fields
 * @returns {(name: string) => string}
 */
function palette(names) {
  const ownColour = (/** @type {string} */ name) => COLOURS.find(([, of]) => of.test(name))?.[0];
  const others = names.filter((name) => !ownColour(name));
  return (name) => ownColour(name) ?? OTHER_COLOURS[others.indexOf(name) % OTHER_COLOURS.length];
}

/**
 * The id's bits from the highest. A bit belongs to the one field that changes when it is flipped.
 * @param {Id} id
 * @param {string} spec
 */
function runsOf({ bytes, fields }, spec) {
  /** @type {Run[]} */
  const runs = [];
  for (let place = 0; bytes && place < 8 * bytes.length; place++) {
    const [byte, bit] = [place >> 3, 0x80 >> (place & 7)];
    const flipped = bytes.with(byte, bytes[byte] ^ bit);
    const after = attempt(() => scheme(inForm(spec, "bytes")).parse(flipped).fields) ?? fields;
    const changed = Object.keys(fields).filter((name) => after[name] !== fields[name]);
    const fixed = byte === UUID_VERSION_BYTE ? "version" : "variant";
    const name = changed.length === 1 ? changed[0] : "version" in fields ? fixed : "unused";
    if (runs.at(-1)?.name !== name) runs.push({ name, digits: "" });
    runs[runs.length - 1].digits += bytes[byte] & bit ? "1" : "0";
  }
  return runs;
}

/**
 * @param {Run[]} runs
 * @param {(name: string) => string} colourOf
 */
function bitsView(runs, colourOf) {
  const view = element(
    "div.bits",
    ...runs.map(({ name, digits }) =>
      element(`div.run.${colourOf(name)}`, element("span", name), element("code", digits)),
    ),
  );
  // A screen reader gets the layout, not 128 digits.
  view.setAttribute("role", "img");
  view.ariaLabel = `Bits: ${runs.map(({ name, digits }) => `${digits.length} ${name}`).join(", ")}`;
  return view;
}

/**
 * @param {Id["fields"]} fields
 * @param {Run[]} runs
 * @param {(name: string) => string} colourOf
 */
function tableView(fields, runs, colourOf) {
  const head = ["Field", "Bits", "Value"].map((title) => element("th", title));
  const rows = Object.entries(fields).map(([name, value]) => {
    const bits = runs.reduce((sum, run) => sum + (run.name === name ? run.digits.length : 0), 0);
    return element(
      "tr",
      element("td", element(`span.swatch.${colourOf(name)}`), name),
      element("td", String(bits || "–")),
      element("td", element("code", String(value))),
    );
  });
  return element(
    "table.fields",
    element("thead", element("tr", ...head)),
    element("tbody", ...rows),
  );
}

/**
 * @param {Id} id
 * @param {string} spec
 * @returns {{ bits: HTMLElement | false, table: HTMLElement | false }} false if the format has none
 */
export function fieldViews(id, spec) {
  const names = Object.keys(id.fields);
  const [runs, colourOf] = [runsOf(id, spec), palette(names)];
  return {
    bits: runs.length > 0 && bitsView(runs, colourOf),
    table: names.length > 0 && tableView(id.fields, runs, colourOf),
  };
}
