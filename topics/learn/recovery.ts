import {
  columnSums,
  type DenseMatrix,
  normalize,
  rowOf,
  scaleRows,
  sum,
  transposeDense,
} from "../../solvers/matrix/dense.ts";

/** Topics as numbers. */
export interface TopicMatrix {
  /** Topics by words: P(word | topic). */
  topicWord: DenseMatrix;
  /** P(topic). */
  prevalence: Float64Array;
}

/** The same, as a fit holds them. */
export interface WordMatrix {
  /** Words by topics: P(word | topic). */
  wordTopic: DenseMatrix;
  prevalence: Float64Array;
}

/** With what it takes to get the counts back. `tokens` is their sum, with the smoothing. */
export interface CountedTopics extends WordMatrix {
  tokens: number;
  smoothing: number;
}

/** From P(topic | word) and P(word) to P(word and topic), in a new array. */
export function countsFromWeights(weights: DenseMatrix, probabilities: Float64Array): DenseMatrix {
  return scaleRows({ ...weights, values: weights.values.slice() }, probabilities);
}

/** Bayes' rule: from P(topic | word), words by topics, and P(word), to P(word | topic) and P(topic). */
export function recoverTopics(weights: DenseMatrix, probabilities: Float64Array): TopicMatrix {
  const { wordTopic, prevalence } = topicsFromCounts(countsFromWeights(weights, probabilities));
  return { topicWord: transposeDense(wordTopic), prevalence };
}

/**
 * From how often each word is used in each topic, words by topics, in place. `smoothing` is added in every topic to each
 * word that has any counts.
 */
export function topicsFromCounts(counts: DenseMatrix, smoothing = 0): CountedTopics {
  const { rows: words, cols: topics, values } = counts;
  const smooth = (row: Float64Array): void => {
    if (sum(row) > 0) { for (let topic = 0; topic < topics; topic++) row[topic] += smoothing; }
  };
  for (let word = 0; word < words && smoothing > 0; word++) smooth(rowOf(counts, word));
  const prevalence = columnSums(counts);
  const divide = (start: number): void => {
    for (let topic = 0; topic < topics; topic++) values[start + topic] /= prevalence[topic] || 1;
  };
  for (let word = 0; word < words; word++) divide(word * topics);
  return { wordTopic: counts, tokens: normalize(prevalence), prevalence, smoothing };
}
