import { type DenseMatrix, normalize, rowOf, zeros } from "../solvers/dense.ts";

/** Topics as numbers. */
export interface TopicMatrix {
  /** Topics by words: P(word | topic). */
  topicWord: DenseMatrix;
  /** P(topic). */
  prevalence: Float64Array;
}

/** Bayes' rule: from P(topic | word), words by topics, and P(word), to P(word | topic) and P(topic). */
export function recoverTopics(weights: DenseMatrix, probabilities: Float64Array): TopicMatrix {
  const { rows: words, cols: topics } = weights;
  const topicWord = zeros(topics, words);
  // A band of words at a time, so that transposing stays in the cache.
  for (let first = 0; first < words; first += 64) {
    for (let topic = 0; topic < topics; topic++) {
      for (let word = first; word < Math.min(first + 64, words); word++) {
        topicWord.values[topic * words + word] = weights.values[word * topics + topic] * probabilities[word];
      }
    }
  }
  const prevalence = Float64Array.from({ length: topics }, (_, topic) => normalize(rowOf(topicWord, topic)));
  normalize(prevalence);
  return { topicWord, prevalence };
}
