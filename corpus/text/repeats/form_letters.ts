// Documents that one template made. With a slot every few words, no two are near copies, but all share a frame.
import { FLAG_BITS, startOf } from "../scanning/tokens.ts";
import { type HashedText, hashSpan } from "./hashing.ts";

/** A shorter text can be many people's own words, and a longer one has stretches that are found as boilerplate. */
const WORDS = { fewest: 20, most: 150 };
/** A frame is looked for among at least so many documents that are somewhat alike, and in no more than so many. */
const JUDGED = { fewest: 8, most: 24 };
/** It has the pairs of words that this share of them have, and those start with at least so many different words. */
const FRAME = { ofDocuments: 0.8, words: 12 };
/** A letter has at least this share of its pairs in the frame. */
const FRAMED = 0.5;

export function mayBeLetter(words: number): boolean {
  return words >= WORDS.fewest && words <= WORDS.most;
}

function pairsIn(text: HashedText, document: number): Map<number, number> {
  const pairs = new Map<number, number>();
  for (let at = startOf(text.ends, document); at + 1 < text.ends[document]; at++) {
    pairs.set(hashSpan(text, at, at + 2), text.tokens[at] >> FLAG_BITS);
  }
  return pairs;
}

/** The hashes of the pairs that make the frame of some documents, if they have one. */
function frameOf(text: HashedText, documents: number[]): number[] {
  const tally = new Map<number, number>();
  const all = documents.map((document) => pairsIn(text, document));
  for (const pairs of all) for (const hash of pairs.keys()) tally.set(hash, (tally.get(hash) ?? 0) + 1);
  const frame = [...all[0]].filter(([hash]) => tally.get(hash)! >= FRAME.ofDocuments * all.length);
  const isFrame = frame.length >= FRAMED * all[0].size && new Set(frame.map(([, run]) => run)).size >= FRAME.words;
  return isFrame ? frame.map(([hash]) => hash) : [];
}

/**
 * The documents of each form letter. `groups` are lists of documents that are somewhat alike, and `candidates` are all
 * that may be letters. Both are in an order that the input's does not change, and the result keeps it.
 */
export function findFormLetters(text: HashedText, groups: number[][], candidates: () => number[]): number[][] {
  const frames = groups.filter(({ length }) => length >= JUDGED.fewest)
    .map((group) => frameOf(text, group.slice(0, JUDGED.most))).filter(({ length }) => length > 0);
  if (frames.length === 0) return [];
  // Several groups find one frame, and the first of them then has its pairs.
  const owners = new Map(
    frames.flatMap((frame, letter) => frame.map((hash): [number, number] => [hash, letter])).reverse(),
  );
  const letters = frames.map((): number[] => []);
  for (const document of candidates()) {
    const pairs = pairsIn(text, document);
    const votes = new Map<number | undefined, number>();
    for (const hash of pairs.keys()) votes.set(owners.get(hash), (votes.get(owners.get(hash)) ?? 0) + 1);
    for (const [letter, count] of votes) {
      if (letter !== undefined && count > FRAMED * (pairs.size - 1)) letters[letter].push(document);
    }
  }
  return letters;
}
