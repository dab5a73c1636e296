import { columnSums, type DenseMatrix, normalize, scaleRows, sum, transposeDense } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";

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
 * From how often each word is used in each topic, words by topics, in place. A word's `smoothing` is added in every
 * topic. With `isSorted` the topics come by falling prevalence, and `order` has the column that each came from.
 */
export function topicsFromCounts(
  counts: DenseMatrix,
  { smoothing = new Float64Array(counts.rows), isSorted = false }: { smoothing?: Float64Array; isSorted?: boolean } =
    {},
): WordMatrix & { order: number[] } {
  const { rows: words, cols: topics, values } = counts;
  const added = sum(smoothing);
  const totals = columnSums(counts).map((total) => total + added);
  const order = isSorted ? positionsOfLargest(totals, topics) : [...totals.keys()];
  const prevalence = Float64Array.from(order, (topic) => totals[topic]);
  const [sources, divisors, row] = [
    Int32Array.from(order),
    prevalence.map((total) => total || 1),
    new Float64Array(topics),
  ];
  const divide = (word: number): void => {
    for (let topic = 0; topic < topics; topic++) {
      row[topic] = (values[word * topics + sources[topic]] + smoothing[word]) / divisors[topic];
    }
    values.set(row, word * topics);
  };
  for (let word = 0; word < words; word++) divide(word);
  normalize(prevalence);
  return { wordTopic: counts, prevalence, order };
}
