// Which words a topic is shown by, in a result and on the page alike.
import { rowOf } from "../../solvers/matrix/dense.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import { topicsFromCounts, type WordMatrix } from "../learn/recovery.ts";
import { DESCRIPTION } from "./constants.ts";

/** Whether a word has any real part in a topic. Solvers and smoothing leave traces of every word. */
export function isPresent(weight: number, topWeight: number): boolean {
  return weight > DESCRIPTION.trace * topWeight;
}

/**
 * In Chinese and Japanese text, most lone characters are stems or pieces of names. They help to find the topics, but
 * tell a reader little.
 */
export function listedWords(vocabulary: readonly string[], isText: boolean): (word: number) => boolean {
  const hides = isText && vocabulary.filter((word) => /^\p{sc=Han}./u.test(word)).length >= DESCRIPTION.manyHanWords;
  return (word) => !isLandmark(vocabulary[word]) && (!hides || !/^\p{sc=Han}$/u.test(vocabulary[word]));
}

/** The topics as their words alone give them, with zeros for any landmarks. */
export function withoutLandmarks({ wordTopic, prevalence }: WordMatrix, vocabulary: readonly string[]): WordMatrix {
  if (!vocabulary.some(isLandmark)) return { wordTopic, prevalence };
  const ofWords = structuredClone(wordTopic);
  vocabulary.forEach((word, row) => isLandmark(word) && rowOf(ofWords, row).fill(0));
  return { wordTopic: topicsFromCounts(ofWords).wordTopic, prevalence };
}
