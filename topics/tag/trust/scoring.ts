// How well a model's topics explain a document. docs/models.md sets out the score.
// Models keep the scores of their own documents, so a change to the score needs a new version of their format.
import type { Bag, Moments, RoughTopics } from "../../../solvers/shares/topic_shares.ts";
import type { WordProfiles } from "./word_profiles.ts";

export const SCORE = {
  /** Steps of EM towards the document's shares. More would only fit them to chance. */
  steps: 3,
  /** Beside the other words of a document, this share as many are imagined that have no topic. */
  prior: 0.3,
  /** The weight of what the words tell of their topics, and the length at which it is halved. */
  telling: { weight: 2, halfAt: 40 },
  /** A word's repeats tell more, up to this many times the uses that the topics predict. */
  repeats: 3,
  /** The weight of how far the topics predict the document's words. */
  expected: 2,
  /** The weight of how well the model knows the words, which is all there is to go by in a short text. */
  familiar: 1,
  /** A document has drawn other documents' uses of its words to its topics, the more so if it is short. */
  pull: { long: 1.15, short: 5 },
};

/** A document's known words, and how many words it has in all. */
export interface SizedBag extends Bag {
  length: number;
}

/** Most words are used once, and one logarithm then serves for the product of this many, which cannot overflow. */
const FACTORS = 16;

export class Scorer {
  readonly profiles: WordProfiles;
  /** Rough shares of the document that was last scored. */
  readonly shares: Float64Array;
  readonly #pulls: Float64Array;

  constructor(profiles: WordProfiles) {
    this.profiles = profiles;
    this.shares = new Float64Array(profiles.prevalence.length);
    this.#pulls = new Float64Array(profiles.prevalence.length);
  }

  /** The words' lifts, for a backend to find the moments that `scoreBy` needs. */
  get rough(): RoughTopics {
    const { offsets, topics, lifts, bases, prevalence } = this.profiles;
    const fillRow = (word: number, row: Float32Array): void => {
      row.fill(bases[word]);
      for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) row[topics[entry]] += lifts[entry];
    };
    return { fillRow, start: prevalence, steps: SCORE.steps };
  }

  /** The same as `scoreBy`, for any profiles. */
  score(bag: SizedBag, longest = Infinity, profiles: WordProfiles = this.profiles): number {
    const { offsets, topics, lifts, bases } = profiles;
    const { shares } = this;
    this.#findShares(bag, profiles);
    const [means, squares]: number[][] = [[], []];
    for (const word of bag.words) {
      const base = bases[word];
      let lift = base;
      let square = base * base;
      for (let entry = offsets[word], end = offsets[word + 1]; entry < end; entry++) {
        const part = shares[topics[entry]] * lifts[entry];
        lift += part;
        square += part * (lifts[entry] + 2 * base);
      }
      means.push(lift);
      squares.push(square);
    }
    return this.scoreBy({ means, squares }, bag, longest, profiles);
  }

  /** A document of more than `longest` words gets the score to expect of that many of them, taken at random. */
  scoreBy({ means, squares }: Moments, bag: SizedBag, longest: number, profiles: WordProfiles = this.profiles): number {
    const { words, counts } = bag;
    const { frequencies, information, familiarity, tokens } = profiles;
    let known = 0;
    for (let at = 0; at < counts.length; at++) known += counts[at];
    const length = Math.min(bag.length, longest);
    const taken = length / bag.length;
    const imagined = SCORE.prior * known + 1;
    let agreement = 0, agreeing = 1, expected = 0, expecting = 1, telling = 0, familiar = 0;
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      const lift = means[at];
      const count = counts[at] * taken;
      const presence = Math.min(taken < 1 ? 1 - (1 - taken) ** counts[at] : 1, count);
      const predicted = lift * length * frequencies[word] / tokens;
      // The word's lift under the shares that the other words give, times their number.
      const fromOthers = Math.max(known * lift - counts[at] * squares[at] / lift, 0);
      const agrees = (fromOthers + imagined) / (known - counts[at] + imagined);
      if (count === 1) agreeing *= agrees;
      else agreement += count * Math.log(agrees);
      if (presence === 1) expecting *= 1 + predicted;
      else expected += presence * Math.log(1 + predicted);
      telling += Math.min(count, presence + SCORE.repeats * predicted) * information[word];
      familiar += count * familiarity[word];
      if (at + 1 < words.length && (at + 1) % FACTORS > 0) continue;
      agreement += Math.log(agreeing);
      expected += Math.log(expecting);
      agreeing = expecting = 1;
    }
    return (agreement + SCORE.expected * expected) / length +
      SCORE.telling.weight * telling / (length + SCORE.telling.halfAt) +
      SCORE.familiar * familiar / length / Math.sqrt(length);
  }

  /**
   * Writes into `without` the profiles that a bag's words would have if the model had not learned from it, in the bag's
   * order. `isLost` tells the words that it would then not know.
   */
  leaveOut(bag: Bag, isLost: (word: number) => boolean, without: WordProfiles): void {
    const { profiles, shares } = this;
    const { offsets, topics, lifts, bases, frequencies } = profiles;
    const pull = SCORE.pull.long + SCORE.pull.short / (this.#findShares(bag, profiles) + 2);
    without.clear();
    for (let at = 0; at < bag.words.length; at++) {
      const word = bag.words[at];
      const isKnown = frequencies[word] - bag.counts[at] >= 0.5 && !isLost(word);
      const end = isKnown ? offsets[word + 1] : 0;
      let lift = bases[word];
      for (let entry = offsets[word]; entry < end; entry++) lift += shares[topics[entry]] * lifts[entry];
      for (let entry = offsets[word]; entry < end; entry++) {
        const own = bag.counts[at] * shares[topics[entry]] * (lifts[entry] + bases[word]) / lift;
        const left = profiles.countAt(word, entry) - pull * own;
        if (left > 0) without.list(topics[entry], left);
      }
      without.endWord(isKnown ? frequencies[word] - bag.counts[at] : 0);
    }
  }

  /** Returns the number of known words. */
  #findShares({ words, counts }: Bag, { offsets, topics, lifts, bases, prevalence }: WordProfiles): number {
    const { shares } = this;
    const pulls = this.#pulls;
    let known = 0;
    for (let at = 0; at < counts.length; at++) known += counts[at];
    shares.set(prevalence);
    for (let step = 0; step < SCORE.steps; step++) {
      let onAll = 0;
      for (let at = 0; at < words.length; at++) {
        const first = offsets[words[at]];
        const end = offsets[words[at] + 1];
        let lift = bases[words[at]];
        for (let entry = first; entry < end; entry++) lift += shares[topics[entry]] * lifts[entry];
        const pull = counts[at] / lift;
        for (let entry = first; entry < end; entry++) pulls[topics[entry]] += pull * lifts[entry];
        onAll += pull * bases[words[at]];
      }
      for (let topic = 0; topic < shares.length; topic++) {
        shares[topic] *= (pulls[topic] + onAll) / known;
        pulls[topic] = 0;
      }
    }
    return known;
  }
}
