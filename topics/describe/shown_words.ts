// Which words a topic is shown by, in a result and on the page alike.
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
  return (word) => !hides || !/^\p{sc=Han}$/u.test(vocabulary[word]);
}
