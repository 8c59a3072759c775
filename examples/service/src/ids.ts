import { type Scheme, type Value, scheme } from "sortid";
import { z } from "zod";

export const customerIds = scheme("typeid prefix=customer");
export type CustomerId = ReturnType<typeof customerIds>; // `customer_${string}`

// As text, these keep every digit in JSON and still go into a bigint column.
export const orderIds = scheme("snowflake datacenter=lease worker=lease form=text");

/** A zod type that takes a string and gives the id, or fails with sortid's message. */
export function zodId<V extends Value>(ids: Scheme<V>) {
  return z.string().transform((text, context) => {
    const result = ids["~standard"].validate(text);
    if (!result.issues) return result.value;
    context.addIssue(result.issues[0].message);
    return z.NEVER;
  });
}
