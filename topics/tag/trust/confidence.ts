// How likely a row's topic is to be right, with no labels to go by. docs/models.md sets this out.
import type { SummedRows } from "../../../solvers/shares/topic_shares.ts";
import { isLandmark } from "../../dataset/landmark_words.ts";
import { mainTopic, sumByTopic } from "../../model/topic_model.ts";
import type { WordProfiles } from "./word_profiles.ts";

/** The weights of the three signs in the log-odds, by logistic regression on labelled corpora. */
const WEIGHTS = { base: -0.7, odds: 0.13, owned: 2.7, likeness: 1.8 };

// A part's four sums. The first three go by damped counts, since a word's repeats say less than its first use.
/** What the words add to the logarithm of the part's odds. */
const EVIDENCE = 0;
/** Their weights among the words that mark the part. */
const LIKENESS = 1;
/** The squares of the shares of each word that are its topic's, for all words and for those that are no landmarks. */
const [OWNED, PLAIN] = [2, 3];

/**
 * Every sign is a sum over a row's words, so a backend adds them up. There is a column for each part, then one for what
 * a word gives to all topics alike, and one that counts the landmarks.
 */
export class Confidence implements SummedRows {
  readonly cols: number;
  readonly entries: number;
  readonly #profiles: WordProfiles;
  /** For each part, its topic. */
  readonly #owners: readonly number[];
  readonly #vocabulary: readonly string[];
  /** By part: the length of its marks. */
  readonly #lengths: Float64Array;
  /** By topic: its size, and room for how much of one word is listed for it. */
  readonly #sizes: Float64Array;
  readonly #listed: Float64Array;

  constructor(profiles: WordProfiles, owners: readonly number[], vocabulary: readonly string[]) {
    const { offsets, topics, bases } = this.#profiles = profiles;
    [this.#owners, this.#vocabulary] = [owners, vocabulary];
    [this.cols, this.entries] = [owners.length + 2, offsets[bases.length] + 2 * bases.length];
    this.#sizes = sumByTopic(owners, profiles.prevalence);
    this.#listed = new Float64Array(this.#sizes.length);
    const squares = new Float64Array(owners.length);
    bases.forEach((_, word) => {
      for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
        squares[topics[entry]] += this.#mark(word, entry) ** 2;
      }
    });
    this.#lengths = squares.map(Math.sqrt);
  }

  listRow(word: number, add: Parameters<SummedRows["listRow"]>[1]): void {
    const { offsets, topics, lifts, bases, prevalence } = this.#profiles;
    const owners = this.#owners, listed = this.#listed, base = bases[word];
    const first = offsets[word], end = offsets[word + 1], isWord = Number(!isLandmark(this.#vocabulary[word]));
    for (let entry = first; entry < end; entry++) {
      listed[owners[topics[entry]]] += prevalence[topics[entry]] * lifts[entry];
    }
    for (let entry = first; entry < end; entry++) {
      const part = topics[entry], topic = owners[part], mark = this.#mark(word, entry);
      // The topic has size · base + listed of the word. This is the part's share of what `listed` adds to the square.
      const owned = prevalence[part] * lifts[entry] * (2 * this.#sizes[topic] * base + listed[topic]);
      // Half of any text is taken to be the corpus's common talk, so that no one word rules a topic out.
      const evidence = Math.log((1 + base + lifts[entry]) / (1 + base));
      add(part, evidence, mark && mark / this.#lengths[part], owned, isWord * owned);
    }
    for (let entry = first; entry < end; entry++) listed[owners[topics[entry]]] = 0;
    add(owners.length, 1, 0, base * base, isWord * base * base);
    if (!isWord) add(owners.length + 1, 0, 0, 0, 1);
  }

  /** The topic that is likeliest to be a bag's only one. */
  likeliest(sums: Float32Array): number {
    const odds = this.#profiles.prevalence.map((share, part) => sums[4 * part + EVIDENCE] + Math.log(share));
    return this.#owners[mainTopic(odds)];
  }

  /** The logarithm of the odds that `topic` is right. */
  logOdds(sums: Float32Array, topic: number): number {
    const { prevalence } = this.#profiles, owners = this.#owners;
    const length = sums[4 * owners.length], squares = sums[4 * this.cols];
    let best = 0, likeness = 0, right = Number.MIN_VALUE, wrong = Number.MIN_VALUE;
    for (let part = 0; part < owners.length; part++) best = Math.max(best, sums[4 * part + EVIDENCE]);
    // Naive Bayes takes the words for independent witnesses. They are worth about the root of their number.
    const worth = Math.sqrt(length), unheard = Math.exp(-best / worth);
    for (let part = 0; part < owners.length; part++) {
      const evidence = sums[4 * part + EVIDENCE];
      const chance = prevalence[part] * (evidence === 0 ? unheard : Math.exp((evidence - best) / worth));
      if (owners[part] !== topic) wrong += chance;
      else [right, likeness] = [right + chance, Math.max(likeness, sums[4 * part + LIKENESS])];
    }
    return WEIGHTS.base + WEIGHTS.odds * (Math.log(right) - Math.log(wrong)) +
      WEIGHTS.owned * this.#ofTopic(sums, topic, OWNED) / length + WEIGHTS.likeness * likeness / Math.sqrt(squares);
  }

  /** From 0 to 1: how far all of a bag's `length` words, known or not, are one topic's alone. */
  plainness(sums: Float32Array, length: number, topic: number): number {
    const plain = this.#ofTopic(sums, topic, PLAIN);
    return plain && plain / (length - sums[4 * (this.cols - 1) + PLAIN]);
  }

  #ofTopic(sums: Float32Array, topic: number, sign: number): number {
    const owners = this.#owners;
    let total = this.#sizes[topic] ** 2 * sums[4 * owners.length + sign];
    for (let part = 0; part < owners.length; part++) if (owners[part] === topic) total += sums[4 * part + sign];
    return total;
  }

  #mark(word: number, entry: number): number {
    const { lifts, bases, frequencies } = this.#profiles, lift = bases[word] + lifts[entry];
    return lift > 1 ? Math.sqrt(frequencies[word] * lift) * Math.log(lift) : 0;
  }
}
