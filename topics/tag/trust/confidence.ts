// How likely a row's topic is to be right, with no labels to go by. docs/models.md sets this out.
import { isLandmark } from "../../dataset/landmark_words.ts";
import type { SizedBag } from "./scoring.ts";
import { mainTopic, sumByTopic } from "../../model/topic_model.ts";
import type { WordProfiles } from "./word_profiles.ts";

/** The weights of the three signs in the log-odds, by logistic regression on labelled corpora. */
const WEIGHTS = { base: -0.7, odds: 0.13, owned: 2.7, likeness: 1.8 };

/** A word's repeats say less than its first use. */
const damped = (count: number): number => count > 1 ? 1 + Math.log(count) : count;

export class Confidence {
  readonly #profiles: WordProfiles;
  /** For each part, its topic. */
  readonly #owners: readonly number[];
  readonly #isLandmark: Uint8Array;
  /** By entry of the profiles: what a use of the word adds to the logarithm of the part's odds. */
  readonly #evidence: Float64Array;
  /** By entry: the word's weight among those that mark the part. A part's weights have a length of 1. */
  readonly #marks: Float64Array;
  /** By topic. */
  readonly #sizes: Float64Array;
  /** Room for one bag's sums, by part. */
  readonly #sums: Float64Array;
  readonly #likeness: Float64Array;

  constructor(profiles: WordProfiles, owners: readonly number[], vocabulary: readonly string[]) {
    const { offsets, topics, lifts, bases, frequencies } = this.#profiles = profiles;
    this.#owners = owners;
    this.#sizes = sumByTopic(owners, profiles.prevalence);
    [this.#sums, this.#likeness] = [0, 1].map(() => new Float64Array(owners.length));
    this.#isLandmark = Uint8Array.from(vocabulary, (word) => Number(isLandmark(word)));
    const [evidence, marks] = [this.#evidence, this.#marks] = [0, 1].map(() => new Float64Array(offsets.at(-1)!));
    const squares = new Float64Array(owners.length);
    bases.forEach((base, word) => {
      for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
        const lift = base + lifts[entry];
        // Half of any text is taken to be the corpus's common talk, so that no one word rules a topic out.
        evidence[entry] = Math.log((1 + lift) / (1 + base));
        marks[entry] = Math.sqrt(frequencies[word] * lift) * Math.log(Math.max(lift, 1));
        squares[topics[entry]] += marks[entry] ** 2;
      }
    });
    marks.forEach((mark, entry) => marks[entry] = mark && mark / Math.sqrt(squares[topics[entry]]));
  }

  /** The topic that is likeliest to be a bag's only one. */
  likeliest(bag: SizedBag): number {
    const { prevalence } = this.#profiles;
    return this.#owners[mainTopic(this.#evidenceIn(bag).map((sum, part) => sum + Math.log(prevalence[part])))];
  }

  /** By part. The next call writes over it. */
  #evidenceIn({ words, counts }: SizedBag): Float64Array {
    const { offsets, topics } = this.#profiles;
    const evidence = this.#sums.fill(0);
    for (let at = 0; at < words.length; at++) {
      const uses = damped(counts[at]);
      for (let entry = offsets[words[at]]; entry < offsets[words[at] + 1]; entry++) {
        evidence[topics[entry]] += uses * this.#evidence[entry];
      }
    }
    return evidence;
  }

  /**
   * For a bag that has known words: the logarithm of the odds that `topic` is right, and how `plain` it is, from 0 to 1,
   * which is how far all its words, known or not, are that topic's alone.
   */
  judge(bag: SizedBag, topic: number): { logOdds: number; plain: number } {
    const { words, counts, length: all } = bag;
    const { offsets, topics, lifts, bases, prevalence } = this.#profiles;
    const owners = this.#owners, size = this.#sizes[topic];
    const evidence = this.#evidenceIn(bag), likeness = this.#likeness.fill(0);
    let length = 0, squares = 0, owned = 0, plain = 0, spoken = all;
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      const uses = damped(counts[at]);
      let own = size * bases[word];
      for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
        const part = topics[entry];
        if (owners[part] !== topic) continue;
        own += prevalence[part] * lifts[entry];
        likeness[part] += uses * this.#marks[entry];
      }
      owned += uses * own * own;
      if (this.#isLandmark[word]) spoken -= counts[at];
      else plain += counts[at] * own * own;
      length += uses;
      squares += uses * uses;
    }
    // Naive Bayes takes the words for independent witnesses. They are worth about the root of their number.
    const best = evidence[mainTopic(evidence)], worth = Math.sqrt(length), unheard = Math.exp(-best / worth);
    let right = Number.MIN_VALUE, wrong = Number.MIN_VALUE;
    for (let part = 0; part < evidence.length; part++) {
      const chance = prevalence[part] * (evidence[part] === 0 ? unheard : Math.exp((evidence[part] - best) / worth));
      if (owners[part] === topic) right += chance;
      else wrong += chance;
    }
    const logOdds = WEIGHTS.base + WEIGHTS.odds * (Math.log(right) - Math.log(wrong)) +
      WEIGHTS.owned * owned / length + WEIGHTS.likeness * likeness[mainTopic(likeness)] / Math.sqrt(squares);
    return { logOdds, plain: plain && plain / spoken };
  }
}
