// Findings as a CSV file that a spreadsheet neither rounds nor runs.

import { schemeOf } from "./core.mjs";
import { lineRanges } from "./findings.mjs";

/** @import { Finding } from "./findings.mjs" */

const COLUMNS = ["id", "scheme", "time", "match", "count", "lines", "note"];
const SMALL_INTEGER = /^[1-9]\d{0,8}$/;
// It starts as a formula may, or could be taken for a number or a date.
const AT_RISK = /^[^a-z\d]|^\d[^a-df-z]*$/i;

/** @param {string} text */
function cell(text) {
  const kept = AT_RISK.test(text) && !SMALL_INTEGER.test(text) ? `'${text}` : text;
  return `"${kept.replaceAll('"', '""')}"`;
}

/** @param {Finding} finding */
function row({ text, kind, readings, problem, count, lines }) {
  const reading = readings.at(0);
  return [
    text,
    reading ? (reading.scheme ?? schemeOf(reading.id)).spec : "",
    reading?.id.time?.toISOString() ?? "",
    kind,
    String(count),
    lineRanges(lines).join(" "),
    problem ?? reading?.remark ?? "",
  ];
}

/** @param {Finding[]} findings */
export const toCsv = (findings) =>
  [COLUMNS, ...findings.map(row)].map((cells) => `${cells.map(cell).join(",")}\r\n`).join("");
