// A scanned token is its run's number, shifted left to make room for these flags. They say what came before it.

/** Another token, with no punctuation or number between. */
export const FOLLOWS = 1;
/** A hyphen. */
export const AFTER_HYPHEN = 2;
export const AFTER_COLON = 4;
/** The end of a sentence, a colon or a line break. */
export const OPENS_SENTENCE = 8;
export const OPENS_LINE = 16;
export const FLAG_BITS = 5;
export const FLAGS: number = (1 << FLAG_BITS) - 1;

/** Documents as one list of tokens. A run is a word as it was typed, in lower case. */
export interface Scanned {
  tokens: Int32Array;
  /** Where each document's tokens end. */
  ends: Uint32Array;
  /** By number. */
  runs: string[];
  /** Whether a run was given as a token, and so is taken as it is. */
  isGiven(run: number): boolean;
  /** Whether it was found as a whole word, such as "401k", and not by its letters. */
  isWhole(run: number): boolean;
}

/** How often each run occurs. */
export function countRuns({ tokens, runs }: Scanned): Float64Array {
  const counts = new Float64Array(runs.length);
  for (let at = 0; at < tokens.length; at++) counts[tokens[at] >> FLAG_BITS]++;
  return counts;
}

export function startOf(ends: Uint32Array, document: number): number {
  return document === 0 ? 0 : ends[document - 1];
}

export function lengthsOf(ends: Uint32Array): Uint32Array {
  return ends.map((end, document) => end - startOf(ends, document));
}

/** Stands for a token that `dropRemoved` is to take out. */
export const REMOVED = -1;

/** Closes up the tokens in place. With `isBreak`, what came after a removed one opens a line. */
export function dropRemoved(scanned: Scanned, isBreak: boolean): void {
  const { tokens, ends } = scanned;
  // Few tokens go, so what lies between them is moved in whole stretches.
  let [kept, from, document] = [0, 0, 0];
  while (from < tokens.length) {
    const found = tokens.indexOf(REMOVED, from);
    const to = found < 0 ? tokens.length : found;
    for (; document < ends.length && ends[document] <= to; document++) {
      ends[document] = kept + Math.max(ends[document] - from, 0);
    }
    tokens.copyWithin(kept, from, to);
    kept += to - from;
    for (from = to; tokens[from] === REMOVED;) from++;
    if (isBreak && from < tokens.length) tokens[from] = tokens[from] & ~FLAGS | OPENS_SENTENCE | OPENS_LINE;
  }
  ends.fill(kept, document);
  scanned.tokens = tokens.subarray(0, kept);
}
