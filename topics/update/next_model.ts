// From the old counts and the new ones to the updated model's numbers.
import { columnSums, type DenseMatrix, rowOf, sum, zeros } from "../../solvers/matrix/dense.ts";
import { topicsFromCounts } from "../learn/recovery.ts";
import { type History, type Mixture, type Parts, type Scored, toMixture } from "../model/topic_model.ts";
import { SAMPLE_SIZE } from "../tag/trust/sample.ts";
import type { Batch } from "./batch.ts";
import { LEARNING } from "./constants.ts";
import type { Past } from "./past.ts";

/** The new documents' scores are at most this share of those that a model keeps. They may all be of one kind. */
const MOST_FRESH_SCORES = 0.75;

/** `divided` has the batch's counts for the old parts, and then for the new topics. The history has the old scores still. */
export function addCounts(
  parts: Parts,
  history: History,
  past: Past,
  batch: Batch,
  divided: DenseMatrix,
): { parts: Parts; history: History } {
  const counts = reviseCounts(past, batch, divided);
  const spread = batch.vocabulary.map((_, word) => history.spread[word] ?? 0);
  batch.words.forEach((word, col) => spread[word] += batch.df[col]);
  const smoothing = Math.max(
    history.smoothing,
    LEARNING.smoothing[batch.meanLength <= LEARNING.short.length ? "short" : "long"],
  );
  const { tokens, mixture } = mixtureFromCounts(counts, smoothing);
  const [old, firstNew] = [parts.topics.length, Math.max(...parts.topics) + 1];
  return {
    parts: { ...mixture, topics: mixture.prior.map((_, part) => parts.topics[part] ?? firstNew + part - old) },
    history: { ...history, tokens, smoothing, spread, common: batch.common },
  };
}

/** The topics that some counts make, words by topics, and their total. It writes over the counts. */
export function mixtureFromCounts(counts: DenseMatrix, smoothing: number): { mixture: Mixture; tokens: number } {
  const added = new Float64Array(counts.rows).map((_, word) => sum(rowOf(counts, word)) > 0 ? smoothing : 0);
  const tokens = sum(counts.values) + counts.cols * sum(added);
  return { tokens, mixture: toMixture(topicsFromCounts(counts, { smoothing: added })) };
}

/** The sum of the old counts and the new, with the old topics' part of each word divided more as the new counts have it. */
function reviseCounts(past: Past, { words, vocabulary, meanLength }: Batch, divided: DenseMatrix): DenseMatrix {
  const old = past.sizes.length;
  const counts = zeros(vocabulary.length, divided.cols);
  for (let word = 0; word < past.counts.rows; word++) rowOf(counts, word).set(rowOf(past.counts, word));
  const { least, more, ripe } = LEARNING.revision;
  const say = past.sizes.map((size) => least + more / (1 + (size / meanLength / ripe) ** 2));
  // Each topic is scaled back to its true size, so that one that has grown takes no words from the others by that alone.
  const fresh = columnSums(divided);
  const scales = past.sizes.map((size, topic) => (size + fresh[topic]) / (size + (1 + say[topic]) * fresh[topic]) || 1);
  for (let word = 0, col = 0; word < counts.rows; word++) {
    const row = rowOf(counts, word);
    const own = words[col] === word ? rowOf(divided, col++) : undefined;
    let [frequency, revised] = [0, 0];
    for (let topic = 0; topic < old; topic++) {
      const count = own?.[topic] ?? 0;
      frequency += row[topic] + count;
      revised += row[topic] = (row[topic] + (1 + say[topic]) * count) * scales[topic];
    }
    for (let topic = 0; topic < old && revised > 0; topic++) row[topic] *= frequency / revised;
    if (own) row.set(own.subarray(old), old);
  }
  return counts;
}

/**
 * A sample of both lists, for a batch that is `share` of all tokens. The old scores were those of a model that knew
 * less, so they fade twice as fast as their documents' share does.
 */
export function mixScores(old: Scored[], fresh: Scored[], share: number): Scored[] {
  const freshShare = Math.min(1 - (1 - share) ** 2, MOST_FRESH_SCORES);
  const size = Math.min(old.length + fresh.length, 2 * SAMPLE_SIZE, old.length / (1 - freshShare) || Infinity);
  const evenly = (scores: Scored[], wanted: number): Scored[] => {
    const [sorted, taken] = [
      scores.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]),
      Math.min(Math.round(wanted), scores.length),
    ];
    return Array.from({ length: taken }, (_, at) => sorted[Math.floor((at + 0.5) * sorted.length / taken)]);
  };
  const taken = evenly(fresh, old.length > 0 ? freshShare * size : size);
  return [...evenly(old, size - taken.length), ...taken];
}
