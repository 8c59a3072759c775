import { serve } from "@hono/node-server";
import { sValidator } from "@hono/standard-validator";
import { Hono } from "hono";
import { lease } from "sortid/lease";
import { DataSource } from "typeorm";
import { z } from "zod";
import { Customer, Order } from "./entities.js";
import { customerIds, orderIds, zodId } from "./ids.js";

const env = z.object({ DATABASE_URL: z.string(), PORT: z.coerce.number() }).parse(process.env);
const db = new DataSource({ type: "postgres", url: env.DATABASE_URL, entities: [Customer, Order] });
await db.initialize();
const held = await lease(orderIds.spec, env.DATABASE_URL);
const [customers, orders] = [db.getRepository(Customer), db.getRepository(Order)];

const NewCustomer = z.object({ name: z.string().min(1) });
const OfCustomer = z.object({ customer_id: zodId(customerIds) });
const NewOrder = OfCustomer.extend({ total: z.int32() });

const app = new Hono();

app.post("/customers", sValidator("json", NewCustomer), async (c) => {
  const customer = { id: customerIds(), ...c.req.valid("json") };
  await customers.insert(customer);
  return c.json(customer, 201);
});

app.post("/orders", sValidator("json", NewOrder), async (c) => {
  const fields = c.req.valid("json");
  if (!(await customers.existsBy({ id: fields.customer_id }))) {
    return c.json({ error: "no such customer" }, 400);
  }
  await held.ready();
  const order = { id: orderIds(), ...fields };
  await orders.insert(order);
  return c.json(order, 201);
});

app.get("/orders", sValidator("query", OfCustomer), async (c) =>
  c.json(await orders.find({ where: c.req.valid("query"), order: { id: "ASC" } })),
);

app.get("/orders/:id", async (c) => {
  const id = c.req.param("id");
  const order = orderIds.isValid(id) && (await orders.findOneBy({ id }));
  return order ? c.json(order) : c.notFound();
});

const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: env.PORT });
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => server.close(() => Promise.all([held.close(), db.destroy()])));
}
