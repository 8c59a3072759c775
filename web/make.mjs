// The tool that makes ids from a spec.

import { SortidError, scheme } from "sortid";
import { attempt, parseTime, typedScheme } from "./core.mjs";
import { button, byId, copyButton, counted, download, inputById, report } from "./dom.mjs";
import { inspectText } from "./inspect.mjs";
import { within } from "./patience.mjs";
import { showTab } from "./tabs.mjs";

/** @import { Scheme, Value } from "sortid" */

const COUNT_MAX = 10_000;
const PATIENCE_MS = 2000;
const ROWS_MAX = 12;

let madeWith = "";

/** @param {Scheme} ids */
function isNamed(ids) {
  try {
    return Boolean(ids("a name"));
  } catch (error) {
    // It may only lack its namespace.
    return error instanceof SortidError && error.code !== "unsupported";
  }
}

/**
 * The settings that a refusal asks for, where a page has no better choice than any.
 * @param {SortidError} refusal
 * @param {string} spec
 * @param {Date | undefined} at
 */
function missingSettings({ code, message }, spec, at) {
  if (code === "state") return / state=|=lease\b/.test(spec) ? [] : ["state=none"];
  if (at && message.includes("set backfill=yes")) return ["backfill=yes"];
  // One worker number may not serve both live ids and ids for a given time.
  return Array.from(message.matchAll(/(\w+)=N\b/g), ([, field]) => `${field}=${at ? 0 : 1}`);
}

/**
 * @param {Scheme} ids
 * @param {number} count
 * @param {Date | undefined} at
 * @returns {{ ids: Scheme, values: Value[] }} with the scheme that made them
 */
function makeCompleted(ids, count, at) {
  try {
    return { ids, values: ids.many(count, at) };
  } catch (error) {
    const missing = error instanceof SortidError ? missingSettings(error, ids.spec, at) : [];
    const completed = attempt(() => scheme([ids.spec, ...missing].join(" ")));
    if (!completed || completed.spec === ids.spec) throw error;
    return makeCompleted(completed, count, at);
  }
}

/** @param {Scheme} asked */
function makeMany(asked) {
  const [countText, atText] = ["count", "at"].map((id) => inputById(id).value.trim());
  const digits = countText.replace(/(?<=\d)[,.'_\s](?=\d{3}$)/, "");
  const count = Number(digits);
  if (!/^\d+$/.test(digits) || count < 1 || count > COUNT_MAX) {
    throw new Error(`This page makes from 1 to ${counted(COUNT_MAX, "id")} at a time.`);
  }
  const at = atText ? parseTime(atText) : undefined;
  // A spec with long ticks and few ids in each would freeze the page.
  const complaint = "This spec has too few ids in a tick to make that many now. Ask for fewer.";
  const { ids, values } = within(PATIENCE_MS, complaint, () => makeCompleted(asked, count, at));
  const made = values.map((value) => ids.parse(value));
  // Ids for a given time come in random order.
  return { ids, made: at ? made.sort((a, b) => a.compare(b)) : made };
}

function make() {
  byId("made-card").hidden = true;
  const asked = typedScheme("make-spec");
  const { ids, made } = isNamed(asked)
    ? { ids: asked, made: [asked.parse(asked(inputById("name").value))] }
    : makeMany(asked);
  madeWith = ids.spec;
  inputById("made").value = made.join("\n");
  byId("made").setAttribute("rows", String(Math.min(made.length, ROWS_MAX)));
  byId("made-warning").hidden = !/ state=none\b/.test(ids.spec);
  byId("made-card").hidden = false;
  return `${counted(made.length, "id")} of ${ids.spec}.`;
}

function showFieldsForSpec() {
  const takesName = attempt(() => isNamed(typedScheme("make-spec")));
  byId("name-field").hidden = !takesName;
  byId("count-field").hidden = byId("at-field").hidden = !!takesName;
}

export function startMake() {
  byId("make-spec").addEventListener("input", showFieldsForSpec);
  byId("make-form").addEventListener("submit", () => report("make-status", make));
  byId("made-actions").append(
    copyButton("the new ids", () => inputById("made").value),
    button("Download", () => download("ids.txt", `${inputById("made").value}\n`)),
    button("Inspect them", () => {
      inspectText(inputById("made").value, madeWith);
      showTab("inspect");
    }),
  );
}
