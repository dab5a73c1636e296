// A model that kept no history gets one from its weights alone.
import { finish } from "../../../core/progress.ts";
import { xorshift } from "../../../solvers/random.ts";
import type { History, Mixture } from "../../model/topic_model.ts";
import { scoreOwn } from "./own_scores.ts";
import { Scorer, type SizedBag } from "./scoring.ts";
import { WordProfiles } from "./word_profiles.ts";

/** What the refined method gave each word in every topic, in the releases that kept no history. */
const SMOOTHING = 0.01;
/** The step between frequencies is looked for among this many of the lowest. */
const RAREST_LEVELS = 8;
/** Where the frequencies show no step, a rare word is taken to have been used this often. */
const RARE = { quantile: 0.05, uses: 3 };
/** Trimming shows as a count that so many of the words have, and few have less. It is looked for up to a limit. */
const COMMON_COUNT = { share: 0.05, words: 20 };
const MOST_TRIMMED = 50;

/** Documents are made up so loosely that, over real corpora, about as few are turned away as by a true history. */
const MADE_UP = {
  /** So many of each length. With a quarter as many, chance moves the share that is turned away by a third. */
  documents: 600,
  lengths: [1, 3, 9, 27, 81, 243],
  /** Short texts use commoner words, so at this length a document has half as many unknown ones. */
  halfUnknownAt: 10,
  /** The share of a document's words that are from its main topic is even between these. */
  purity: [0.2, 0.8],
  /** After this many words, every other one repeats an earlier one. */
  repeatsAt: 150,
};

export function estimateHistory(mixture: Mixture): History {
  const sizes = estimateSize(mixture);
  const profiles = WordProfiles.of(mixture, sizes);
  const spread = Array.from(profiles.frequencies, Math.round);
  const rarest = trimmedBelow(spread);
  const bags = makeUp(profiles, unknownShare(spread, rarest));
  return { ...sizes, spread, scores: finish(scoreOwn(new Scorer(profiles), bags, (word) => spread[word] <= rarest)) };
}

/** A word's probability is its count over the tokens, and counts are whole, so probabilities come in steps of one token. */
function estimateSize({ weights, prevalence }: Mixture): Pick<History, "tokens" | "smoothing"> {
  const topics = prevalence.length;
  const probabilities = new Float64Array(weights.length / topics);
  for (let at = 0; at < weights.length; at++) probabilities[at / topics | 0] += weights[at] * prevalence[at % topics];
  const rising = probabilities.filter((probability) => probability > 0).sort();
  // One for each count, however many words have it.
  const levels = rising.filter((value, at) => at === 0 || value > rising[at - 1] * (1 + 1e-4)).slice(0, RAREST_LEVELS);
  const step = Math.min(...levels.subarray(1).map((level, at) => level - levels[at]));
  const isWhole = (count: number): boolean => Math.abs(count - Math.round(count)) < 0.02;
  if (levels.length > 2 && levels.every((level) => isWhole((level - levels[0]) / step))) {
    return { tokens: 1 / step, smoothing: SMOOTHING };
  }
  return { tokens: RARE.uses / (rising[Math.floor(RARE.quantile * rising.length)] ?? 1), smoothing: 0 };
}

/** Documents like those that the counts came from. */
function makeUp(profiles: WordProfiles, unknown: number): SizedBag[] {
  const { frequencies, prevalence, offsets, topics, lifts } = profiles;
  let state = 1;
  const random = (): number => ((state = xorshift(state)) >>> 0) / 2 ** 32;
  const drawer = (weights: ArrayLike<number>): () => number => {
    let total = 0;
    const ends = Float64Array.from(weights, (weight) => total += weight);
    return () => {
      let [low, high] = [0, ends.length - 1];
      for (const mark = random() * total; low < high;) {
        if (ends[(low + high) >> 1] > mark) high = (low + high) >> 1;
        else low = ((low + high) >> 1) + 1;
      }
      return low;
    };
  };
  const listed = Array.from(prevalence, (): { words: number[]; counts: number[] } => ({ words: [], counts: [] }));
  frequencies.forEach((frequency, word) => {
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
      listed[topics[entry]].words.push(word);
      listed[topics[entry]].counts.push(lifts[entry] * frequency);
    }
  });
  const [anyTopic, anyWord] = [drawer(prevalence), drawer(frequencies)];
  const wordOf = listed.map(({ words, counts }) => {
    const draw = drawer(counts);
    return words.length > 0 ? () => words[draw()] : anyWord;
  });

  const { documents, lengths, purity: [least, most], repeatsAt } = MADE_UP;
  return lengths.flatMap((length) => Array<number>(documents).fill(length)).map((length) => {
    const [main, purity] = [anyTopic(), least + random() * (most - least)];
    const unknownHere = unknown * 2 * random() * length / (length + MADE_UP.halfUnknownAt);
    const drawn: number[] = [];
    for (let at = 0; at < length; at++) {
      if (random() * (at + repeatsAt) < at) drawn.push(drawn[Math.floor(random() * at)]);
      else drawn.push(random() < unknownHere ? -1 : random() < purity ? wordOf[main]() : anyWord());
    }
    const counts = new Map<number, number>();
    for (const word of drawn) if (word >= 0) counts.set(word, (counts.get(word) ?? 0) + 1);
    return { words: Uint32Array.from(counts.keys()), counts: Float64Array.from(counts.values()), length };
  });
}

/** Below which count words were trimmed: the lowest that a good share of them have. It is 0 if none is so common. */
export function trimmedBelow(spread: number[]): number {
  const words = new Float64Array(MOST_TRIMMED + 1);
  for (const count of spread) if (count > 0 && count <= MOST_TRIMMED) words[count]++;
  return Math.max(
    words.findIndex((found) => found >= Math.max(COMMON_COUNT.share * spread.length, COMMON_COUNT.words)),
    0,
  );
}

/** By Zipf's law, each halving of frequency below the rarest words held as many tokens as the doubling above them. */
function unknownShare(spread: number[], rarest: number): number {
  let [octave, all] = [0, 0];
  for (const count of spread) {
    all += count;
    if (count < 2 * rarest) octave += count;
  }
  return rarest > 1 ? 1 / (1 + all / (octave * Math.log2(rarest))) : 0;
}
