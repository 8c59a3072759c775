type Same<A, B> =
  (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? [] : [never];

/** `is<Wanted>()(value)` compiles only if the value has exactly that type. */
export declare function is<Wanted>(): <Actual>(
  value: Actual,
  ...proof: Same<Actual, Wanted>
) => void;
