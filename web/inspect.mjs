// The tool that says what pasted ids are.

import { SortidError } from "sortid";
import { typedScheme } from "./core.mjs";
import { toCsv } from "./csv.mjs";
import { button, byId, counted, download, inputById, report } from "./dom.mjs";
import { findingsIn } from "./findings.mjs";
import { showResults } from "./results.mjs";

/** @import { Scheme } from "sortid" */
/** @import { Finding } from "./findings.mjs" */

const TEXT_MAX = 1_000_000;
const SHOWN_MAX = 1000;
const CARDS_MAX = 20;

const EXAMPLES = {
  ULID: "01ARZ3NDEKTSV4RRFFQ69G5FAV",
  UUID: "017f22e2-79b0-7cc3-98c4-dc0c0c07398f",
  Snowflake: "1541815603606036480",
  KSUID: "0ujtsYcgvSTl8PAuAdqWYSMnLOv",
  Log: [
    "GET /orders/order_01ARZ3NDEKTSV4RRFFQ69G5FAV 200",
    'loaded ObjectId("507f1f77bcf86cd799439011") for order_01ARZ3NDEKTSV4RRFFQ69G5FAV',
    "shared at https://x.com/i/status/1541815603606036480",
  ].join("\n"),
};

/** @type {Finding[]} */
let findings = [];
/** @type {"cards" | "table" | undefined} */
let chosenView;
/** @type {Set<string> | undefined} The ids for which the page, not the user, filled in a spec. */
let specIsFor;

/**
 * @param {string[]} lines
 * @param {Scheme | undefined} scheme
 */
function whyNone(lines, scheme) {
  if (lines.length === 0) return "";
  if (!scheme) return "No id found. If there is one, name its scheme under “Read as”.";
  const none = `No id of ${scheme.spec} found`;
  const word = lines.map((line) => line.trim()).find((line) => !/\s/.test(line));
  try {
    if (word) scheme.parse(word);
  } catch (error) {
    if (!(error instanceof SortidError)) throw error;
    return `${none}: ${error.message}`;
  }
  return `${none}. Among other words, only an id with a likely time counts.`;
}

/** @param {number} bareLines */
function summary(bareLines) {
  const damaged = findings.filter(({ problem }) => problem).length;
  const sound = counted(findings.length - damaged, "id");
  return [
    damaged > 0
      ? `${sound}, and ${damaged.toLocaleString("en")} that cannot be read.`
      : `${sound}.`,
    findings.length > SHOWN_MAX &&
      `The page shows the first ${SHOWN_MAX.toLocaleString("en")}; the CSV file has all.`,
    bareLines > 0 && `Left out: ${counted(bareLines, "line")} without an id.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** @param {Finding} finding */
const isBareNumber = ({ kind, readings }) =>
  kind === "possible" && typeof readings[0].id.value === "bigint";

function inspect() {
  const text = inputById("pasted").value;
  if (text.length > TEXT_MAX) {
    throw new Error(
      `That is over ${counted(TEXT_MAX, "character")}. For whole files, use sortid annotate.`,
    );
  }
  const scheme = inputById("read-as").value.trim() ? typedScheme("read-as") : undefined;
  const result = findingsIn(text, scheme);
  findings = result.findings;
  const view = chosenView ?? (findings.length > CARDS_MAX ? "table" : "cards");
  const isMany = findings.length > 1;
  showResults(findings.slice(0, SHOWN_MAX), {
    spec: scheme?.spec ?? "",
    asTable: isMany && view === "table",
  });
  for (const name of ["cards", "table"]) {
    byId(`show-${name}`).setAttribute("aria-pressed", String(name === view));
  }
  byId("guessed").hidden = !findings.some(isBareNumber);
  byId("result-actions").hidden = !isMany;
  return findings.length > 0 ? summary(result.bareLines.length) : whyNone(result.bareLines, scheme);
}

function update() {
  const isRead = report("inspect-status", inspect);
  byId("results").hidden = !isRead;
  if (!isRead) byId("result-actions").hidden = true;
}

/**
 * @param {string} text
 * @param {string} spec empty to identify each id; it lasts only until other ids are entered
 */
export function inspectText(text, spec) {
  inputById("pasted").value = text;
  inputById("read-as").value = spec;
  specIsFor = new Set(text.split("\n"));
  update();
}

/** @param {Event} event */
function onInput({ target }) {
  if (target === byId("read-as")) specIsFor = undefined;
  const isForeign = (/** @type {string} */ line) => line.trim() && !specIsFor?.has(line.trim());
  if (specIsFor && inputById("pasted").value.split("\n").some(isForeign)) {
    inputById("read-as").value = "";
    specIsFor = undefined;
  }
  update();
}

function offerOwnLayout() {
  const field = inputById("read-as");
  field.value = byId("own-layout").textContent ?? "";
  specIsFor = new Set(
    inputById("pasted")
      .value.split("\n")
      .map((line) => line.trim()),
  );
  field.focus();
  update();
}

export function startInspect() {
  byId("inspect-form").addEventListener("input", onInput);
  for (const [name, text] of Object.entries(EXAMPLES)) {
    byId("examples").append(button(name, () => inspectText(text, "")));
  }
  for (const name of /** @type {const} */ (["cards", "table"])) {
    byId(`show-${name}`).addEventListener("click", () => {
      chosenView = name;
      update();
    });
  }
  byId("download-csv").addEventListener("click", () => download("ids.csv", toCsv(findings)));
  byId("use-layout").addEventListener("click", offerOwnLayout);
  update();
}
