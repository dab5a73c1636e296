import { type DenseMatrix, normalize, rowOf, scaleRows, transposeDense } from "../solvers/dense.ts";

/** Topics as numbers. */
export interface TopicMatrix {
  /** Topics by words: P(word | topic). */
  topicWord: DenseMatrix;
  /** P(topic). */
  prevalence: Float64Array;
}

/** Bayes' rule: from P(topic | word), words by topics, and P(word), to P(word | topic) and P(topic). */
export function recoverTopics(weights: DenseMatrix, probabilities: Float64Array): TopicMatrix {
  return topicsFromCounts(scaleRows(weights, probabilities));
}

/** From how often each word is used in each topic, words by topics. */
export function topicsFromCounts(counts: DenseMatrix): TopicMatrix {
  const topicWord = transposeDense(counts);
  const prevalence = Float64Array.from({ length: counts.cols }, (_, topic) => normalize(rowOf(topicWord, topic)));
  normalize(prevalence);
  return { topicWord, prevalence };
}
