/** An id as the application holds it. The scheme's `form` decides which of these it is. */
export type Value = string | bigint | Uint8Array;

/** What a scheme reads: its own values, their spelling as a string, and an `Id`. */
export type Input<V extends Value = Value> = V | string | Id | (V extends bigint ? number : never);

export type Form =
  | "int"
  | "uuid"
  | "text"
  | "bytes"
  | "base36"
  | "signed"
  | "shifted"
  | "base57"
  | "base58flickr"
  | "base62"
  | "base64url"
  | "guid"
  | "shortcode";

export type ErrorCode = "spec" | "invalid" | "range" | "unsupported" | "clock" | "state" | "system";

/** Settings, named as in a spec. One that is null or undefined is left out. */
export interface Options {
  /** What values look like, in and out. */
  form?: Form | null | undefined;
  /** A `Date`, an ISO 8601 date or instant, or a number with its unit: `"1325376000s"`. */
  epoch?: Date | string | null | undefined;
  /** A custom snowflake: `"timestamp:41,region:3,worker:7,sequence:12"`. */
  layout?: string | null | undefined;
  /** A custom snowflake's unit of time: `"10ms"`. */
  tick?: string | null | undefined;
  /** How ids of one tick are ordered. */
  order?: "gaps" | "plus1" | "none" | null | undefined;
  /** How far the clock may step back and be ridden out: `"10s"`. */
  max_drift?: string | null | undefined;
  /** A folder for state shared between processes, or `"none"`. */
  state?: string | null | undefined;
  /** Lets a worker-numbered scheme make ids for given times, and no live ones. */
  backfill?: boolean | "yes" | "no" | null | undefined;
  /** Goes before the text of each id, with an underscore: `"order"` gives `order_01ARZ…`. */
  prefix?: string | null | undefined;
  /** For `uuid7`, and `typeid` with a prefix: `"any"` also reads UUIDs of other versions. */
  accept?: "any" | (string & {}) | null | undefined;
  /** For UUID v3 and v5: `"dns"`, `"url"`, `"oid"`, `"x500"` or a UUID. */
  namespace?: string | Id | null | undefined;
  /** For cuid2 and Nano ID. */
  length?: number | null | undefined;
  /** For Nano ID. */
  alphabet?: string | null | undefined;
  /** The first ticket. */
  offset?: number | bigint | null | undefined;
  /** The distance between tickets. */
  step?: number | bigint | null | undefined;
  /** Which ticket counter. */
  name?: string | null | undefined;
  /** A fixed field, such as `worker: 7` (for one host only) or `worker: "lease"`. */
  [field: string]: string | number | bigint | boolean | Date | Id | null | undefined;
}

type FirstWord<Text> = Text extends `${infer Word} ${string}` ? Word : Text;
type Unquoted<Text> = Text extends `"${infer Inner}"` ? Inner : Text;

// prettier-ignore
type InSpec<Spec, Key extends string> =
  Spec extends `${string} ${Key}=${infer Rest}` ? Unquoted<FirstWord<Rest>> : undefined;

type OrElse<Given, Otherwise> = Given extends null | undefined ? Otherwise : Given;

/** What the options or else the spec say of `Key`, or undefined. */
type Setting<Spec, Settings, Key extends string> = Key extends keyof Settings
  ? OrElse<Settings[Key], InSpec<Spec, Key>>
  : InSpec<Spec, Key>;

// prettier-ignore
type Prefixed<Prefix> =
  Prefix extends "" | `${string}${"=" | "\t" | "\n"}${string}` ? string :
  Prefix extends string ? ({} extends Record<Prefix, 0> ? string : `${Prefix}_${string}`) :
  string;

type TextOf<Spec, Settings> = Prefixed<Setting<Spec, Settings, "prefix">>;

type FormWithPrefix = "text" | "base57" | "base58flickr" | "base62" | "base64url";

// prettier-ignore
type ValueOfForm<Name, Spec, Text> =
  Name extends "int" | "signed" | "shifted" ? bigint :
  Name extends "bytes" | "guid" ? Uint8Array :
  Name extends FormWithPrefix ? Text :
  Name extends Form ? string :
  Name extends string ? Value :
  Spec extends IntegerScheme | `${IntegerScheme} ${string}` ? bigint :
  Spec extends TextScheme | `${TextScheme} ${string}` ? Text :
  Value;

/**
 * The type of a scheme's values, such as `order_${string}` with `prefix=order`. For a
 * spec that is not a literal, it is `Value`.
 */
export type ValueOf<Spec extends string, Settings = unknown> = ValueOfForm<
  Setting<Spec, Settings, "form">,
  Spec,
  TextOf<Spec, Settings>
>;

/** The strings that a scheme reads. With `accept=any`, a TypeID's may lack the prefix. */
// prettier-ignore
type ReadableText<Spec, Settings> =
  Setting<Spec, Settings, "accept"> extends undefined
    ? (Setting<Spec, Settings, "form"> extends FormWithPrefix | undefined ? TextOf<Spec, Settings> : string)
    : string;

/** The type of `scheme(spec, settings)`. */
export type SchemeOf<Spec extends string, Settings = unknown> = Scheme<
  ValueOf<Spec, Settings>,
  ReadableText<Spec, Settings>,
  true
>;

declare const checked: unique symbol;

/** Every value has this type. It keeps TypeScript from concluding that a bad id is no string. */
export interface Checked<Given> {
  readonly [checked]?: Given;
}

// `& object` lets TypeScript see that a string is neither an Id nor bytes.
type Readable<V, Text> =
  | Text
  | (V extends bigint ? bigint | number : never)
  | ((Id | (V extends Uint8Array ? Uint8Array : never)) & object);

/** A scheme's side of [Standard Schema](https://standardschema.dev). */
export interface Validator<V extends Value = Value> {
  readonly version: 1;
  readonly vendor: string;
  /** The id in the scheme's form, or the message of the error that `parse` would throw. */
  readonly validate: (
    id: unknown,
  ) =>
    | { readonly value: V; readonly issues?: undefined }
    | { readonly issues: readonly [{ readonly message: string }] };
  /** Only for inference. */
  readonly types?: { readonly input: V | string; readonly output: V } | undefined;
}

type PlainCheck = (id: unknown) => boolean;

// A function that returns `boolean` is no type guard, so a type that mocks must fit cannot narrow.
type Check<V, Text, Narrows> = 0 extends 1 & Narrows
  ? PlainCheck
  : <Given>(id: Given) => id is Given & Readable<V, Text> & Checked<Given>;

/**
 * A kind of id plus its settings. It makes ids and reads them. `Text` is the strings it reads.
 * `isValid` narrows where `Narrows` is `true`, and its default fits either kind of scheme.
 */
export interface Scheme<
  V extends Value = Value,
  Text extends string = string,
  in out Narrows = any,
> {
  /** A new id. */
  (): V;
  /** The id of a name, for UUID v3 and v5. A string is hashed as UTF-8. */
  (name: string | Uint8Array): V;
  /** The canonical spec, which means the same in every language. */
  readonly spec: string;
  /** A new id for a given time. */
  at(time: Date): V;
  /** `count` new ids (at most 16,777,216), live or for a given time, if the heap can hold them. */
  many(count: number, at?: Date): V[];
  /** When an id was made. */
  time(id: Input<V>): Date;
  /** When an id was made, in Unix milliseconds. */
  unixMs(id: Input<V>): number;
  /** The Unix milliseconds of each id. An error gives the index of the bad one. */
  unixMsMany(ids: readonly Input<V>[]): number[];
  /** The same for a column of 64-bit ids, which is read in place. */
  unixMsMany(ids: V extends bigint ? BigUint64Array | BigInt64Array : never): Float64Array;
  /** The lowest id of the tick that holds `time`. */
  minForTime(time: Date): V;
  /** The highest id of the tick that holds `time`. */
  maxForTime(time: Date): V;
  /** Whether `parse` would accept this. It never throws. It narrows a string to its prefix. */
  get isValid(): Check<V, Text, Narrows>;
  set isValid(mock: PlainCheck);
  /** Makes the scheme a Standard Schema validator. */
  readonly "~standard": Validator<V>;
  /** Takes an id apart. */
  parse(id: Input<V>): Id<V>;
  /**
   * Puts an id together. A field left out has the spec's value, or else 0. `timestamp` is the raw
   * field, or a `Date`.
   */
  build(fields: Readonly<Record<string, number | bigint | Date | undefined>>): V;
}

/** An id taken apart: immutable, and made by `parse`, `identify` or `find`. */
export declare class Id<V extends Value = Value> {
  private constructor();
  private readonly brand: never;
  /** The name of the scheme that read it. */
  readonly scheme: string;
  /** The id in its scheme's form. */
  readonly value: V;
  /** Canonical text, whatever the form. Within one scheme, it serves as a `Map` key. */
  readonly text: string;
  /** Big-endian bytes, or null for a format without them. */
  readonly bytes: Uint8Array | null;
  /** Those bytes as an unsigned integer. */
  readonly int: bigint | null;
  /** A TypeID's prefix, which may be empty. For other formats, the spec's prefix or null. */
  readonly prefix: string | null;
  /** When it was made, or null if it holds no time. */
  readonly time: Date | null;
  readonly unixMs: number | null;
  /** Each field's value: a `BigInt` where the field is wider than 53 bits. */
  readonly fields: Readonly<Record<string, number | bigint>>;
  /** The id that sorts right after this one. */
  next(): Id<V>;
  /** The id that sorts right before this one. */
  prev(): Id<V>;
  /** The same id as another scheme's value. It throws if the id would not be kept whole. */
  to<Spec extends string>(spec: Spec): ValueOf<Spec>;
  to<Other extends Value>(scheme: Scheme<Other>): Other;
  /** Whether format, epoch, prefix and bits are the same. Form and settings do not count. */
  equals(other: unknown): boolean;
  /** For sorting. Ids of different formats give a `TypeError`. */
  compare(other: Id): -1 | 0 | 1;
  /** The spelling of `value`, which its scheme reads back. */
  toString(): string;
  /** The same as `toString`, so that a 64-bit id is a string in JSON. */
  toJSON(): string;
}

/** What sortid throws for everything but a wrong type, which is a `TypeError`. */
export declare class SortidError extends Error {
  constructor(code: ErrorCode, message: string);
  readonly code: ErrorCode;
}

/**
 * A scheme from a spec, with or without options.
 * @example scheme("snowflake worker=7") // for one host only
 * @example scheme("druuid", { epoch: new Date("2024-01-01"), form: "base36" })
 */
export declare function scheme<Spec extends string>(
  spec: Spec,
  options?: undefined,
): SchemeOf<Spec>;
export declare function scheme<Spec extends string, const Settings extends Options>(
  spec: Spec,
  options: Settings,
): SchemeOf<Spec, Settings>;

/** What a text could be, likeliest first. Empty if it looks like no id. */
export declare function identify(text: string): Id[];

/** An id in a longer text. It is `text.slice(start, end)`. */
export interface Match<V extends Value = Value> {
  readonly start: number;
  readonly end: number;
  /** The likeliest reading. */
  readonly id: Id<V>;
  /** All of them, likeliest first. */
  readonly readings: readonly Id<V>[];
  /** For each reading, null or how it was read, such as `"in MySQL's swapped order"`. */
  readonly remarks: readonly (string | null)[];
  /** Whether its shape or its surroundings leave no real doubt. */
  readonly certain: boolean;
}

/** What was an id once. It is `text.slice(start, end)`. */
export interface Damage {
  readonly start: number;
  readonly end: number;
  /** What is wrong with it. */
  readonly message: string;
}

/** The ids in a text, in its order. With a scheme or a spec, only ids of that scheme. */
export declare function find<Spec extends string>(text: string, spec: Spec): Match<ValueOf<Spec>>[];
export declare function find<V extends Value>(text: string, scheme: Scheme<V>): Match<V>[];
export declare function find(text: string, scheme?: Scheme | string | null): Match[];

/** What `find` leaves out as damaged, such as a number that a spreadsheet has rounded. */
export declare function findDamaged(text: string, scheme?: Scheme | string | null): Damage[];

/** Draws all randomness afresh. Call it after restoring a virtual machine. */
export declare function reseed(): void;

/** The release of this package. */
export declare const version: string;

// Begin: written by scripts/generate-names.
// prettier-ignore
type IntegerScheme =
  "druuid" | "snowflake" | "instagram" | "discord" | "sonyflake" | "ticket" | "mastodon";
// prettier-ignore
type TextScheme =
  "tsid" | "ulid" | "ksuid" | "objectid" | "xid" | "pushid" | "cuid" | "cuid2" | "nanoid" |
  "typeid" | "uuid1" | "uuid2" | "uuid3" | "uuid4" | "uuid5" | "uuid6" | "uuid7" | "uuid8" |
  "uuid" | "tid" | "xray";
/** Recurly's 64-bit id: time and 23 random bits. */
export declare const druuid: Scheme<bigint, string, true>;
/** Twitter's 63-bit id: time, worker and sequence. To make ids, use `scheme("snowflake", { worker })`. That is for one host. */
export declare const snowflake: Scheme<bigint, string, true>;
/** Instagram's 64-bit id: time, shard and sequence. To make ids, use `scheme("instagram", { shard })`. That is for one host. */
export declare const instagram: Scheme<bigint, string, true>;
/** Discord's 64-bit snowflake. To make ids, use `scheme("discord", { worker, process })`. That is for one host. */
export declare const discord: Scheme<bigint, string, true>;
/** Sony's 63-bit id: 10 ms ticks, 65,536 machines. To make ids, use `scheme("sonyflake", { machine })`. That is for one host. */
export declare const sonyflake: Scheme<bigint, string, true>;
/** 64 bits as 13 characters: time and 22 random bits. */
export declare const tsid: Scheme<string, string, true>;
/** Flickr's ticket: a durable counter. To make ids, use `scheme("ticket", { state })`. That is for one host. */
export declare const ticket: Scheme<bigint, string, true>;
/** 128 bits as 26 characters: time and 80 random bits. */
export declare const ulid: Scheme<string, string, true>;
/** Segment's 160 bits: seconds and 128 random bits. */
export declare const ksuid: Scheme<string, string, true>;
/** MongoDB's 96 bits: seconds, process and counter. */
export declare const objectid: Scheme<string, string, true>;
/** An ObjectId's 96 bits as 20 characters. */
export declare const xid: Scheme<string, string, true>;
/** Firebase's push id: time and 72 random bits. */
export declare const pushid: Scheme<string, string, true>;
/** The first cuid: time, counter, fingerprint and random. */
export declare const cuid: Scheme<string, string, true>;
/** A hashed random id that starts with a letter. */
export declare const cuid2: Scheme<string, string, true>;
/** Random characters, safe in a URL. */
export declare const nanoid: Scheme<string, string, true>;
/** A type prefix and a UUID v7 in base 32. */
export declare const typeid: Scheme<string, string, true>;
/** UUID of time and node; does not sort. */
export declare const uuid1: Scheme<string, string, true>;
/** UUID of DCE Security: local id, coarse time and node. */
export declare const uuid2: Scheme<string, string, true>;
/** UUID from a name, by MD5. To make ids, use `scheme("uuid3", { namespace })`. */
export declare const uuid3: Scheme<string, string, true>;
/** UUID of 122 random bits. */
export declare const uuid4: Scheme<string, string, true>;
/** UUID from a name, by SHA-1. To make ids, use `scheme("uuid5", { namespace })`. */
export declare const uuid5: Scheme<string, string, true>;
/** UUID v1's fields, in an order that sorts. */
export declare const uuid6: Scheme<string, string, true>;
/** UUID of Unix time and 74 random bits. */
export declare const uuid7: Scheme<string, string, true>;
/** UUID of 122 bits of your choice. */
export declare const uuid8: Scheme<string, string, true>;
/** Reads a UUID of any version. */
export declare const uuid: Scheme<string, string, true>;
/** Reads Mastodon's 64-bit id: time and sequence. */
export declare const mastodon: Scheme<bigint, string, true>;
/** Bluesky's record key: microseconds and a clock id. */
export declare const tid: Scheme<string, string, true>;
/** AWS X-Ray's trace id: seconds and 96 random bits. */
export declare const xray: Scheme<string, string, true>;
// End: written by scripts/generate-names.

// Keeps the helper types above private.
export {};
