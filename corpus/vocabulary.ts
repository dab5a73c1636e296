import { describe, KedgeError, plural } from "./errors.ts";

/**
 * Checks that `words` name a matrix's `size` columns, once each. `where` names positions in the list, for messages.
 */
function checkVocabulary(
  words: readonly string[],
  size: number,
  source: string,
  where: (first: number, second: number) => string,
): void {
  if (words.length !== size) {
    const message = `${source} has ${plural(words.length, "word")}, but the matrix has ${size}; wanted one for each`;
    throw new KedgeError("invalid-vocabulary", message);
  }
  const positions = new Map<string, number>();
  words.forEach((word, position) => {
    const first = positions.get(word);
    if (first !== undefined) {
      const message = `${source} has ${describe(word)} twice, ${where(first, position)}; wanted each word once`;
      throw new KedgeError("invalid-vocabulary", message);
    }
    positions.set(word, position);
  });
}

/** The words of a request, checked, or each column's index where it gives none. */
export function givenVocabulary(words: readonly string[] | undefined, size: number): string[] {
  if (words === undefined) return Array.from({ length: size }, (_, index) => String(index));
  checkVocabulary(words, size, "vocabulary", (first, second) => `at indices ${first} and ${second}`);
  return [...words];
}

/** The lines of a word list that hold anything, trimmed, with their numbers. */
function wordLines(text: string): { word: string; line: number }[] {
  return text.split(/\r\n?|\n/).map((word, index) => ({ word: word.trim(), line: index + 1 }))
    .filter(({ word }) => word !== "");
}

/** Reads a vocabulary file: one word a line. */
export function parseVocabulary(text: string, size: number, source: string): string[] {
  const lines = wordLines(text);
  const words = lines.map(({ word }) => word);
  checkVocabulary(words, size, source, (first, second) => `on lines ${lines[first].line} and ${lines[second].line}`);
  return words;
}
