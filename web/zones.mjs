// Wall clocks in named time zones, from the browser's own zone rules.

const DAY_MS = 86_400_000;

export const OWN_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

/**
 * @param {number} ms
 * @param {string} timeZone
 * @returns {string} such as "+02:00"
 */
function offsetText(ms, timeZone) {
  let format;
  try {
    format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  } catch {
    throw new Error(`“${timeZone}” is not a time zone. Write it as Europe/Berlin or UTC.`);
  }
  return format.format(ms).split("GMT")[1] || "+00:00";
}

/**
 * @param {number} ms
 * @param {string} zone
 */
function offsetMs(ms, zone) {
  const text = offsetText(ms, zone);
  const [hours, minutes, seconds = 0] = text.slice(1).split(":").map(Number);
  return (text[0] === "+" ? 1000 : -1000) * (3600 * hours + 60 * minutes + seconds);
}

/**
 * When a zone's clocks show what UTC's show at `wall`. If they show it twice, this is the first
 * time. If they skip it, it is read with the offset from before the change.
 * @param {Date} wall
 * @param {string} zone
 */
export function fromWallClock(wall, zone) {
  const ms = wall.getTime();
  const offsets = [ms - DAY_MS, ms + DAY_MS].map((near) => offsetMs(near, zone));
  const offset = offsets.find((each) => offsetMs(ms - each, zone) === each) ?? offsets[0];
  return new Date(ms - offset);
}

/**
 * @param {Date} time
 * @param {string} zone
 * @returns {string} ISO 8601, with the zone's offset
 */
export function inZone(time, zone) {
  const ms = time.getTime();
  const wall = new Date(ms + offsetMs(ms, zone));
  return wall.toISOString().replace("Z", offsetText(ms, zone));
}
