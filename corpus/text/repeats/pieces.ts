// The pieces of a document that can be boilerplate: its shingles, and its short lines.
import { AFTER_COLON, FLAG_BITS, OPENS_LINE, OPENS_SENTENCE, REMOVED, startOf } from "../scanning/tokens.ts";
import { eachShingle, type Filter, type HashedText, hashSpan, type NoteSpan, SHINGLE } from "./hashing.ts";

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

/** The hashes of some pieces, ready to be looked for. */
export interface Boilerplate {
  filter: Filter;
  known: ReadonlySet<number>;
}

/** Marks those pieces as removed, unless that would leave a document no word that `isContent`. */
export function markBoilerplate(
  text: HashedText,
  { filter, known }: Boilerplate,
  isContent: Uint8Array,
  note: NoteSpan,
): void {
  const { tokens, ends } = text;
  ends.forEach((end, document) => {
    const start = startOf(ends, document);
    let covered: Uint8Array | undefined;
    eachPiece(text, document, filter, (from, to, hash) => {
      if (known.has(hash)) (covered ??= new Uint8Array(end - start + 1)).fill(1, from - start, to - start);
    });
    if (!covered?.subarray(0, -1).some((isCovered, at) => !isCovered && isContent[tokens[start + at] >> FLAG_BITS])) {
      return;
    }
    let longest = [0, 0];
    for (let from = covered.indexOf(1), to; from >= 0; from = covered.indexOf(1, to)) {
      to = covered.indexOf(0, from);
      if (to - from > longest[1] - longest[0]) longest = [from, to];
    }
    note(document, start + longest[0], start + longest[1]);
    for (let at = start; at < end; at++) if (covered[at - start]) tokens[at] = REMOVED;
  });
}
