// The checks that requests and model files share. The report reads a model too, so these need none of the readers.
import * as z from "zod/mini";
import { HIGHEST_LIMITS } from "../../core/limits.ts";

// A schema's `error` is what was wanted. The message around it says what was found, and where.

/**
 * An array that is checked only as far as its first wrong item. A complaint takes hundreds of times the memory of the
 * two bytes that can cause it.
 */
export function listOf<Item extends z.ZodMiniType>(
  item: Item,
  error: string,
  isRight: (value: unknown) => boolean = (value) => z.safeParse(item, value).success,
): z.ZodMiniType<z.output<Item>[]> {
  const cut = z.transform((value: unknown) => {
    const wrong = Array.isArray(value) ? value.findIndex((entry) => !isRight(entry)) : -1;
    return (wrong < 0 ? value : (value as unknown[]).slice(0, wrong + 1)) as z.input<Item>[];
  });
  return z.pipe(cut, z.array(item, { error }));
}

export const strings = listOf(
  z.string({ error: "a string" }),
  "an array of strings",
  (value) => typeof value === "string",
);

export function describeRange(low: number, high: number): string {
  return high === 1e9 ? `a whole number, ${low} or more` : `a whole number from ${low} to ${high}`;
}

export function whole(low: number, high = 1e9, error = describeRange(low, high)): z.ZodMiniNumber {
  return z.int({ error }).check(z.gte(low, { error }), z.lte(high, { error }));
}

const SHARE = { error: "a share of the documents, above 0 and at most 1" };

export const toggle = z.boolean({ error: "true or false" });

export const keptPhrases = z.readonly(strings).check(
  z.refine((phrases) => phrases.join().length <= HIGHEST_LIMITS.seedLength, {
    error: `phrases of up to ${HIGHEST_LIMITS.seedLength} characters in all`,
  }),
);

/** The options of a fit that say which words a model takes in. */
export const wordOptionsShape = {
  /** Keep words that are in at least this many documents. */
  minDf: whole(0),
  /** Keep words that are in at most this share of the documents. */
  maxDf: z.number(SHARE).check(z.gt(0, SHARE), z.lte(1, SHARE)),
  /** Keep at most this many words, the most frequent. */
  maxVocab: whole(1),
  /** Do not keep frequent phrases, such as "new york", as one word. */
  noPhrases: toggle,
};
