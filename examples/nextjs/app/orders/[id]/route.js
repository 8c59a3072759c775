import { orderIds, pool, refuse, toOrder } from "../../../lib/shop.js";

export async function GET(request, { params }) {
  const { id } = await params;
  if (!orderIds.isValid(id)) return refuse(404, "there is no such order");

  const { rows } = await pool.query("SELECT * FROM orders WHERE id = $1", [id]);
  return rows.length ? Response.json(toOrder(rows[0])) : refuse(404, "there is no such order");
}
