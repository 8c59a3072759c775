// Checked by tsc, never run.

import { type Id, type Options, type Scheme, type Value } from "sortid";
import { SortidError, druuid, find, findDamaged, identify, scheme, ulid } from "sortid";
import legacy, { gen } from "sortid/druuid";
import * as testing from "sortid/testing";
import { is } from "./is.mjs";

declare const unknownSpec: string;
declare const unknownOptions: Options;
const now = new Date();

// @ts-expect-error: the check itself can fail
is<Value>()(ulid());

is<string>()(ulid());
is<bigint>()(druuid());
is<bigint>()(scheme("snowflake worker=7")());
is<bigint>()(scheme("snowflake", { worker: 7, epoch: now })());
is<string>()(scheme("uuid5 namespace=dns")("example.com"));
is<string>()(scheme("druuid form=base36 epoch=2024-01-01")());
is<string>()(scheme('druuid form="text"')());
is<bigint>()(scheme("ulid order=none form=int")());
is<Uint8Array>()(scheme("ulid", { form: "bytes" })());
is<string>()(scheme("typeid", undefined)());
is<Value>()(scheme(unknownSpec)());
is<Value>()(scheme("ulid", unknownOptions)());
is<bigint>()(scheme(`snowflake worker=${now.getDay()}`)());
is<string>()(scheme(unknownSpec, { form: "text" })());
is<bigint>()(testing.scheme("druuid form=shifted", now, 1)());

is<bigint[]>()(druuid.many(3, now));
is<number[]>()(druuid.unixMsMany([1n, "2", 3]));
is<Float64Array>()(druuid.unixMsMany(new BigUint64Array(1)));
is<bigint>()(druuid.parse("1").next().value);
is<string>()(druuid.parse("1").to("druuid form=base36"));
is<bigint>()(ulid.parse("1").to(druuid));
is<Id[]>()(identify("1"));
is<Id[]>()(find("1").map(({ id }) => id));
is<bigint[]>()(find("1", druuid).map(({ id }) => id.value));
is<bigint[]>()(find("1", "mastodon").map(({ id }) => id.value));
is<string[]>()(findDamaged("1", druuid).map(({ message }) => message));
is<Uint8Array>()(scheme("uuid7 prefix=order form=guid")());
is<string>()(scheme("instagram form=shortcode")());
is<`order_${string}`>()(scheme("ulid prefix=order")());
is<`order_${string}`>()(scheme("uuid7", { prefix: "order", form: "base62" })());
is<string>()(scheme("uuid7 prefix=order form=uuid")());
is<bigint>()(gen());
is<Date>()(legacy.time(1n));
legacy.epoch = 5;
testing.setClock(druuid, now);
druuid.time(druuid.parse(1n));
export const anyScheme: Scheme[] = [ulid, druuid];
export const isClock = (error: unknown) => error instanceof SortidError && error.code === "clock";

// @ts-expect-error: a time is a Date
ulid.at(Date.now());
// @ts-expect-error: a time goes to at
ulid(now);
// @ts-expect-error: a ULID is text
ulid.parse(1n);
// @ts-expect-error: nor does it fit 64 bits
ulid.unixMsMany(new BigUint64Array(1));
// @ts-expect-error: no such form
scheme("ulid", { form: "hex" });
// @ts-expect-error: an Id is immutable
ulid.parse("1").text = "";
