import { FLAG_BITS, OPENS_LINE, OPENS_SENTENCE } from "../../../cpu/assembly/token_bits.ts";
import type { TextHeap } from "./text_heap.ts";

export {
  AFTER_COLON,
  AFTER_HYPHEN,
  FLAG_BITS,
  FLAGS,
  FOLLOWS,
  OPENS_LINE,
  OPENS_SENTENCE,
  REMOVED,
} from "../../../cpu/assembly/token_bits.ts";

/** Documents as one list of tokens. */
export interface Tokens {
  tokens: Int32Array;
  /** Where each document's tokens end. */
  ends: Uint32Array;
  /** It holds the tokens. */
  heap: TextHeap;
}

/** Tokens that stand for runs. A run is a word as it was typed, in lower case. */
export interface Scanned extends Tokens {
  /** By number. */
  runs: string[];
  /** Whether a run was given as a token, and so is taken as it is. */
  isGiven(run: number): boolean;
  /** Whether it was found as a whole word, such as "401k", and not by its letters. */
  isWhole(run: number): boolean;
}

/** How often each of `count` numbers occurs, above a token's lowest `shift` bits. */
export function tallyTokens({ tokens, heap }: Tokens, count: number, shift: number): Int32Array {
  const counts = new Int32Array(count);
  heap.call("tallyTokens", tokens, tokens.length, shift, counts);
  return counts;
}

export function countRuns(scanned: Scanned): Float64Array {
  return new Float64Array(tallyTokens(scanned, scanned.runs.length, FLAG_BITS));
}

/** The places of the tokens that have all of `flags`, and whose runs are marked in `isWanted`, if that is given. */
export function findTokens({ tokens, heap }: Scanned, flags: number, isWanted?: Uint8Array): Int32Array {
  return heap.find("findTokens", tokens, tokens.length, flags, isWanted ?? 0);
}

/** Visits some rising places, each with its document. */
export function eachPlace(places: Int32Array, ends: Uint32Array, visit: (at: number, document: number) => void): void {
  for (let place = 0, document = 0; place < places.length; place++) {
    while (ends[document] <= places[place]) document++;
    visit(places[place], document);
  }
}

export function startOf(ends: Uint32Array, document: number): number {
  return document === 0 ? 0 : ends[document - 1];
}

export function lengthsOf(ends: Uint32Array): Uint32Array {
  return ends.map((end, document) => end - startOf(ends, document));
}

/** Closes up the tokens in place, without those that are `REMOVED`. With `isBreak`, what came after one opens a line. */
export function dropRemoved(text: Tokens, isBreak: boolean): void {
  const { tokens, ends, heap } = text;
  const flags = isBreak ? OPENS_SENTENCE | OPENS_LINE : 0;
  text.tokens = tokens.subarray(0, heap.call("dropRemoved", tokens, ends, ends.length, flags));
}
