import {
  columnSums,
  type DenseMatrix,
  normalize,
  positionsOfLargest,
  rowOf,
  scaleRows,
  sum,
  transposeDense,
  zeros,
} from "../solvers/dense.ts";

/** Topics as numbers. */
export interface TopicMatrix {
  /** Topics by words: P(word | topic). */
  topicWord: DenseMatrix;
  /** P(topic). */
  prevalence: Float64Array;
}

/** Bayes' rule: from P(topic | word), words by topics, and P(word), to P(word | topic) and P(topic). */
export function recoverTopics(weights: DenseMatrix, probabilities: Float64Array): TopicMatrix {
  const topicWord = transposeDense(scaleRows(weights, probabilities));
  const prevalence = Float64Array.from({ length: weights.cols }, (_, topic) => normalize(rowOf(topicWord, topic)));
  normalize(prevalence);
  return { topicWord, prevalence };
}

/**
 * From how often each word is used in each topic, words by topics, with the word's `smoothing` added in every topic.
 * The topics come by falling prevalence, and `order` has the column of each.
 */
export function topicsByPrevalence(
  counts: DenseMatrix,
  smoothing: Float64Array = new Float64Array(counts.rows),
): TopicMatrix & { order: number[] } {
  const { rows: words, cols: topics } = counts;
  const added = sum(smoothing);
  const totals = columnSums(counts).map((total) => total + added);
  const order = positionsOfLargest(totals, topics);
  const topicWord = zeros(topics, words);
  const fill = (row: number, topic: number, first: number, end: number): void => {
    for (let word = first; word < end; word++) {
      topicWord.values[row * words + word] = (counts.values[word * topics + topic] + smoothing[word]) /
        (totals[topic] || 1);
    }
  };
  // A band of words at a time, so that both sides stay in the cache.
  for (let first = 0; first < words; first += 128) {
    order.forEach((topic, row) => fill(row, topic, first, Math.min(first + 128, words)));
  }
  const prevalence = Float64Array.from(order, (topic) => totals[topic]);
  normalize(prevalence);
  return { topicWord, prevalence, order };
}
