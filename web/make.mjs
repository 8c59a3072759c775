// The tool that makes ids from a spec.

import { SortidError, scheme } from "sortid";
import { attempt, parseTime } from "./core.mjs";
import { button, byId, copyButton, counted, inputById, report } from "./dom.mjs";
import { inspectText } from "./inspect.mjs";
import { within } from "./patience.mjs";
import { showTab } from "./tabs.mjs";

/** @import { Scheme } from "sortid" */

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

/** @param {Scheme} ids */
function makeMany(ids) {
  const [countText, atText] = ["count", "at"].map((id) => inputById(id).value.trim());
  const count = Number(countText);
  if (!/^\d+$/.test(countText) || count < 1 || count > COUNT_MAX) {
    throw new Error(`This page makes from 1 to ${counted(COUNT_MAX, "id")} at a time.`);
  }
  const at = atText ? parseTime(atText) : undefined;
  // A spec with long ticks and few ids in each would freeze the page.
  const complaint = "This spec has too few ids in a tick to make that many now. Ask for fewer.";
  return within(PATIENCE_MS, complaint, () => ids.many(count, at));
}

function make() {
  byId("made-card").hidden = true;
  const ids = scheme(inputById("make-spec").value.trim());
  const made = isNamed(ids) ? [ids(inputById("name").value)] : makeMany(ids);
  madeWith = ids.spec;
  inputById("made").value = made.map((value) => ids.parse(value)).join("\n");
  byId("made").setAttribute("rows", String(Math.min(made.length, ROWS_MAX)));
  byId("made-card").hidden = false;
  const warning = / state=none\b/.test(ids.spec)
    ? " This spec is for one process or tab: any other that uses it can make the same ids."
    : "";
  return `${counted(made.length, "id")} of ${ids.spec}.${warning}`;
}

function showFieldsForSpec() {
  const takesName = attempt(() => isNamed(scheme(inputById("make-spec").value.trim())));
  byId("name-field").hidden = !takesName;
  byId("count-field").hidden = byId("at-field").hidden = !!takesName;
}

export function startMake() {
  byId("make-spec").addEventListener("input", showFieldsForSpec);
  byId("make-form").addEventListener("submit", () => report("make-status", make));
  byId("made-actions").append(
    copyButton("the new ids", () => inputById("made").value),
    button("Inspect them", () => {
      inspectText(inputById("made").value, madeWith);
      showTab("inspect");
    }),
  );
}
