// What a model's own documents score. It has learned their words, so each is first taken out of its counts.
import type { Pausable } from "../../../core/progress.ts";
import { xorshift } from "../../../solvers/random.ts";
import type { Scored } from "../../model/topic_model.ts";
import { longestOf } from "./calibration.ts";
import type { Scorer, SizedBag } from "./scoring.ts";
import { WordProfiles } from "./word_profiles.ts";

/** Where the documents are all longer, this many are cut down to each shorter length, a third at a time. */
const SHORTENED = 150;
const SHORTER_BY = 3;
const LONGEST_CUT = 2000;
/** Lengths count as covered from this quantile of the documents' up. */
const SHORTEST = 0.05;
const DOCUMENTS_PER_REPORT = 128;

/**
 * `bags` is a sample of the documents that the scorer's model has learned from, in an order that says nothing of them.
 * `isLost` tells the words that trimming would have dropped if one document fewer had had them.
 */
export function* scoreOwn(
  scorer: Scorer,
  bags: readonly SizedBag[],
  isLost: (word: number) => boolean,
): Pausable<Scored[]> {
  const lengths = Float64Array.from(bags, ({ length }) => length).sort();
  const shorter: number[] = [];
  let length = lengths[Math.floor(SHORTEST * lengths.length)];
  while (length >= 1.5) shorter.push(length = Math.max(Math.round(Math.min(length / SHORTER_BY, LONGEST_CUT)), 1));
  const shortened = Math.min(SHORTENED, bags.length);
  const longest = longestOf([...shorter.toReversed().flatMap((length) => Array(shortened).fill(length)), ...lengths]);

  const positions = new Uint32Array(Math.max(0, ...bags.map(({ words }) => words.length))).map((_, at) => at);
  const profiles = new WordProfiles(scorer.profiles.prevalence, scorer.profiles.tokens, positions.length);
  const scores: Scored[] = [];
  for (const [at, bag] of bags.entries()) {
    if (at % DOCUMENTS_PER_REPORT === 0) yield at / bags.length;
    scorer.leaveOut(bag, isLost, profiles);
    const own = { words: positions.subarray(0, bag.words.length), counts: bag.counts, length: bag.length };
    for (const cut of [own, ...at < shortened ? shorter.map((length) => shorten(own, length, at)) : []]) {
      // A new document with no known word gets no score either.
      if (!cut.words.some((word) => profiles.frequencies[word] > 0)) continue;
      scores.push([cut.length, Math.round(1000 * scorer.score(cut, longest, profiles)) / 1000 || 0]);
    }
  }
  return scores;
}

/** About `length` of a bag's words, taken at random. Those that it does not list are unknown ones. */
function shorten({ words, counts, length: all }: SizedBag, length: number, seed: number): SizedBag {
  let state = Math.imul(seed + length, 0x9e3779b1) | 1;
  const marks = new Float64Array(length).map(() => ((state = xorshift(state)) >>> 0) / 2 ** 32 * all).sort();
  const [taken, times]: number[][] = [[], []];
  for (let at = 0, next = 0, end = 0; at < words.length && next < length; at++) {
    const first = next;
    for (end += counts[at]; marks[next] < end;) next++;
    if (next > first) taken.push(words[at]), times.push(Math.min(next - first, counts[at]));
  }
  return { words: Uint32Array.from(taken), counts: Float64Array.from(times), length };
}
