// Checked by tsc, never run.

import type { StandardSchemaV1 } from "@standard-schema/spec";
import type { Id, Options, Scheme, Value, ValueOf } from "sortid";
import { druuid, scheme, typeid, ulid } from "sortid";
import * as testing from "sortid/testing";
import { is } from "./is.mjs";

type OrderId = `order_${string}`;
declare function ship(id: OrderId): void;
declare const text: string;
declare const something: unknown;
declare const anything: any;
declare const maybe: string | undefined;
declare const options: Options;
const now = new Date();
const orders = scheme("typeid prefix=order");
const users = scheme("typeid", { prefix: "user" });

is<OrderId>()(orders());
is<`user_${string}`>()(users());
is<OrderId[]>()([...orders.many(1), orders.at(now), orders.minForTime(now)]);
is<OrderId>()(orders.parse(text).value);
is<OrderId>()(ulid.parse(text).to(orders));
is<OrderId>()(ulid.parse(text).to("typeid prefix=order"));
is<OrderId>()(scheme('typeid form=text prefix="order" accept=any')());
is<OrderId>()(scheme("typeid prefix=order", { form: "text", prefix: undefined })());
is<OrderId>()(testing.scheme("typeid prefix=order", now)());
is<OrderId>()(anything as ValueOf<"typeid prefix=order">);
is<string>()(typeid());
is<string>()(scheme("typeid prefix=order form=uuid")());
is<string>()(scheme("typeid prefix=order\tform=uuid")());
is<string>()(scheme("typeid", { prefix: "order", form: "uuid" })());
is<Uint8Array>()(scheme("typeid prefix=order", { form: "bytes" })());
is<string>()(scheme("typeid", { prefix: "" })());
is<string>()(scheme("typeid", { prefix: text })());
is<string>()(scheme(`typeid prefix=${text}`)());
is<Value>()(scheme("typeid", options)());
// @ts-expect-error: a user's id is not an order's
ship(users());

// isValid narrows to what the scheme reads.
if (orders.isValid(text)) ship(text);
if (orders.isValid(maybe)) ship(maybe);
if (orders.isValid(something) && typeof something === "string") ship(something);
if (druuid.isValid(something)) druuid.time(something);
[text, null].filter(orders.isValid).forEach(ship);
// @ts-expect-error: it may be an Id
if (orders.isValid(something)) ship(something);
// @ts-expect-error: it may be decimal text
if (druuid.isValid(something)) something satisfies bigint;
// @ts-expect-error: it may be a UUID
if (scheme("typeid prefix=order accept=any").isValid(text)) ship(text);
// @ts-expect-error: and so here
if (scheme("typeid prefix=order", { accept: "any" }).isValid(text)) ship(text);

orders satisfies StandardSchemaV1<string, OrderId>;
is<bigint>()(anything as StandardSchemaV1.InferOutput<typeof druuid>);
is<OrderId>()(anything as StandardSchemaV1.InferOutput<typeof orders>);

testing.useClock(now)();
testing.useClock(() => now, 1n);
// @ts-expect-error: a time is a Date
testing.useClock(Date.now);

// Programs that know nothing of prefixes or narrowing.
export const plain: Scheme<string>[] = [orders, users, ulid];
export const all: Scheme[] = [orders, druuid];
export const parsed: Id<string>[] = [orders.parse(text), users.parse(users())];
export const byPrefix = <P extends string>(prefix: P): Scheme<string> =>
  scheme("typeid", { prefix });
export const newId = <P extends string>(prefix: P): string => scheme("typeid", { prefix })();
export const first = <V extends Value>(ids: Scheme<V>): V => ids();
export const check: (id: unknown) => boolean = orders.isValid;
is<OrderId>()(first(orders));
orders.time(users());
orders.unixMsMany([text]);
if (!ulid.isValid(text)) text.trim();
if (!ulid.isValid(maybe)) maybe?.trim();
if (ulid.isValid(anything)) anything.trim();
if (druuid.isValid(text)) text.trim();
if (typeid.isValid(text) && !ulid.isValid(text)) text.trim();
[text].filter(ulid.isValid).push("more");
const [order, word, id] = [orders(), druuid(), ulid.parse(text)];
if (!orders.isValid(order)) order.trim();
if (!druuid.isValid(word)) word.toString(36);
if (!ulid.isValid(id)) id.next();
if (ulid.isValid(id)) id.value.trim();

// A mock of isValid returns a plain boolean, and fits wherever a scheme is wanted.
export const stub: Pick<Scheme, "isValid"> = { isValid: (id) => typeof id === "string" };
export const partial: Partial<Scheme<string>> = { isValid: () => false };
export const fake: Scheme<string> = Object.assign(() => "id", { ...ulid, isValid: () => true });
export interface Wrapped extends Scheme<string> {
  isValid(id: unknown): boolean;
}
ulid.isValid = () => true;
orders.isValid = () => true;
const draw = (ids = ulid) => ids();
[fake, orders, ...plain].forEach((ids) => draw(ids));
draw(fake);
draw(orders);
