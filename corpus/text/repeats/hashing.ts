// Models keep these hashes, so none of them may ever change.
import { FLAG_BITS, type Scanned } from "../scanning/tokens.ts";

/** How many words in a row make a shingle. People who write on their own seldom agree on so many. */
export const SHINGLE = 8;
const BASE = 0x01000193;
const SPREAD = 0x9e3779b1 | 0;
const BASE_TO_SHINGLE = Array.from({ length: SHINGLE }).reduce<number>((power) => Math.imul(power, BASE), 1);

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

/** Calls `visit` with the start of each shingle between two places whose hash `filter` may hold, and with that hash. */
export function eachShingle(
  text: HashedText,
  start: number,
  end: number,
  filter: Filter,
  visit: (at: number, hash: number) => void,
): void {
  const { tokens, hashes } = text;
  if (end - start < SHINGLE) return;
  let hash = hashSpan(text, start, start + SHINGLE);
  for (let at = start; at + SHINGLE < end; at++) {
    if (filter.mayHold(hash)) visit(at, hash);
    const leaving = Math.imul(hashes[tokens[at] >> FLAG_BITS], BASE_TO_SHINGLE);
    hash = (Math.imul(hash, BASE) - leaving | 0) + hashes[tokens[at + SHINGLE] >> FLAG_BITS] | 0;
  }
  if (filter.mayHold(hash)) visit(end - SHINGLE, hash);
}

/** Counts hashes roughly: never too low, in a few bytes each. It spares most of them a look-up in a Map. */
export class Filter {
  readonly #counts: Uint8Array;
  readonly #shift: number;
  /** It may hold a hash that was added this many times. */
  least: number;

  constructor(slots: number, least = 1) {
    const bits = Math.min(Math.max(Math.ceil(Math.log2(slots)), 10), 26);
    this.#counts = new Uint8Array(2 ** bits);
    this.#shift = 32 - bits;
    this.least = least;
  }

  static of(hashes: readonly number[]): Filter {
    const filter = new Filter(32 * hashes.length);
    for (const hash of hashes) filter.add(hash);
    return filter;
  }

  add(hash: number): void {
    const slot = Math.imul(hash, SPREAD) >>> this.#shift;
    if (this.#counts[slot] < 255) this.#counts[slot]++;
  }

  mayHold(hash: number): boolean {
    return this.#counts[Math.imul(hash, SPREAD) >>> this.#shift] >= this.least;
  }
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
