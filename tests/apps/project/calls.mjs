// What a server does with the package. The tests bundle this, or give it to a test runner.

import * as sortid from "sortid";
import druuid from "sortid/druuid";
import { lease } from "sortid/lease";
import * as testing from "sortid/testing";
import { checksFor, failuresOf } from "./vector-checks.mjs";

const LEASED = "snowflake datacenter=lease worker=lease epoch=2020-01-01";

function outcomeOf(action) {
  try {
    return typeof action();
  } catch (error) {
    return error instanceof sortid.SortidError ? `${error.code}: ${error.message}` : String(error);
  }
}

export { LEASED, lease, outcomeOf, sortid };

export async function makeCalls(vectors) {
  const checks = checksFor(sortid, testing, vectors);
  const held = await lease(LEASED, process.env.DATABASE_URL);
  const leasedIdsIncrease = held.scheme() < sortid.scheme(LEASED)();
  await held.close();
  const undo = testing.useClock(() => new Date(5000));
  const steeredMs = sortid.ulid.unixMs(sortid.ulid());
  undo();
  return {
    rows: checks.length,
    failures: failuresOf(checks),
    uuid7: sortid.uuid7(),
    dropIn: druuid.time("11142943683383068069").toISOString(),
    outsideAscii: sortid.scheme("ticket", { name: "größe" }).spec,
    leasedIdsIncrease,
    steeredMs,
    withStateFile: outcomeOf(sortid.scheme("snowflake worker=2")),
  };
}
