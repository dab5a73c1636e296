// A model keeps the lowest hashes of its documents' texts. They are a fair sample of all that it has read, so an update
// can tell how much of a batch it has read before.
import { scramble } from "../../corpus/text/repeats/hashing.ts";
import type { Documents } from "../../corpus/text/documents.ts";

/** A batch that is a fiftieth of all documents then still has twenty among them. */
export const MOST_FINGERPRINTS = 1000;
/** Two people can both write a shorter text. */
const FEWEST_CHARACTERS = 30;
const SPACE = 32;

/** The lowest distinct hashes of the texts, rising. */
export function fingerprintsOf(documents?: Documents): number[] {
  const hashes: number[] = [];
  for (let document = 0; document < (documents?.length ?? 0); document++) {
    const text = documents!.text(document);
    let [hash, characters] = [0, 0];
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      // Saving a file again can change its line ends and its spaces.
      if (code > SPACE) hash = Math.imul(hash ^ code, 0x01000193) + ++characters | 0;
    }
    if (characters >= FEWEST_CHARACTERS) hashes.push(scramble(hash) >>> 0);
  }
  return lowest(hashes);
}

/** The lowest distinct ones of some hashes, rising. */
export function lowest(hashes: readonly number[]): number[] {
  const sorted = Uint32Array.from(hashes).sort();
  return [...sorted.filter((hash, at) => hash !== sorted[at - 1]).subarray(0, MOST_FINGERPRINTS)];
}

/** How many of a batch's fingerprints the `earlier` ones would hold if it had been read before, and how many they do. */
export function overlap(earlier: readonly number[], batch: readonly number[]): { sampled: number; found: number } {
  const highest = earlier.length < MOST_FINGERPRINTS ? Infinity : earlier.at(-1)!;
  const known = new Set(earlier);
  return {
    sampled: batch.filter((hash) => hash <= highest).length,
    found: batch.filter((hash) => known.has(hash)).length,
  };
}
