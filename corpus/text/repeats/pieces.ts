// The pieces of a document that can be boilerplate: its shingles, and its short lines.
import { FLAG_BITS, startOf } from "../scanning/tokens.ts";
import type { HashedText } from "./hashing.ts";
import { findNotices, type Span } from "./notices.ts";

/** Counts hashes roughly, by their low bits, and never too low. It spares most of them a look-up in a Map. */
export function makeFilter(slots: number): Uint8Array {
  return new Uint8Array(2 ** Math.min(Math.max(Math.ceil(Math.log2(slots)), 10), 26));
}

export interface Piece {
  from: number;
  to: number;
  hash: number;
}

/**
 * Each of some documents that has pieces whose hashes `filter` may have counted `least` times, with those pieces. With
 * `least` 0 it gives nothing, and counts all the pieces in the filter.
 */
export function* findPieces(
  text: HashedText,
  documents: Iterable<number>,
  filter: Uint8Array,
  least = 1,
): Generator<[document: number, pieces: Piece[]]> {
  const { tokens, ends, hashes, heap } = text;
  const chosen = new Int32Array([...documents]).filter((at) => !text.isGiven(tokens[startOf(ends, at)] >> FLAG_BITS));
  const found = heap.find("findPieces", tokens, ends, chosen, chosen.length, hashes, filter, filter.length - 1, least);
  for (let at = 0; at < found.length;) {
    const [document, pieces] = [found[at], [] as Piece[]];
    for (; found[at] === document; at += 4) {
      pieces.push({ from: found[at + 1], to: found[at + 2], hash: found[at + 3] });
    }
    yield [document, pieces];
  }
}

/** The hashes of some pieces, ready to be looked for, and the phrases that the user keeps. */
export interface Boilerplate {
  filter: Uint8Array;
  known: ReadonlySet<number>;
  kept?: RegExp;
}

export function toBoilerplate(hashes: number[], kept?: RegExp): Boilerplate {
  const filter = makeFilter(64 * hashes.length);
  for (const hash of hashes) filter[hash & filter.length - 1] = 1;
  return { filter, known: new Set(hashes), kept };
}

/** Each of some documents that has boilerplate, with its spans and its known pieces. */
export function* eachWithBoilerplate(
  text: HashedText,
  documents: Iterable<number>,
  { filter, known, kept }: Boilerplate,
  isContent: Uint8Array,
): Generator<{ document: number; spans: Span[]; pieces: Piece[] }> {
  for (const [document, all] of findPieces(text, documents, filter)) {
    const pieces = all.filter(({ hash }) => known.has(hash));
    const spans = pieces.length > 0 ? noticesAmong(text, document, pieces, isContent, kept) : [];
    if (spans.length > 0) yield { document, spans, pieces };
  }
}

/** The notices and labels among a document's pieces; none if they would leave it no word that `isContent`. */
function noticesAmong(
  text: HashedText,
  document: number,
  pieces: Piece[],
  isContent: Uint8Array,
  kept?: RegExp,
): Span[] {
  const [start, end] = [startOf(text.ends, document), text.ends[document]];
  const covered = new Uint8Array(end - start + 1);
  for (const { from, to } of pieces) covered.fill(1, from - start, to - start);
  const repeated: Span[] = [];
  for (let from = covered.indexOf(1), to; from >= 0; from = covered.indexOf(1, to)) {
    repeated.push([start + from, start + (to = covered.indexOf(0, from))]);
  }
  const spans = findNotices(text, repeated, end, kept);
  if (spans.length === 0) return spans;
  const contentIn = ([from, to]: Span): number =>
    text.tokens.subarray(from, to).reduce((total, token) => total + isContent[token >> FLAG_BITS], 0);
  return spans.reduce((total, span) => total + contentIn(span), 0) < contentIn([start, end]) ? spans : [];
}
