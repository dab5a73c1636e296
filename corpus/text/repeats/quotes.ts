// Replies that quote another document with no mark to show it. A quotation is known by its source's opening.
import { FLAG_BITS, OPENS_SENTENCE, REMOVED, startOf } from "../scanning/tokens.ts";
import type { TextRules } from "../settings.ts";
import { sharedLength } from "./copies.ts";
import { type HashedText, hashSpan, type NoteSpan, SHINGLE } from "./hashing.ts";

/** So many words of an opening must be the same. */
const OPENING = 2 * SHINGLE;
/** With fewer words of its own before the quotation, a document is a copy and no reply. */
const FEWEST_OWN_WORDS = 5;
/** A Map holds no more than twice this. */
const MOST_SOURCES = 2 ** 23;

type Quotes = TextRules["quotes"];

/** Visits each sentence of a document that could start a quotation, with the hash of its first words. */
function eachOpening(text: HashedText, document: number, visit: (at: number, hash: number) => void): void {
  const { tokens, ends } = text;
  for (let at = startOf(ends, document) + FEWEST_OWN_WORDS, last = ends[document] - OPENING; at <= last; at++) {
    if (tokens[at] & OPENS_SENTENCE) visit(at, hashSpan(text, at, at + SHINGLE));
  }
}

/** An opening is looked for by its first half, and checked by its second. */
function secondHalf(text: HashedText, at: number): number {
  return hashSpan(text, at + SHINGLE, at + OPENING);
}

export function findQuotes(text: HashedText): Quotes {
  const { tokens, ends } = text;
  const sources = new Map<number, number>();
  ends.forEach((end, document) => {
    const start = startOf(ends, document);
    if (end - start < OPENING || sources.size === MOST_SOURCES || text.isGiven(tokens[start] >> FLAG_BITS)) return;
    sources.set(hashSpan(text, start, start + SHINGLE), document);
  });
  const quotes = new Map<number, Quotes[number]>();
  ends.forEach((end, document) => {
    let done = 0;
    eachOpening(text, document, (at, hash) => {
      const source = sources.get(hash);
      if (source === undefined || source === document || at < done) return;
      const start = startOf(ends, source);
      const length = sharedLength(tokens, at, start, Math.min(end - at, ends[source] - start));
      if (length < OPENING) return;
      done = at + length;
      // The least that any reply quotes is safe to take from all.
      quotes.set(hash, [hash, secondHalf(text, at), Math.min(length, quotes.get(hash)?.[2] ?? length)]);
    });
  });
  return [...quotes.values()].sort(([a], [b]) => a - b);
}

/** Marks the quotations as removed, and tells `note` of each document's first. */
export function markQuotes(text: HashedText, byOpening: ReadonlyMap<number, Quotes[number]>, note: NoteSpan): void {
  text.ends.forEach((end, document) => {
    const spans: [from: number, to: number][] = [];
    eachOpening(text, document, (at, hash) => {
      const quote = byOpening.get(hash);
      if (quote && quote[1] === secondHalf(text, at)) spans.push([at, Math.min(at + quote[2], end)]);
    });
    if (spans.length > 0) note(document, ...spans[0]);
    let done = 0;
    for (const [from, to] of spans) text.tokens.fill(REMOVED, Math.max(from, done), done = Math.max(to, done));
  });
}
