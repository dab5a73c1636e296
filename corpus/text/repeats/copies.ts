// Documents that repeat another, exactly or nearly.
import { FLAG_BITS, lengthsOf, startOf } from "../scanning/tokens.ts";
import { findFormLetters, mayBeLetter } from "./form_letters.ts";
import { hashDocuments, type HashedText, hashSpan, leadersByKey, scramble, SHINGLE } from "./hashing.ts";

/** With fewer different documents than this, the copies are all the evidence there is. */
export const FEWEST_ORIGINALS = 30;
/** Many people can write the same few words, and that is a topic, unless it is a non-answer: this short beside the median. */
const NON_ANSWER = 0.25;
/** Only a document of this many different words can be told from a paraphrase. */
const FEWEST_NEAR_WORDS = 10;
/** The share of their runs of words that near copies have in common. */
const RESEMBLANCE = 0.65;
/** MinHash: near copies are likely to agree on the least hashes in one of these pairs of bins. */
const BANDS = 4;
const NO_HASH = 0x7fffffff;

/** For each document, the first that has exactly its words. */
export function findOriginals(text: HashedText): Int32Array {
  const { tokens, ends } = text;
  const keys = hashDocuments(text)
    .map((hash, document) => text.isGiven(tokens[startOf(ends, document)] >> FLAG_BITS) ? 0 : hash);
  return leadersByKey(keys, (a, b) => a < b).map((leader, document) => {
    const [start, other] = [startOf(ends, document), startOf(ends, leader)];
    const isSame = leader !== document && ends[document] - start === ends[leader] - other &&
      sharedLength(tokens, start, other, ends[document] - start) === ends[document] - start;
    return isSame ? leader : document;
  });
}

/** For how many tokens, up to `most`, the text at two places is the same. */
function sharedLength(tokens: Int32Array, a: number, b: number, most: number): number {
  let length = 0;
  while (length < most && tokens[a + length] >> FLAG_BITS === tokens[b + length] >> FLAG_BITS) length++;
  return length;
}

/** For each document, the one that it is a copy of, or −1. */
export function findCopies(text: HashedText, originals: Int32Array): Int32Array {
  const { ends } = text;
  const lengths = lengthsOf(ends);
  const distinct = lengths.filter((length, document) => length > 0 && originals[document] === document).sort();
  const copied = new Int32Array(ends.length).fill(-1);
  const median = distinct[distinct.length >> 1];
  originals.forEach((original, document) => {
    const length = lengths[document];
    if (original !== document && (length >= SHINGLE || length < NON_ANSWER * median)) copied[document] = original;
  });
  const near = markNearCopies(text, lengths, copied);
  return distinct.length - near < FEWEST_ORIGINALS ? copied.fill(-1) : copied;
}

/** Of near copies and of form letters, the longest stays, whatever the order of the documents. Returns how many it marked. */
function markNearCopies(text: HashedText, lengths: Uint32Array, copied: Int32Array): number {
  const { tokens, ends } = text;
  const bands = Array.from({ length: BANDS }, () => new Int32Array(ends.length));
  const hashes = new Int32Array(ends.length);
  const least = new Int32Array(2 * BANDS * ends.length).fill(NO_HASH);
  text.heap.call("findLeastHashes", tokens, ends, ends.length, text.hashes, 2 * BANDS, least, hashes);
  lengths.forEach((length, document) => {
    const isGiven = text.isGiven(tokens[ends[document] - length] >> FLAG_BITS);
    if (length < FEWEST_NEAR_WORDS || copied[document] >= 0 || isGiven) return void (hashes[document] = 0);
    for (let band = 0, at = 2 * BANDS * document; band < BANDS; band++, at += 2) {
      if (least[at] !== NO_HASH || least[at + 1] !== NO_HASH) {
        bands[band][document] = scramble(least[at]) + least[at + 1];
      }
    }
  });
  const order = (a: number, b: number): number => lengths[b] - lengths[a] || hashes[a] - hashes[b] || a - b;
  let marked = 0;
  const mark = (document: number, original: number): void => {
    if (copied[document] < 0) marked++;
    copied[document] = original;
  };
  const groups: number[][] = [];
  for (const keys of bands) {
    const alike = new Map<number, number[]>();
    leadersByKey(keys, (a, b) => order(a, b) < 0).forEach((leader, document) => {
      if (leader === document) return;
      if (mayBeLetter(lengths[document])) alike.get(leader)?.push(document) ?? alike.set(leader, [document]);
      if (
        copied[document] < 0 && lengths[document] >= RESEMBLANCE * lengths[leader] && resembles(text, document, leader)
      ) mark(document, leader);
    });
    for (const group of alike.values()) groups.push(group.sort(order));
  }
  const candidates = (): number[] =>
    [...lengths.keys()].filter((document) =>
      mayBeLetter(lengths[document]) && hashes[document] !== 0 && copied[document] < 0
    ).sort(order);
  for (const [first, ...others] of findFormLetters(text, groups.sort((a, b) => order(a[0], b[0])), candidates)) {
    for (const document of others) mark(document, first);
  }
  return marked;
}

/** In a long text, short runs of words are shared by chance. */
function runLength(words: number): number {
  return words < 40 ? 2 : words < 200 ? 3 : 5;
}

function resembles(text: HashedText, document: number, other: number): boolean {
  const { ends } = text;
  const sortedRuns = (of: number, words: number): Int32Array => {
    const start = startOf(ends, of);
    const runs = new Int32Array(ends[of] - start - words + 1);
    for (let at = 0; at < runs.length; at++) runs[at] = hashSpan(text, start + at, start + at + words);
    return runs.sort();
  };
  const words = runLength(ends[document] - startOf(ends, document));
  const [own, others] = [sortedRuns(document, words), sortedRuns(other, words)];
  let shared = 0;
  for (let a = 0, b = 0; a < own.length && b < others.length;) {
    const difference = own[a] - others[b];
    if (difference === 0) shared++;
    if (difference <= 0) a++;
    if (difference >= 0) b++;
  }
  return shared >= RESEMBLANCE * (own.length + others.length - shared) &&
    new Set(sortedRuns(document, 1)).size >= FEWEST_NEAR_WORDS;
}
