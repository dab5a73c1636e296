import { scramble } from "../../../corpus/text/repeats/hashing.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";

/** Two people can both write "works great", so a shorter document is nobody's copy. */
const FEWEST_WORDS = 4;

/** A text that turns up with more different values than this is a stock phrase, which many send on their own. */
const MOST_VALUES = 3;

/**
 * Is called once for each document, and says which copy it is, from 1. The m copies of a document that have the same
 * values are one witness, whose error counts m² times in a variance.
 */
export type CopyNumbers = (document: number) => number;

/** Starts the count for one comparison. `valuesOf` gives a key for a document's values in it. */
export type CountCopies = (valuesOf: (document: number) => string | number) => CopyNumbers;

/** What the m-th copy adds to m², or to another power of m. */
export function addedPower(copy: number, power: number): number {
  return copy ** power - (copy - 1) ** power;
}

/** Finds the documents that have the same known words. */
export function findCopies(collection: MatchedCollection): CountCopies {
  const prints = new Float64Array(collection.length).map((_, document) => fingerprint(collection, document));
  const repeated = new Set(prints.toSorted().filter((print, at, sorted) => print === sorted[at + 1]));
  return (valuesOf) => {
    const counts = new Map(Array.from(repeated, (print) => [print, new Map<string | number, number>()]));
    prints.forEach((print, document) => {
      const byValues = counts.get(print)?.set(valuesOf(document), 0);
      if (byValues && byValues.size > MOST_VALUES) counts.delete(print);
    });
    return (document) => {
      const byValues = counts.get(prints[document]);
      if (!byValues) return 1;
      const values = valuesOf(document);
      return byValues.set(values, byValues.get(values)! + 1).get(values)!;
    };
  };
}

/** A sum of 26-bit hashes in each half, which the words' order does not change. NaN for a short document. */
function fingerprint(collection: MatchedCollection, document: number): number {
  let [upper, lower, words] = [0, 0, 0];
  collection.eachWord(document, (word, count) => {
    const hash = scramble(word + 1);
    upper = (upper + Math.imul(hash, count)) | 0;
    lower = (lower + Math.imul(scramble(hash), count)) | 0;
    words++;
  });
  return words < FEWEST_WORDS ? NaN : (upper >>> 6) * 2 ** 26 + (lower >>> 6);
}
