// The tool that turns two dates into the bounds of their ids, as `sortid range` does.

import { attempt, parseTime, typedScheme } from "./core.mjs";
import { button, byId, copyableList, element, inputById, report } from "./dom.mjs";
import { OWN_ZONE, inZone } from "./zones.mjs";

/** @import { Id } from "sortid" */

const HOUR_MS = 3_600_000;
const BIGINT_MAX = 2n ** 63n - 1n;
const PERIODS = { "Last hour": 1, "Last 24 hours": 24, "Last 7 days": 168, "Last 30 days": 720 };

/**
 * @param {Id} id whose 64 successors show every character of the format
 * @param {string} spec
 */
function mixesCases(id, spec) {
  const prefix = / prefix=(\w+)/.exec(spec)?.[1] ?? "";
  let text = "";
  for (let i = 0; i < 64; i++) {
    id = attempt(() => id.next()) ?? id;
    text += String(id).slice(prefix.length);
  }
  return /[a-z]/.test(text) && /[A-Z]/.test(text);
}

/**
 * The ways in which a comparison with these bounds could select the wrong rows.
 * @param {Id} from
 * @param {Id} to
 * @param {string} spec
 */
function* warnings(from, to, spec) {
  const [low, high] = [from.value, to.value];
  if (from.equals(to)) yield "The range is empty: both times lie in one tick.";
  if (typeof low === "string" && mixesCases(from, spec)) {
    yield `In a database, ${from.scheme} text sorts by time only under a binary collation.`;
  }
  if (typeof low === "string" && low.length !== String(high).length) {
    yield "These bounds differ in length, so compare the ids as numbers, not as text.";
  }
  if (typeof high === "bigint" && high > BIGINT_MAX && to.bytes?.length === 8) {
    yield (
      "These ids overflow a signed BIGINT column. Use an unsigned or NUMERIC(20) one, or store " +
      "the ids with form=shifted, which fits and still sorts, and add that to the spec here."
    );
  }
  if (typeof low === "bigint" && typeof high === "bigint" && low >= 0n && high < 0n) {
    yield "Signed ids turn negative in this period, so join the two comparisons with OR.";
  }
}

function findBounds() {
  byId("bounded").replaceChildren();
  const ids = typedScheme("bounds-spec");
  const texts = ["from", "to"].map((id) => inputById(id).value.trim());
  if (texts.includes("")) return "Give two dates, or pick a period.";
  const zone = inputById("zone").value.trim() || "UTC";
  const times = texts.map((text) => parseTime(text, zone));
  if (times[0] > times[1]) throw new Error("“From” is after “To”.");

  const [from, to] = times.map((time) => ids.parse(ids.minForTime(time)));
  const list = copyableList([
    ["id ≥", String(from)],
    ["id <", String(to)],
  ]);
  const notes = Array.from(warnings(from, to, ids.spec), (text) => element("p.warning", text));
  const [start, end] = [from, to].map(({ time }, at) => time ?? times[at]);
  const period = (/** @type {(time: Date) => string} */ write) =>
    `from ${write(start)} up to, but not including, ${write(end)}.`;
  const local = /^utc$/i.test(zone) ? "" : `\nIn ${zone}: ${period((time) => inZone(time, zone))}`;
  byId("bounded").append(element("div.card", list, ...notes));
  return `Ids made ${period((time) => time.toISOString())}${local}`;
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
  byId("zones").append(
    ...["UTC", ...Intl.supportedValuesOf("timeZone")].map((zone) => new Option(zone)),
  );
  if (OWN_ZONE !== "UTC") {
    const useOwnZone = () => {
      inputById("zone").value = OWN_ZONE;
      update();
    };
    byId("zone-row").append(button(`Use ${OWN_ZONE}`, useOwnZone));
  }
  for (const [label, hours] of Object.entries(PERIODS)) {
    byId("periods").append(button(label, () => pickPeriod(hours)));
  }
  update();
}
