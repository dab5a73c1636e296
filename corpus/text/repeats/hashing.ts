// Models keep these hashes, so none of them may ever change.
import { HASH_BASE as BASE } from "../../../cpu/assembly/token_bits.ts";
import { FLAG_BITS, type Scanned } from "../scanning/tokens.ts";

export { SHINGLE } from "../../../cpu/assembly/token_bits.ts";

/** Scanned text, with a hash of each run's spelling. */
export interface HashedText extends Scanned {
  hashes: Int32Array;
}

export function scramble(value: number): number {
  const mixed = Math.imul(value ^ value >>> 16, 0x7feb352d);
  const again = Math.imul(mixed ^ mixed >>> 15, 0x846ca68b);
  return again ^ again >>> 16;
}

export function hashRuns(runs: readonly string[]): Int32Array {
  const hashes = new Int32Array(runs.length);
  runs.forEach((run, number) => {
    let hash = run.length;
    for (let at = 0; at < run.length; at++) hash = Math.imul(hash ^ run.charCodeAt(at), BASE);
    hashes[number] = scramble(hash);
  });
  return hashes;
}

/** The hash of the tokens from `start` up to `end`. */
export function hashSpan({ tokens, hashes }: HashedText, start: number, end: number): number {
  let hash = 0;
  for (let at = start; at < end; at++) hash = Math.imul(hash, BASE) + hashes[tokens[at] >> FLAG_BITS] | 0;
  return hash;
}

/** The same for all of each document. */
export function hashDocuments({ tokens, ends, hashes, heap }: HashedText): Int32Array {
  const ofDocuments = new Int32Array(ends.length);
  heap.call("hashDocuments", tokens, ends, ends.length, hashes, ofDocuments);
  return ofDocuments;
}

/**
 * For each document, the one that comes first by `precedes` among those with its key. A key of 0 is none, and its document
 * stands for itself.
 */
export function leadersByKey(keys: Int32Array, precedes: (a: number, b: number) => boolean): Int32Array {
  const mask = 2 ** Math.ceil(Math.log2(2 * keys.length + 2)) - 1;
  const slots = new Int32Array(mask + 1).fill(-1);
  // No result depends on it. It keeps prepared text from crowding one part of the table.
  const seed = crypto.getRandomValues(new Int32Array(1))[0];
  const places = keys.map((key, document) => {
    if (key === 0) return -1;
    let slot = scramble(key ^ seed) & mask;
    while (slots[slot] >= 0 && keys[slots[slot]] !== key) slot = slot + 1 & mask;
    if (slots[slot] < 0 || precedes(document, slots[slot])) slots[slot] = document;
    return slot;
  });
  return places.map((slot, document) => slot < 0 ? document : slots[slot]);
}
