// The tool that turns two dates into the bounds of their ids, as `sortid range` does.

import { scheme } from "sortid";
import { attempt, parseTime } from "./core.mjs";
import { button, byId, copyableList, element, inputById, report } from "./dom.mjs";

/** @import { Id } from "sortid" */

const HOUR_MS = 3_600_000;
const PERIODS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 168, "Last 30 days": 720 };

/** @param {Id} id whose 64 successors show every character of the format */
function mixesCases(id) {
  let text = "";
  for (let i = 0; i < 64; i++) text += id = attempt(() => id.next()) ?? id;
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

/**
 * The ways in which a comparison with these bounds could select the wrong rows.
 * @param {Id} from
 * @param {Id} to
 */
function* warnings(from, to) {
  const [low, high] = [from.value, to.value];
  if (from.equals(to)) yield "The range is empty: both times lie in one tick.";
  if (typeof low === "string" && mixesCases(from)) {
    yield `In a database, ${from.scheme} text sorts by time only under a binary collation.`;
  }
  if (typeof low === "string" && low.length !== String(high).length) {
    yield "These bounds differ in length, so compare the ids as numbers, not as text.";
  }
  if (typeof low === "bigint" && typeof high === "bigint" && low >= 0n && high < 0n) {
    yield "Signed ids turn negative in this period, so join the two comparisons with OR.";
  }
}

function findBounds() {
  byId("bounded").replaceChildren();
  const ids = scheme(inputById("bounds-spec").value.trim());
  const texts = ["from", "to"].map((id) => inputById(id).value.trim());
  if (texts.includes("")) return "Give two dates, or pick a period.";
  const times = texts.map(parseTime);
  if (times[0] > times[1]) throw new Error("“From” is after “To”.");

  const [from, to] = times.map((time) => ids.parse(ids.minForTime(time)));
  const list = copyableList([
    ["id ≥", String(from)],
    ["id <", String(to)],
  ]);
  const notes = Array.from(warnings(from, to), (text) => element("p.warning", text));
  byId("bounded").append(element("div.card", list, ...notes));
  const [start, end] = [from, to].map(({ time }) => time?.toISOString());
  return `Ids made from ${start} up to, but not including, ${end}.`;
}

const update = () => report("bounds-status", findBounds);

/** @param {number} hours */
function pickPeriod(hours) {
  const now = Date.now();
  /** @param {number} ms */
  const toSecond = (ms) => new Date(ms).toISOString().replace(/\.\d+/, "");
  inputById("from").value = toSecond(now - hours * HOUR_MS);
  inputById("to").value = toSecond(now);
  update();
}

export function startBounds() {
  byId("bounds-form").addEventListener("input", update);
  for (const [label, hours] of Object.entries(PERIODS)) {
    byId("periods").append(button(label, () => pickPeriod(hours)));
  }
  update();
}
