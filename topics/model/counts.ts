// The one way from counts to a model, and the way back.
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { CountedTopics } from "../learn/recovery.ts";
import { DOCUMENT_PRIOR } from "../recipe.ts";
import { estimateHistory } from "./estimated_history.ts";
import { type History, joinParts, type Mixture, partsOf, type TopicModel } from "./topic_model.ts";

type Fields = Omit<TopicModel, keyof Mixture | "history" | "parts"> & {
  history?: Omit<History, "tokens" | "smoothing">;
};

/**
 * It rounds the weights as the file will, so that a model gives the same bits whether or not it has been saved. `owners`
 * has the topic of each of the first columns, where some are merged. A co-occurrence matrix has no `history`.
 */
export function modelFromCounts(
  { wordTopic: { cols, values }, prevalence, tokens, smoothing }: CountedTopics,
  { method, names, origins, vocabulary, text, meaning, history }: Fields,
  owners: readonly number[] = [],
): TopicModel {
  const prior = Array<number>(cols).fill(DOCUMENT_PRIOR / cols);
  const mixture = { prevalence: [...prevalence], prior, weights: new Float32Array(values) };
  const topics = prior.map((_, part) => owners[part] ?? part - (cols - names.length));
  return {
    ...{ method, names, origins, vocabulary, text, ...meaning && { meaning } },
    ...joinParts({ ...mixture, topics }),
    history: history ? { ...history, tokens, smoothing } : estimateHistory(mixture),
  };
}

/** Words by parts, with zeros for any `words` beyond the model's. */
export function countsOfModel(model: TopicModel, words: number): DenseMatrix {
  const [{ weights, prevalence }, { tokens, smoothing }] = [partsOf(model), model.history];
  const counts = zeros(words, prevalence.length);
  for (let at = 0; at < weights.length; at++) {
    counts.values[at] = Math.max(weights[at] * prevalence[at % counts.cols] * tokens - smoothing, 0);
  }
  return counts;
}
