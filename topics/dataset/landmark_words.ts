// In a vocabulary, a landmark is spelt with a character that Unicode keeps for a program's own use.
import { LANDMARKS } from "../recipe.ts";

const MARK = "\ufdd0";

export function landmarkWord(level: number, row: number): string {
  return `${MARK}${level}.${row}`;
}

export function isLandmark(word: string): boolean {
  return word.startsWith(MARK);
}

/** A topic's `uses` of each word, with landmarks counted in full, for judging what the topic is about. */
export function inFull(uses: Float64Array, vocabulary: readonly string[]): Float64Array {
  return uses.map((count, word) => isLandmark(vocabulary[word]) ? count / LANDMARKS.weight : count);
}
