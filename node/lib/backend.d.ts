/**
 * What the JavaScript API needs from a copy of the C core. `createApi` in api.js builds the whole
 * API on one of these; the addon (../native) and WebAssembly each supply one.
 *
 * A backend mirrors sortid.h and checks no types: the caller has. Its functions are called as
 * methods. Where the core fails, they throw `toError(failure)` from error.js.
 */

/** A `sortid_scheme`, freed by the backend once it is garbage. */
export type Handle = object;

/** A `sortid_id` as a string of byte values: its 24 bytes, then its label without the NUL. */
export type Raw = string;

/** A `sortid_time`: steps of 100 ns since 1970, within int64. -(2n ** 63n) is `SORTID_NOW`. */
export type Time = bigint;

/**
 * An id in its scheme's form. A bigint (`sortid_word`) where `byteSize` is 8 and the form is int,
 * signed or shifted, negative only for the last two. Otherwise the text of `sortid_format`.
 */
export type Wire = string | bigint;

/**
 * A string goes to `sortid_parse` as UTF-8, bytes to `sortid_from_bytes`, and a bigint, which lies
 * in [-2^63, 2^64), to `sortid_from_word` with `is_signed` set if it is negative.
 * Here and elsewhere, a string may be cut at any length above `SORTID_SPEC_MAX` bytes.
 */
export type Input = string | bigint | Uint8Array;

/** Part of `sortid_info`. */
export interface Info {
  name: string;
  spec: string;
  identity: string;
  prefix: string;
  form: number;
  traits: number;
  byteSize: number;
  textSize: number;
}

/** A `sortid_error`. */
export interface Failure {
  code: import("../index").ErrorCode;
  message: string;
  reason: number;
}

/** Part of `sortid_field`. */
export interface Field {
  name: string;
  bits: number;
  value: bigint;
}

/** A `sortid_found`, with the canonical spec of each reading's scheme. */
export interface Found {
  start: number;
  end: number;
  certain: boolean;
  readings: { spec: string; raw: Raw; remark: string | null }[];
  /** Of the damage, if there are no readings. */
  message: string;
}

export interface Backend {
  /** `sortid_spec_add` */
  addOption(spec: string, name: string, value: string, isPath: 0 | 1): string;
  /** `sortid_scheme_new` */
  open(spec: string): Handle;
  /** `sortid_testing_new` */
  openForTests(spec: string, now: Time, seed: bigint): Handle;
  /** `sortid_testing_set_clock` */
  setClock(handle: Handle, now: Time): void;
  /** `sortid_testing_use_clock`. It gives a token, which must be kept while the clock is in use. */
  useClock(now: Time, seed: bigint, flags: number): unknown;
  /** `sortid_testing_tell_time` */
  tellTime(now: Time): void;
  /** `sortid_testing_end_clock` */
  endClock(token: unknown): void;
  /** `sortid_scheme_info` */
  describe(handle: Handle): Info;
  /** `sortid_reseed` */
  reseed(): void;
  /** Whether the JavaScript heap can take so many more bytes, where the runtime tells. */
  heapHolds?(bytes: number): boolean;

  /** `sortid_try_generate` for one id. Undefined means busy. */
  next(handle: Handle, at: Time): Wire | undefined;
  /** A function that does `next` for a live id, as fast as it can. Null also means busy. */
  bindNext(handle: Handle): (this: Backend) => Wire | null | undefined;
  /**
   * `sortid_try_generate` for as many of `count` ids as suits the backend, pushed onto `list`.
   * False means busy. A count above `SORTID_COUNT_MAX` (at most 2^32 - 1) goes to the core as it is.
   */
  append(handle: Handle, at: Time, count: number, list: Wire[]): boolean;
  /** `sortid_wait`. False means `SORTID_REASON_CLOCK_DUE`. */
  wait(handle: Handle, at: Time): boolean;
  /** `sortid_generate_named` */
  named(handle: Handle, name: Uint8Array): Raw;

  read(handle: Handle, input: Input): Raw;
  /** Whether `read` would succeed. */
  isValid(handle: Handle, input: Input): boolean;
  /** `read`, then `sortid_time_of`, floored to milliseconds. */
  unixMs(handle: Handle, input: Input): number;
  /** `sortid_unix_ms_many`. Both arrays have one length. */
  unixMsMany(handle: Handle, words: BigUint64Array | BigInt64Array, out: Float64Array): void;
  /** `sortid_accept` */
  accept(handle: Handle, from: Handle, raw: Raw): void;
  write(handle: Handle, raw: Raw): Wire;
  /** `sortid_format_as` with `SORTID_FORM_TEXT` */
  canonicalText(handle: Handle, raw: Raw): string;

  /** `sortid_bound` */
  bound(handle: Handle, time: Time, highest: 0 | 1): Raw;
  /** `sortid_step` */
  step(handle: Handle, raw: Raw, direction: 1 | -1): Raw;
  /** `sortid_compare` */
  compare(handle: Handle, raw: Raw, otherHandle: Handle, other: Raw): -1 | 0 | 1;
  /** `sortid_convert` */
  convert(from: Handle, raw: Raw, to: Handle): Raw;
  /** `sortid_fields` */
  fields(handle: Handle, raw: Raw): Field[];
  /** `sortid_build` */
  build(handle: Handle, fields: string): Raw;
  /** `sortid_identify`, with the canonical spec of each match's scheme. */
  identify(text: string, now: Time): { spec: string; raw: Raw }[];
  /** `sortid_find`, until it finds no more. */
  find(handle: Handle | null, text: Uint8Array, now: Time, flags: number): Found[];
}

/** A `sortid_lease`, freed by the backend once it is garbage. */
export type LeaseHandle = object;

/** What ../lease needs too. The module that browsers embed lacks it. */
export interface LeaseBackend {
  /** `sortid_parse_duration` */
  parseDuration(text: string): Time;
  /** `sortid_lease_new` */
  openLease(
    handle: Handle,
    store: number,
    leaseTime: Time,
    schema: string,
    label: string,
    flags: 0,
  ): LeaseHandle;
  /** `sortid_lease_close` */
  closeLease(lease: LeaseHandle): void;
  /** `sortid_lease_next` */
  nextTask(lease: LeaseHandle): { step: number; time: Time; text: string };
  /** `sortid_lease_answer`. This text is never cut. */
  answerTask(lease: LeaseHandle, text: string, changed: number): void;
  /** `sortid_lease_fail` */
  failTask(lease: LeaseHandle, cause: string): void;
  /** `sortid_lease_set_store` */
  setStore(lease: LeaseHandle, store: number): void;
  /** `sortid_lease_ready`. Null means ready. */
  leaseRefusal(lease: LeaseHandle): Failure | null;
  /** `sortid_lease_look` */
  lookAtLease(lease: LeaseHandle): { ceiling: Time; failure: Failure | null };
  /** `sortid_lease_fields` */
  leasedFields(lease: LeaseHandle): Field[];
}
