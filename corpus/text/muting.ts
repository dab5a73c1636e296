// Every document gets its topics, but a copy does not shape them, and a very long document shapes them only in part.
import type { Passages } from "./passages.ts";
import { lengthsOf } from "./scanning/tokens.ts";

/** A document counts up to this many times the length that all but the longest twentieth stay within. */
const CAP = { times: 2.5, ofQuantile: 0.95 };
/** It always counts up to this many words, and up to this share of a corpus of median documents. */
const LEAST_CAP = { words: 60, share: 0.003 };

/** The most words of one document that shape the topics. `copied` is 0 or more for a copy. A sample has a `scale`. */
export function lengthCapOf(ends: Uint32Array, copied: Int32Array, scale = 1): number {
  const lengths = lengthsOf(ends).filter((length, document) => length > 0 && copied[document] < 0).sort();
  const quantile = (share: number): number => lengths[Math.floor(share * lengths.length)] ?? 0;
  return Math.max(
    LEAST_CAP.words,
    LEAST_CAP.share * scale * lengths.length * quantile(0.5),
    CAP.times * quantile(CAP.ofQuantile),
  );
}

/** By row, 1 for those that the fit leaves out; undefined if it leaves out none. */
export function muteRows(
  ends: Uint32Array,
  { firstRows }: Passages,
  copied: Int32Array,
  cap: number,
  note: (kind: "copies" | "long-documents", document: number) => void,
): Uint8Array | undefined {
  const muted = new Uint8Array(firstRows[ends.length]);
  lengthsOf(ends).forEach((length, document) => {
    const [first, rows] = [firstRows[document], firstRows[document + 1] - firstRows[document]];
    if (rows === 0 || (copied[document] < 0 && length <= cap)) return;
    muted.fill(1, first, first + rows);
    note(copied[document] < 0 ? "long-documents" : "copies", document);
    const counted = copied[document] < 0 ? Math.max(Math.floor(rows * cap / length), 1) : 0;
    for (let part = 0; part < counted; part++) muted[first + Math.floor((part + 0.5) * rows / counted)] = 0;
  });
  return muted.includes(1) ? muted : undefined;
}
