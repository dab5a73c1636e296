import type { TextSettings } from "../../corpus/text/settings.ts";
import type { WordMatrix } from "../fit/recovery.ts";
import { DOCUMENT_PRIOR } from "../recipe.ts";

/** Topics that can be kept, and applied to new documents. */
export interface TopicModel {
  method: string;
  /** By topic number. */
  labels: string[];
  /** Absent in a model of version 1, whose labels serve as its names. */
  names?: string[];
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
  { wordTopic, prevalence }: WordMatrix,
  rest: Pick<TopicModel, "method" | "labels" | "names" | "vocabulary" | "text">,
): TopicModel {
  const weights = new Float32Array(wordTopic.values);
  return {
    ...rest,
    prevalence: [...prevalence],
    prior: rest.labels.map(() => DOCUMENT_PRIOR / wordTopic.cols),
    weights,
  };
}
