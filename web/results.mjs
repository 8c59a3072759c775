// Findings as cards or as the rows of a table.

import { schemeOf } from "./core.mjs";
import { byId, counted, disclosure, element, excerpt, setChildren } from "./dom.mjs";
import { lineRanges } from "./findings.mjs";
import { doubtBadge, readingView } from "./reading.mjs";

/** @import { Finding } from "./findings.mjs" */
/** @typedef {{ view: HTMLElement, count: HTMLElement, lines: HTMLElement }} Item */

const RANGES_MAX = 8;

/** What is on the page, by what it shows. A key press keeps all that it does not change. */
let shown = /** @type {Map<string, Item>} */ (new Map());

/**
 * @param {Finding} finding
 * @param {boolean} isOpen
 */
function readingsView({ text, kind, readings }, isOpen) {
  const [first, ...others] = readings;
  const isGuess = kind === "possible";
  const otherViews = () => others.map((reading) => readingView(reading, { pasted: text }));
  const list = element("ol.readings", readingView(first, { pasted: text, isOpen, isGuess }));
  if (isOpen && isGuess) {
    list.append(...otherViews());
  } else if (others.length > 0) {
    const summary = element("summary.quiet", counted(others.length, "other reading"));
    const rest = disclosure(summary, () => element("ol.readings", ...otherViews()));
    list.append(element("li.others", rest));
  }
  return list;
}

/**
 * @param {Finding} finding
 * @param {boolean} isOpen
 * @returns {Item}
 */
function card(finding, isOpen) {
  const [count, lines] = [element("span"), element("span")];
  const view = element(
    "li.card",
    element(
      "div.heading",
      element("h2", element("code", excerpt(finding.text))),
      element("p.quiet.place", count, lines),
    ),
    finding.problem ? element("p.problem", finding.problem) : readingsView(finding, isOpen),
  );
  return { view, count, lines };
}

/**
 * @param {Finding} finding
 * @returns {Item}
 */
function row({ text, kind, readings, problem }) {
  const [count, lines] = [element("td.count"), element("td.lines")];
  const view = element("tr", element("td", element("code", excerpt(text))));
  if (problem) {
    const cell = element("td.problem", problem);
    cell.setAttribute("colspan", "2");
    view.append(cell);
  } else {
    const [reading] = readings;
    const { id, scheme, remark } = reading;
    const { time } = id;
    view.append(
      element(
        "td",
        (scheme ?? schemeOf(id)).spec,
        " ",
        doubtBadge(reading, kind === "possible"),
        !!remark && element("p.quiet", remark),
      ),
      element("td", time ? element("time", time.toISOString()) : element("span.quiet", "no time")),
    );
  }
  view.append(count, lines);
  return { view, count, lines };
}

/**
 * @param {HTMLElement} node
 * @param {string} text
 */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * @param {Item} item
 * @param {Finding} finding
 * @param {boolean} isRow
 */
function showPlace(item, { count, lines }, isRow) {
  const ranges = lineRanges(lines);
  const list = ranges.slice(0, RANGES_MAX).join(", ") + (ranges.length > RANGES_MAX ? ", …" : "");
  const times = count > 1 ? `${counted(count, "time")}, on ` : "";
  setText(item.count, isRow ? String(count) : times);
  setText(item.lines, isRow ? list : `${lines.length > 1 ? "lines" : "line"} ${list}`);
}

/**
 * @param {Finding[]} findings
 * @param {{ spec: string, asTable: boolean }} options
 */
export function showResults(findings, { spec, asTable }) {
  const isOpen = findings.filter(({ problem }) => !problem).length === 1;
  /** @type {Map<string, Item>} */
  const items = new Map();
  for (const finding of findings) {
    const key = [asTable, isOpen, spec, finding.kind, finding.key, finding.text].join("\n");
    const item = shown.get(key) ?? (asTable ? row(finding) : card(finding, isOpen));
    showPlace(item, finding, asTable);
    items.set(key, item);
  }
  shown = items;
  const views = Array.from(items.values(), ({ view }) => view);
  setChildren(byId("inspected"), asTable ? [] : views);
  setChildren(byId("rows"), asTable ? views : []);
  byId("table").hidden = !asTable || views.length === 0;
}
