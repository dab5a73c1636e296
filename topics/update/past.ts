import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { History, Mixture } from "../model/topic_model.ts";

/** The counts that a model was made of. */
export interface Past {
  /** Words by topics. */
  counts: DenseMatrix;
  /** By word, and by topic. */
  frequencies: Float64Array;
  sizes: Float64Array;
  /** By word: how many documents had it. */
  spread: readonly number[];
  /** How many words have any counts. */
  used: number;
}

export function pastOf({ weights, prevalence }: Mixture, { tokens, smoothing, spread }: History): Past {
  const topics = prevalence.length;
  const counts = zeros(weights.length / topics, topics);
  const [frequencies, sizes] = [new Float64Array(counts.rows), new Float64Array(topics)];
  for (let word = 0, at = 0; word < counts.rows; word++) {
    for (let topic = 0; topic < topics; topic++, at++) {
      const count = counts.values[at] = Math.max(weights[at] * prevalence[topic] * tokens - smoothing, 0);
      frequencies[word] += count;
      sizes[topic] += count;
    }
  }
  return { counts, frequencies, sizes, spread, used: frequencies.filter((frequency) => frequency > 0).length };
}
