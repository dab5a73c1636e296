import type { Pausable } from "../../../core/progress.ts";
import { hashRuns, scramble } from "../../../corpus/text/repeats/hashing.ts";
import type { MatchedCollection } from "../matched_collection.ts";
import type { PreparedModel } from "../prepared_model.ts";
import type { Scored } from "../../model/topic_model.ts";
import { scoreOwn } from "./own_scores.ts";
import type { SizedBag } from "./scoring.ts";

/** With this many documents, the share that is turned away is right to within half a point. */
const SAMPLE_SIZE = 1500;
/** Long documents take longer to score, so there are only as many as have this many entries, but no fewer than some. */
const BUDGET = { entries: 150_000, fewest: 300 };

/** The scores of a sample of the documents that a model has learned from. */
export function* scoreSample(
  prepared: PreparedModel,
  collection: MatchedCollection,
  isLost: (word: number) => boolean,
): Pausable<Scored[]> {
  return yield* scoreOwn(prepared.scorer(), yield* sampleBags(collection, prepared.model.vocabulary), isLost);
}

/**
 * A sample of both lists, for a batch that is `share` of all tokens. The old scores were those of a model that knew less,
 * so they fade twice as fast as their documents' share does. The fresh ones may all be of one kind, so a quarter stay.
 */
export function mixScores(old: Scored[], fresh: Scored[], share: number): Scored[] {
  const freshShare = old.length > 0 ? Math.min(1 - (1 - share) ** 2, 3 / 4) : 1;
  const size = Math.min(old.length + fresh.length, 2 * SAMPLE_SIZE, old.length / (1 - freshShare) || Infinity);
  const evenly = (scores: Scored[], wanted: number): Scored[] => {
    const sorted = scores.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
    const taken = Math.min(Math.round(wanted), scores.length);
    return Array.from({ length: taken }, (_, at) => sorted[Math.floor((at + 0.5) * sorted.length / taken)]);
  };
  const taken = evenly(fresh, freshShare * size);
  return [...evenly(old, size - taken.length), ...taken];
}

/** Documents that have known words and are no copies. They are chosen and ordered by their words, and not their places. */
function* sampleBags(collection: MatchedCollection, vocabulary: string[]): Pausable<SizedBag[]> {
  const hashes = hashRuns(vocabulary);
  const keys = new Float64Array(collection.length);
  for (let document = 0; document < keys.length; document++) {
    if (document % 4096 === 0) yield document / keys.length;
    if (!collection.isMuted(document)) keys[document] = keyOf(collection.wordsOf(document), hashes);
  }
  // Evenly spaced among the sorted keys, so that documents that are all the same get their due share.
  const sorted = keys.filter((key) => key > 0).sort();
  const affordable = Math.max(Math.floor(BUDGET.entries * sorted.length / collection.nonZeros), BUDGET.fewest);
  const taken = Math.min(SAMPLE_SIZE, affordable, sorted.length) || 0;
  const chosen = Array.from({ length: taken }, (_, at) => sorted[Math.floor(at * sorted.length / taken)]);
  const bags = new Map<number, SizedBag | undefined>(chosen.map((key) => [key, undefined]));
  keys.forEach((key, document) =>
    bags.has(key) && !bags.get(key) && bags.set(key, byHash(collection.bag(document), hashes))
  );
  return chosen.map((key) => bags.get(key)!);
}

/** 0 for a document that has no known word. */
function keyOf({ words, counts, length }: SizedBag, hashes: Int32Array): number {
  let upper = 0, lower = 0;
  for (let at = 0; at < words.length; at++) {
    upper = upper + scramble(hashes[words[at]] + counts[at]) | 0;
    lower = lower + (Math.imul(hashes[words[at]], counts[at]) | 1) | 0;
  }
  return upper && (scramble(upper + length) >>> 0) * 2 ** 20 + (lower >>> 12) + 1;
}

/** A model's words are in the order in which its documents had them. Plain numbers sort faster than a comparison can. */
function byHash({ words, counts, length }: SizedBag, hashes: Int32Array): SizedBag {
  const size = words.length, order = new Float64Array(size);
  for (let at = 0; at < size; at++) order[at] = (hashes[words[at]] + 2 ** 31) * size + at;
  order.sort();
  const sorted = { words: new Uint32Array(size), counts: new Float64Array(size), length };
  for (let at = 0; at < size; at++) {
    const from = order[at] - size * Math.floor(order[at] / size);
    sorted.words[at] = words[from];
    sorted.counts[at] = counts[from];
  }
  return sorted;
}
