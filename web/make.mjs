// The tool that makes ids from a spec.

import { NOW, TRAIT, attempt, backend, open, spell } from "./core.mjs";
import { button, byId, copyButton, counted, inputById, report } from "./dom.mjs";
import { inspectText } from "./inspect.mjs";
import { showTab } from "./tabs.mjs";

/** @import { Scheme } from "./core.mjs" */

const COUNT_MAX = 10_000;
const PATIENCE_MS = 2000;
const ROWS_MAX = 12;

let madeWith = "";

/** @param {Scheme | undefined} scheme */
const isNamed = (scheme) => !!scheme && (scheme.traits & TRAIT.named) !== 0;

/** @param {Scheme} scheme */
function makeMany({ handle }) {
  const [countText, atText] = ["count", "at"].map((id) => inputById(id).value.trim());
  const count = Number(countText);
  if (!/^\d+$/.test(countText) || count < 1 || count > COUNT_MAX) {
    throw new Error(`This page makes from 1 to ${counted(COUNT_MAX, "id")} at a time.`);
  }
  const at = atText ? backend.parseTime(atText) : NOW;
  const deadline = performance.now() + PATIENCE_MS;
  /** @type {(string | bigint)[]} */
  const ids = [];
  while (ids.length < count) {
    if (backend.append(handle, at, count - ids.length, ids)) continue;
    // A spec with long ticks and few ids in each would freeze the page.
    if (performance.now() > deadline) {
      throw new Error("This spec has too few ids in a tick to make that many now. Ask for fewer.");
    }
    backend.wait(handle, at);
  }
  return ids;
}

function make() {
  byId("made-card").hidden = true;
  const scheme = open(inputById("make-spec").value.trim());
  const name = new TextEncoder().encode(inputById("name").value);
  const ids = isNamed(scheme)
    ? [spell(scheme, backend.named(scheme.handle, name))]
    : makeMany(scheme);
  madeWith = scheme.spec;
  inputById("made").value = ids.join("\n");
  byId("made").setAttribute("rows", String(Math.min(ids.length, ROWS_MAX)));
  byId("made-card").hidden = false;
  const warning = / state=none\b/.test(scheme.spec)
    ? " This spec is for one process or tab: any other that uses it can make the same ids."
    : "";
  return `${counted(ids.length, "id")} of ${scheme.spec}.${warning}`;
}

function showFieldsForSpec() {
  const takesName = isNamed(attempt(() => open(inputById("make-spec").value.trim())));
  byId("name-field").hidden = !takesName;
  byId("count-field").hidden = byId("at-field").hidden = takesName;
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
