// What an application does with the package, on every runtime.

import * as sortid from "sortid";
import druuid from "sortid/druuid";
import * as testing from "sortid/testing";
import { checksFor, failuresOf } from "./vector-checks.mjs";

// Made while the module loads, when Cloudflare Workers allow no entropy.
const snowflakes = sortid.scheme("snowflake worker=1 state=none");

function codeOf(action) {
  try {
    return `no error, but ${action()}`;
  } catch (error) {
    return error instanceof sortid.SortidError ? error.code : String(error);
  }
}

const increases = (ids) => ids.every((id, i) => i === 0 || id > ids[i - 1]);

function timeUnder(clock) {
  const undo = testing.useClock(clock);
  const time = sortid.snowflake.unixMs(sortid.scheme("snowflake worker=2")());
  undo();
  return time;
}

export function runChecks(vectors) {
  const checks = checksFor(sortid, testing, vectors);
  const before = Date.now();
  const made = sortid.ulid.unixMs(sortid.ulid());
  return {
    isOnTime: before <= made && made <= Date.now(),
    rows: checks.length,
    failures: failuresOf(checks),
    ulidsIncrease: increases(Array.from({ length: 10_000 }, () => sortid.ulid())),
    snowflakesIncrease: increases(snowflakes.many(4000)),
    tidsIncrease: increases(Array.from({ length: 500 }, () => sortid.tid())),
    distinctUuids: new Set(sortid.uuid4.many(10_000)).size,
    withStateFile: codeOf(sortid.scheme("snowflake worker=2")),
    steered: [new Date(1.6e12), () => new Date(1.7e12)].map(timeUnder),
    dropIn: druuid.time("11142943683383068069").toISOString(),
    exports: Object.keys(sortid).sort(),
  };
}
