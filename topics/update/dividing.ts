// How one document's counts are divided among the topics.
import { type DenseMatrix, normalize, sum } from "../../solvers/matrix/dense.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { LEARNING } from "./constants.ts";

/** The topics, as a pass sees them. Both matrices are words by topics. */
export interface Beliefs {
  /** With the prior. */
  counts: DenseMatrix;
  /** The part of those that the last pass added. No word votes for its own topic, so it is taken out of these. */
  own: DenseMatrix;
  /** By topic: the sum of its counts, over words that the documents lack too. */
  totals: Float64Array;
  /** By topic: the pseudo-counts that each document gets. */
  prior: Float64Array;
}

/** Where a document's division starts from, and how often each word is then divided again, given the others. */
export interface Method {
  start: "words" | "document";
  sweeps: number;
}

export class Divider {
  /** For each entry of the row that was last divided, its share in each topic. */
  readonly shares: Float64Array;
  /** That row's counts by topic. */
  readonly inDocument: Float64Array;
  readonly #matrix: SparseMatrix;
  readonly #beliefs: Beliefs;
  readonly #scales: Float64Array;
  readonly #chances: Float64Array;

  constructor(matrix: SparseMatrix, beliefs: Beliefs) {
    let longest = 0;
    for (let row = 0; row < matrix.rows; row++) {
      longest = Math.max(longest, matrix.offsets[row + 1] - matrix.offsets[row]);
    }
    this.shares = new Float64Array(longest * beliefs.totals.length);
    this.inDocument = new Float64Array(beliefs.totals.length);
    this.#chances = new Float64Array(beliefs.totals.length);
    this.#matrix = matrix;
    this.#beliefs = beliefs;
    this.#scales = beliefs.totals.map((total) => 1 / total);
  }

  divide(row: number, { start, sweeps }: Method): void {
    const { offsets, values } = this.#matrix;
    const { inDocument, shares } = this;
    const first = offsets[row], end = offsets[row + 1], topics = inDocument.length;
    if (start === "document") this.#weighTopics(first, end);
    inDocument.fill(0);
    for (let entry = first, at = 0; entry < end; entry++, at += topics) {
      if (start === "document") shares.set(this.#chances, at);
      else this.#divideAlone(entry, at);
      for (let topic = 0; topic < topics; topic++) inDocument[topic] += values[entry] * shares[at + topic];
    }
    for (let sweep = 0; sweep < sweeps; sweep++) {
      for (let entry = first; entry < end; entry++) this.#divideAgain(entry, (entry - first) * topics);
    }
  }

  #divideAlone(entry: number, at: number): void {
    const { shares } = this;
    const scales = this.#scales, counts = this.#beliefs.counts.values;
    const word = this.#matrix.indices[entry] * scales.length;
    let total = 0;
    for (let topic = 0; topic < scales.length; topic++) {
      total += shares[at + topic] = counts[word + topic] * scales[topic];
    }
    const scale = 1 / total;
    for (let topic = 0; topic < scales.length; topic++) shares[at + topic] *= scale;
  }

  /** A step of collapsed variational Bayes. */
  #divideAgain(entry: number, at: number): void {
    const { shares, inDocument } = this;
    const { counts: { values: counts }, own: { values: own }, prior } = this.#beliefs;
    const scales = this.#scales;
    const word = this.#matrix.indices[entry] * scales.length;
    const count = this.#matrix.values[entry];
    const repeats = LEARNING.repeats * Math.max(count - 1, 0);
    const leftOut = LEARNING.leaveOut * Math.min(count, 1);
    let total = 0;
    for (let topic = 0; topic < scales.length; topic++) {
      const share = shares[at + topic];
      const others = inDocument[topic] -= count * share;
      const uses = counts[word + topic] - (leftOut * share < own[word + topic] ? leftOut * share : own[word + topic]);
      total += shares[at + topic] = (others + repeats * share + prior[topic]) * uses * scales[topic];
    }
    const scale = 1 / total;
    for (let topic = 0; topic < scales.length; topic++) inDocument[topic] += count * (shares[at + topic] *= scale);
  }

  /** Takes the document to be of one topic, and finds how likely each is to be that one. */
  #weighTopics(first: number, end: number): void {
    const { indices, values } = this.#matrix;
    const { counts: { values: counts }, own: { values: own }, totals, prior } = this.#beliefs;
    const { rounds, leaveOut, trust } = LEARNING.short;
    const { shares: uses, inDocument: odds } = this;
    const scales = this.#scales, chances = this.#chances, all = sum(totals);
    chances.fill(0);
    for (let round = 0; round < rounds; round++) {
      odds.set(prior);
      for (let entry = first; entry < end; entry++) {
        const word = indices[entry] * scales.length;
        let frequency = 0;
        for (let topic = 0; topic < scales.length; topic++) {
          const leftOut = Math.min(leaveOut * values[entry] * chances[topic], own[word + topic]);
          frequency += uses[topic] = counts[word + topic] - leftOut;
        }
        const weight = trust * all / frequency;
        for (let topic = 0; topic < scales.length; topic++) odds[topic] *= 1 + weight * uses[topic] * scales[topic];
        normalize(odds);
      }
      // Half steps, since whole ones would swing between a topic and the rest.
      for (let topic = 0; topic < scales.length; topic++) {
        chances[topic] = round > 0 ? (chances[topic] + odds[topic]) / 2 : odds[topic];
      }
    }
  }
}
