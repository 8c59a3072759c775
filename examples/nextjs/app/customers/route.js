import { customerIds, pool, refuse, toUuid } from "../../lib/shop.js";

export async function POST(request) {
  const { name } = (await request.json().catch(() => null)) ?? {};
  if (typeof name !== "string") return refuse(422, "name must be a string");

  const id = customerIds();
  await pool.query("INSERT INTO customers (id, name) VALUES ($1, $2)", [toUuid(id), name]);
  return Response.json({ id, name }, { status: 201 });
}
