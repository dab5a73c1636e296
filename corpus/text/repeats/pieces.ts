// The pieces of a document that can be boilerplate: its shingles, and its short lines.
import { AFTER_COLON, FLAG_BITS, OPENS_LINE, OPENS_SENTENCE, startOf } from "../scanning/tokens.ts";
import { eachShingle, Filter, type HashedText, hashSpan, SHINGLE } from "./hashing.ts";
import { findNotices, type Span } from "./notices.ts";

/** Keeps the hash of a short line from that of a shingle. */
const LINE_SALT = 0x5bd1e995;
/** A first or last sentence of fewer words, such as "Works great", is too often an opinion. */
const FEWEST_WORDS = 3;

/** A first sentence that is more of its document than this is the subject. */
const BANNER_SHARE = 0.2;

export type VisitPiece = (from: number, to: number, hash: number) => void;

/**
 * Visits the pieces whose hashes `filter` may hold. A piece that is shorter than a shingle is a line, the label or
 * the value of a field, or the first or the last sentence.
 */
export function eachPiece(text: HashedText, document: number, filter: Filter, visit: VisitPiece): void {
  const { tokens, ends } = text;
  const [start, end] = [startOf(ends, document), ends[document]];
  if (start === end || text.isGiven(tokens[start] >> FLAG_BITS)) return;
  eachShingle(text, start, end, filter, (at, hash) => visit(at, at + SHINGLE, hash));
  const offer = (from: number, to: number): void => {
    if (to - from >= SHINGLE) return;
    const hash = hashSpan(text, from, to) ^ LINE_SALT;
    if (filter.mayHold(hash)) visit(from, to, hash);
  };
  let [line, sentence] = [start, start];
  for (let at = start + 1; at < end; at++) {
    const token = tokens[at];
    if ((token & OPENS_SENTENCE) === 0) continue;
    const isBanner = sentence === start && at - start >= FEWEST_WORDS && BANNER_SHARE * (end - start) >= at - start;
    if (token & OPENS_LINE && at - line < SHINGLE) offer(line, at);
    else if ((token | tokens[sentence]) & AFTER_COLON || isBanner) offer(sentence, at);
    if (token & OPENS_LINE) line = at;
    sentence = at;
  }
  if (line > start && end - line < SHINGLE) offer(line, end);
  else if (sentence > start && end - sentence >= FEWEST_WORDS) offer(sentence, end);
}

/** The hashes of some pieces, ready to be looked for, and the phrases that the user keeps. */
export interface Boilerplate {
  filter: Filter;
  known: ReadonlySet<number>;
  kept?: RegExp;
}

export function toBoilerplate(hashes: number[], kept?: RegExp): Boilerplate {
  return { filter: Filter.of(hashes), known: new Set(hashes), kept };
}

/** The notices and labels among a document's known pieces; none if they would leave it no word that `isContent`. */
export function boilerplateIn(
  text: HashedText,
  document: number,
  { filter, known, kept }: Boilerplate,
  isContent: Uint8Array,
): Span[] {
  const [start, end] = [startOf(text.ends, document), text.ends[document]];
  let covered: Uint8Array | undefined;
  eachPiece(text, document, filter, (from, to, hash) => {
    if (known.has(hash)) (covered ??= new Uint8Array(end - start + 1)).fill(1, from - start, to - start);
  });
  if (!covered) return [];
  const repeated: Span[] = [];
  for (let from = covered.indexOf(1), to; from >= 0; from = covered.indexOf(1, to)) {
    repeated.push([start + from, start + (to = covered.indexOf(0, from))]);
  }
  const spans = findNotices(text, repeated, end, kept);
  const contentIn = ([from, to]: Span): number =>
    text.tokens.subarray(from, to).reduce((total, token) => total + isContent[token >> FLAG_BITS], 0);
  return spans.reduce((total, span) => total + contentIn(span), 0) < contentIn([start, end]) ? spans : [];
}
