import { normalize } from "../matrix/dense.ts";

/** The steps end once no share would grow by more than this part of itself. */
export const TOLERANCE = 1e-4;
const MAX_ROUNDS = 200;

/** A document's known words, each once, and their counts. */
export interface Bag {
  words: Uint32Array;
  counts: Float64Array;
}

export interface FixedTopics {
  /** Words by topics. */
  weights: Float32Array;
  /** What each topic is given in every document, in counts. */
  prior: readonly number[];
}

/** Other rows for the same words, under which a document is given rough shares by some steps of EM. */
export interface RoughTopics {
  fillRow(word: number, row: Float32Array): void;
  start: Float64Array;
  steps: number;
}

/** For each word of a bag: the mean of its rough row under the rough shares, and the mean of its squares. */
export interface Moments {
  means: ArrayLike<number>;
  squares: ArrayLike<number>;
}

/**
 * A sparse row for each word, whose every entry is four numbers. A bag's `sums` add up its words' rows: the first three
 * numbers times 1 + ln count, and the last times the count. One more column has the squares of those factors.
 */
export interface SummedRows {
  cols: number;
  /** At most, in all rows together. */
  entries: number;
  listRow(word: number, add: (col: number, a: number, b: number, c: number, d: number) => void): void;
}

export interface Found {
  shares: Float64Array;
  isSettled: boolean;
  moments?: Moments;
  sums?: Float32Array;
}

/**
 * The shares θ that maximise Σ count · ln(Σ θ · weight) + Σ prior · ln θ, which is strictly concave. Each round takes
 * two EM steps and leaps along them (Varadhan and Roland's SQUAREM). It uses only arithmetic that IEEE 754 rounds
 * exactly, in one order, so a document gets the same bits on any machine and in any company.
 */
export function topicShares({ weights, prior }: FixedTopics, { words, counts }: Bag): Found {
  const topics = prior.length;
  const [shares, once, twice] = [0, 1, 2].map(() => new Float64Array(topics));
  let total = 0;

  function step(from: Float64Array, to: Float64Array): void {
    to.fill(0);
    let at = 0;
    // Two words at a time halves the traffic on the shares.
    for (; at < words.length; at += 2) {
      const isPair = at + 1 < words.length;
      const a = words[at] * topics;
      const b = isPair ? words[at + 1] * topics : a;
      let chanceA = 0;
      let chanceB = 0;
      for (let topic = 0; topic < topics; topic++) {
        chanceA += from[topic] * weights[a + topic];
        chanceB += from[topic] * weights[b + topic];
      }
      const pullA = counts[at] / chanceA;
      const pullB = isPair ? counts[at + 1] / chanceB : 0;
      for (let topic = 0; topic < topics; topic++) to[topic] += pullA * weights[a + topic] + pullB * weights[b + topic];
    }
    for (let topic = 0; topic < topics; topic++) to[topic] = to[topic] * from[topic] + prior[topic];
    total = normalize(to);
  }

  step(twice.fill(1), shares);
  for (let round = 0, longest = 2; round < MAX_ROUNDS; round++) {
    step(shares, once);
    let growth = 0;
    for (let topic = 0; topic < topics; topic++) growth = Math.max(growth, once[topic] / shares[topic] - 1);
    if (growth <= TOLERANCE) return { shares: once, isSettled: true };
    step(once, twice);
    let speed = 0;
    let bend = 0;
    for (let topic = 0; topic < topics; topic++) {
      const first = once[topic] - shares[topic];
      const second = twice[topic] - once[topic] - first;
      speed += first * first / once[topic];
      bend += second * second / once[topic];
    }
    const leap = Math.min(Math.max(Math.sqrt(speed / bend), 1), longest);
    if (leap === longest) longest *= 2;
    for (let topic = 0; topic < topics; topic++) {
      const first = once[topic] - shares[topic];
      const landing = shares[topic] + leap * (2 * first + leap * (twice[topic] - once[topic] - first));
      // A share that is cut to nothing takes long to grow back, and none ends below what its prior gives.
      twice[topic] = Math.max(landing, twice[topic] / 10, prior[topic] / total);
    }
    step(twice, shares);
  }
  return { shares: once, isSettled: false };
}
