// One pass over new documents. It keeps nothing for any document, so it is a plain sum: the sums of any partitions of the
// documents add up to those of the whole.
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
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
}

/** With M a document's counts by topic, and n their sum. */
export interface Sums {
  /** Words by topics: how the documents' counts were divided. */
  counts: DenseMatrix;
  /** By topic: how many documents have most of it. */
  documents: Float64Array;
  /** Topics by topics: Σ M Mᵀ / n. */
  products: DenseMatrix;
  /** By topic: Σ M², and Σ M n. */
  squares: Float64Array;
  weighted: Float64Array;
}

export function emptySums(words: number, topics: number): Sums {
  const [documents, squares, weighted] = [0, 1, 2].map(() => new Float64Array(topics));
  return { counts: zeros(words, topics), products: zeros(topics, topics), documents, squares, weighted };
}

/** Divides each count of some documents among the topics, by collapsed variational Bayes, and adds the parts to `sums`. */
export function addDocuments({ rows, offsets, indices, values }: SparseMatrix, beliefs: Beliefs, sums: Sums): void {
  const topics = beliefs.totals.length;
  const [counts, own, divided] = [beliefs.counts.values, beliefs.own.values, sums.counts.values];
  const scales = beliefs.totals.map((total) => 1 / total);
  const prior = LEARNING.documentPrior / topics;
  const inDocument = new Float64Array(topics);
  let longest = 0;
  for (let row = 0; row < rows; row++) longest = Math.max(longest, offsets[row + 1] - offsets[row]);
  const shares = new Float64Array(longest * topics);

  function start(entry: number, at: number): void {
    const word = indices[entry] * topics;
    let total = 0;
    for (let topic = 0; topic < topics; topic++) total += shares[at + topic] = counts[word + topic] * scales[topic];
    const scale = 1 / total;
    for (let topic = 0; topic < topics; topic++) inDocument[topic] += values[entry] * (shares[at + topic] *= scale);
  }

  function divideAgain(entry: number, at: number): void {
    const word = indices[entry] * topics;
    const count = values[entry];
    const one = Math.min(count, 1);
    const repeats = LEARNING.repeats * (count - one);
    const out = one * LEARNING.own;
    let total = 0;
    for (let topic = 0; topic < topics; topic++) {
      const share = shares[at + topic];
      const others = inDocument[topic] -= count * share;
      const left = out * share < own[word + topic] ? out * share : own[word + topic];
      total += shares[at + topic] = (others + repeats * share + prior) * (counts[word + topic] - left) * scales[topic];
    }
    const scale = 1 / total;
    for (let topic = 0; topic < topics; topic++) inDocument[topic] += count * (shares[at + topic] *= scale);
  }

  function addRow(first: number, end: number): void {
    inDocument.fill(0);
    for (let entry = first; entry < end; entry++) start(entry, (entry - first) * topics);
    for (let sweep = 0; sweep < LEARNING.sweeps; sweep++) {
      for (let entry = first; entry < end; entry++) divideAgain(entry, (entry - first) * topics);
    }
    let length = 0;
    for (let entry = first, at = 0; entry < end; entry++) {
      const word = indices[entry] * topics;
      for (let topic = 0; topic < topics; topic++) divided[word + topic] += values[entry] * shares[at++];
      length += values[entry];
    }
    addShares(inDocument, length, sums);
  }

  for (let row = 0; row < rows; row++) addRow(offsets[row], offsets[row + 1]);
}

/** A topic with less of a document than this adds next to nothing to the products. */
const TRACE = 0.02;

function addShares(inDocument: Float64Array, length: number, { documents, products, squares, weighted }: Sums): void {
  const topics = inDocument.length;
  let main = 0;
  for (let topic = 0; topic < topics; topic++) {
    const count = inDocument[topic];
    if (count > inDocument[main]) main = topic;
    squares[topic] += count * count;
    weighted[topic] += count * length;
    if (count < TRACE * length) continue;
    for (let other = 0; other < topics; other++) {
      products.values[topic * topics + other] += count * inDocument[other] / length;
    }
  }
  documents[main]++;
}
