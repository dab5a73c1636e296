import type { MatchedCollection } from "../model/matched_collection.ts";

/** Two people can both write "works great", so a shorter document is nobody's copy. */
const FEWEST_WORDS = 4;

/**
 * Is called once for each document, with a key for its values. Returns its weight in a variance. The m copies of a
 * document with the same values are one witness, whose error counts m² times; so they get 1, 3, 5 and so on.
 */
export type CopyWeights = (document: number, values: string | number) => number;

/** Finds the documents that have the same known words. Each comparison starts `CopyWeights` of its own from those. */
export function findCopies(collection: MatchedCollection): () => CopyWeights {
  const prints = new Float64Array(collection.length).map((_, document) => fingerprint(collection, document));
  const repeated = new Set(prints.toSorted().filter((print, at, sorted) => print === sorted[at + 1]));
  return () => {
    const seen = new Map<string, number>();
    return (document, values) => {
      if (!repeated.has(prints[document])) return 1;
      const key = `${prints[document]} ${values}`;
      const earlier = seen.get(key) ?? 0;
      seen.set(key, earlier + 1);
      return 2 * earlier + 1;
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

/** MurmurHash3's last step. */
function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}
