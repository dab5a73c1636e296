// Where a model has scored none of its own documents, documents that are drawn from its topics stand in.
import { finish } from "../../../core/progress.ts";
import { xorshift } from "../../../solvers/random.ts";
import type { Scored } from "../../model/topic_model.ts";
import { scoreOwn } from "./own_scores.ts";
import type { Scorer, SizedBag } from "./scoring.ts";
import type { WordProfiles } from "./word_profiles.ts";

/** Trimming shows as a count that so many of the words have, and few have less. It is looked for up to a limit. */
const COMMON_COUNT = { share: 0.05, words: 20 };
const MOST_TRIMMED = 50;

/** Documents are drawn so loosely that, over real corpora, about as few are turned away as by a true history. */
const SIMULATED = {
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

export function scoreSimulated(scorer: Scorer, spread: number[]): Scored[] {
  return finish(scoreOwn(scorer, simulate(scorer.profiles, unknownShare(spread)), () => false));
}

/** Documents like those that the counts came from. */
function simulate(profiles: WordProfiles, unknown: number): SizedBag[] {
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

  const { documents, lengths, purity: [least, most], repeatsAt } = SIMULATED;
  return lengths.flatMap((length) => Array<number>(documents).fill(length)).map((length) => {
    const [main, purity] = [anyTopic(), least + random() * (most - least)];
    const unknownHere = unknown * 2 * random() * length / (length + SIMULATED.halfUnknownAt);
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
function unknownShare(spread: number[]): number {
  const rarest = trimmedBelow(spread);
  let [octave, all] = [0, 0];
  for (const count of spread) {
    all += count;
    if (count < 2 * rarest) octave += count;
  }
  return rarest > 1 ? 1 / (1 + all / (octave * Math.log2(rarest))) : 0;
}
