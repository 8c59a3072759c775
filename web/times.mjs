// Times as people read them.

const LOCAL = new Intl.DateTimeFormat("en-GB", { dateStyle: "full", timeStyle: "long" });
const RELATIVE = new Intl.RelativeTimeFormat("en");
/** @type {[Intl.RelativeTimeFormatUnit, number][]} */
const SECONDS_IN = [
  ["year", 31556952],
  ["month", 2629746],
  ["day", 86400],
  ["hour", 3600],
  ["minute", 60],
  ["second", 1],
];

/** @param {Date} time */
export const inLocalZone = (time) => LOCAL.format(time);

/** @param {Date} time before 1990, or after tomorrow */
export const isFarFetched = (time) =>
  time.getUTCFullYear() < 1990 || time.getTime() > Date.now() + 86_400_000;

/** @param {Date} time */
export function fromNow(time) {
  const seconds = (time.getTime() - Date.now()) / 1000;
  const found = SECONDS_IN.find(([, size]) => Math.abs(seconds) >= size);
  return found ? RELATIVE.format(Math.trunc(seconds / found[1]), found[0]) : "just now";
}
