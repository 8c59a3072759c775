// Checked by tsc, never run. The drivers' types need Node's, which ../usage.mts must do without.

import mysql from "mysql2";
import mysqlPromises from "mysql2/promise";
import pg from "pg";
import { type Lease, lease } from "sortid/lease";

const spec = "snowflake worker=lease";
const url = "postgresql:///shop";

const held: Lease<bigint> = await lease(spec, url, { leaseTime: "30s", schema: "ids" });
held.status.ceiling satisfies Date | null;
await held.ready(500);
(await lease("snowflake worker=lease form=text", new URL(url))).scheme() satisfies string;

await lease(spec, new pg.Pool());
await lease(spec, mysql.createPool(url));
await lease(spec, mysqlPromises.createPool(url));
await lease(spec, () => new pg.Client());
await lease(spec, () => mysql.createConnection(url));
await lease(spec, () => mysqlPromises.createConnection(url));

// @ts-expect-error: one connection is no store
await lease(spec, new pg.Client());
// @ts-expect-error: the option is leaseTime
await lease(spec, url, { lease_time: 30 });
