import type { TextSettings } from "../../corpus/text/counting.ts";
import type { Model } from "../fit/state.ts";

/** The pseudo-count that a document's topics share. It makes its shares unique, and barely moves them. */
const PRIOR_STRENGTH = 0.1;

/** Topics that can be kept, and applied to new documents. */
export interface TopicModel {
  method: string;
  /** By topic number. */
  labels: string[];
  prevalence: number[];
  /** What each topic is given in every document, in counts. */
  prior: number[];
  vocabulary: string[];
  /** P(word | topic), word after word: for k topics, word w's weight in topic t is at w · k + t. */
  weights: Float32Array;
  /** Null for a model that was fitted to no text. */
  text: TextSettings | null;
}

/** Rounds a fit as its file will, so that a model gives the same bits whether or not it has been saved. */
export function toTopicModel(
  { wordTopic, prevalence }: Model,
  rest: Pick<TopicModel, "method" | "labels" | "vocabulary" | "text">,
): TopicModel {
  const weights = new Float32Array(wordTopic.values);
  return {
    ...rest,
    prevalence: [...prevalence],
    prior: rest.labels.map(() => PRIOR_STRENGTH / wordTopic.cols),
    weights,
  };
}
