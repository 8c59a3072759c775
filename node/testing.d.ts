import type { Scheme, SchemeOf, Value } from "./index.js";

/**
 * A scheme for tests, with private state in memory and a clock that stands at `now`. The same seed
 * and clock give the same ids in every language of one release. Its ids are predictable.
 * @param seed 0 if left out
 */
export declare function scheme<Spec extends string>(
  spec: Spec,
  now: Date,
  seed?: number | bigint,
): SchemeOf<Spec>;

/** Moves the clock of a scheme from this module, forwards or back. */
export declare function setClock(scheme: Scheme<Value>, now: Date): void;

/**
 * Makes every other scheme follow `clock`, with private state and no need of a file or a lease.
 * @param clock a time, or a function that gives one at each call, such as `() => new Date()`
 * @param seed makes the random bits repeatable; without it they come from the system
 * @returns a function that undoes it
 */
export declare function useClock(clock: Date | (() => Date), seed?: number | bigint): () => void;
