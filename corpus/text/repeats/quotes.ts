// Replies that quote another document with no mark to show it. A quotation is known by its source's opening.
import { FLAG_BITS, REMOVED, startOf } from "../scanning/tokens.ts";
import type { TextRules } from "../settings.ts";
import { sharedLength } from "./copies.ts";
import { eachShingle, Filter, type HashedText, hashSpan, type NoteSpan, SHINGLE } from "./hashing.ts";

/** So many words of an opening must be the same. */
const OPENING = 2 * SHINGLE;
/** With fewer words of its own before the quotation, a document is a copy and no reply. */
const FEWEST_OWN_WORDS = 5;

/** A Map holds no more than twice this. */
const MOST_SOURCES = 2 ** 23;

type Quotes = TextRules["quotes"];

/** An opening is looked for by its first half, and checked by its second. */
function secondHalf(text: HashedText, at: number): number {
  return hashSpan(text, at + SHINGLE, at + OPENING);
}

export function findQuotes(text: HashedText): Quotes {
  const { tokens, ends } = text;
  const sources: number[] = [];
  ends.forEach((end, document) => {
    const start = startOf(ends, document);
    if (end - start >= OPENING && !text.isGiven(tokens[start] >> FLAG_BITS)) sources.push(document);
  });
  const openings = sources.map((document) =>
    hashSpan(text, startOf(ends, document), startOf(ends, document) + SHINGLE)
  );
  const filter = Filter.of(openings);
  const byOpening = new Map(openings.slice(0, MOST_SOURCES).map((hash, at) => [hash, sources[at]]));
  const quotes = new Map<number, [number, number, number]>();
  for (const document of sources) {
    const end = ends[document];
    let done = 0;
    eachShingle(text, startOf(ends, document) + FEWEST_OWN_WORDS, end, filter, (at, hash) => {
      const source = byOpening.get(hash);
      if (source === undefined || source === document || at < done) return;
      const start = startOf(ends, source);
      const length = sharedLength(tokens, at, start, Math.min(end - at, ends[source] - start));
      if (length < OPENING) return;
      done = at + length;
      // The least that any reply quotes is safe to take from all.
      quotes.set(hash, [hash, secondHalf(text, at), Math.min(length, quotes.get(hash)?.[2] ?? length)]);
    });
  }
  return [...quotes.values()].sort(([a], [b]) => a - b);
}

/** Marks the quotations as removed, and tells `note` of each document's first. */
export function markQuotes(text: HashedText, quotes: Quotes, note: NoteSpan): void {
  const { tokens, ends } = text;
  const filter = Filter.of(quotes.map(([hash]) => hash));
  const byOpening = new Map(quotes.map((quote) => [quote[0], quote]));
  ends.forEach((end, document) => {
    const start = startOf(ends, document);
    if (end - start < OPENING || text.isGiven(tokens[start] >> FLAG_BITS)) return;
    const spans: [from: number, to: number][] = [];
    eachShingle(text, start + FEWEST_OWN_WORDS, end - SHINGLE, filter, (at, hash) => {
      const quote = byOpening.get(hash);
      if (quote?.[1] === secondHalf(text, at)) spans.push([at, Math.min(at + quote[2], end)]);
    });
    if (spans.length > 0) note(document, ...spans[0]);
    let done = 0;
    for (const [from, to] of spans) tokens.fill(REMOVED, Math.max(from, done), done = Math.max(to, done));
  });
}
