import { customerIds, newOrderId, pool, refuse, toOrder, toUuid } from "../../lib/shop.js";

export async function POST(request) {
  const { customer_id, total } = (await request.json().catch(() => null)) ?? {};
  if (!customerIds.isValid(customer_id)) return refuse(422, "customer_id must be a customer's id");
  if (!Number.isInteger(total) || Math.abs(total) >= 2 ** 31) {
    return refuse(422, "total must be a 32-bit integer");
  }

  const { rows } = await pool.query(
    `INSERT INTO orders (id, customer_id, total)
     SELECT $1, id, $3 FROM customers WHERE id = $2 RETURNING *`,
    [await newOrderId(), toUuid(customer_id), total],
  );
  if (rows.length === 0) return refuse(422, "there is no such customer");
  return Response.json(toOrder(rows[0]), { status: 201 });
}

export async function GET(request) {
  const customerId = request.nextUrl.searchParams.get("customer_id");
  if (!customerIds.isValid(customerId)) return refuse(422, "customer_id must be a customer's id");

  const { rows } = await pool.query("SELECT * FROM orders WHERE customer_id = $1 ORDER BY id", [
    toUuid(customerId),
  ]);
  return Response.json(rows.map(toOrder));
}
