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

/** Stands for a token that `dropRemoved` is to take out. */
export const REMOVED = -1;

/** Closes up the tokens in place. With `isBreak`, what came after a removed one opens a line. */
export function dropRemoved(scanned: Scanned, isBreak: boolean): void {
  const { tokens, ends } = scanned;
  let kept = 0;
  for (let document = 0, at = 0; document < ends.length; document++) {
    for (let wasRemoved = false, end = ends[document]; at < end; at++) {
      const token = tokens[at];
      if (token !== REMOVED) tokens[kept++] = wasRemoved ? token & ~FLAGS | OPENS_SENTENCE | OPENS_LINE : token;
      wasRemoved = isBreak && token === REMOVED;
    }
    ends[document] = kept;
  }
  scanned.tokens = tokens.subarray(0, kept);
}
