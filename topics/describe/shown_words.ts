// Which words a topic is shown by, in a result and on the page alike.

/** With this many longer words of Han characters, there are enough to describe topics by. */
const MANY_HAN_WORDS = 500;

/** Whether a word has any real part in a topic. Solvers and smoothing leave traces of every word. */
export function isPresent(weight: number, topWeight: number): boolean {
  return weight > 2e-3 * topWeight;
}

/**
 * In Chinese and Japanese text, most lone characters are stems or pieces of names. They help to find the topics, but
 * tell a reader little.
 */
export function hidesLoneHan(vocabulary: readonly string[]): boolean {
  return vocabulary.filter((word) => /^\p{sc=Han}./u.test(word)).length >= MANY_HAN_WORDS;
}

export function isLoneHan(word: string): boolean {
  return /^\p{sc=Han}$/u.test(word);
}
