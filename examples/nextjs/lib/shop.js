import pg from "pg";
import { scheme, uuid } from "sortid";
import { lease } from "sortid/lease";

export const customerIds = scheme("typeid prefix=customer");
// As text, since JSON's numbers would lose digits.
export const orderIds = scheme("snowflake datacenter=lease worker=lease form=text");

// Next.js may load this file once for each route, and again after each edit.
const shared = (globalThis.shop ??= {});

export const pool = (shared.pool ??= new pg.Pool({ connectionString: process.env.DATABASE_URL }));

/** The first order takes the lease, so `next build` needs no database. */
export async function newOrderId() {
  shared.lease ??= lease(orderIds.spec, pool).catch((error) => {
    shared.lease = undefined;
    throw error;
  });
  await (await shared.lease).ready();
  return orderIds();
}

export const toUuid = (customerId) => customerIds.parse(customerId).to("uuid");

export function toOrder(row) {
  return { ...row, customer_id: uuid.parse(row.customer_id).to(customerIds) };
}

export const refuse = (status, error) => Response.json({ error }, { status });
