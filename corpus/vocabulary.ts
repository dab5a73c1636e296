import { describe, errorAt, KedgeError, plural } from "../core/errors.ts";
import { checkLimit, type Limits } from "../core/limits.ts";

/** The words of a matrix, from a file of their own. */
export interface WordFile {
  name: string;
  words: string[];
}

/** `where` names two positions in the list, for a message. */
export function checkDistinct(
  words: readonly string[],
  source: string,
  where: (first: number, second: number) => string,
): void {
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

/** A word for each column of a matrix: those of the file, or else the columns' numbers from `firstId`. */
export function nameColumns([rows, cols]: readonly number[], file: WordFile | undefined, firstId: number): string[] {
  if (!file) return Array.from({ length: cols }, (_, index) => String(index + firstId));
  const { name, words } = file;
  if (words.length === cols) return words;
  const advice = words.length === rows ? ". It has as many rows, so transpose it: a row is a document" : "";
  const message = `${name} has ${
    plural(words.length, "word")
  }, but the matrix has ${cols}; wanted one for each${advice}`;
  throw new KedgeError("invalid-vocabulary", message);
}

/** gensim gives the highest id that is used as a matrix's number of words, and still writes the whole vocabulary. */
export function upToLastUsed(file: WordFile | undefined, count: number): WordFile | undefined {
  return file && { name: file.name, words: file.words.slice(0, count) };
}

/** The words of a request, checked, or each column's index where it gives none. */
export function givenVocabulary(words: readonly string[] | undefined, shape: readonly number[]): string[] {
  const named = nameColumns(shape, words && { name: "vocabulary", words: [...words] }, 0);
  if (words) checkDistinct(words, "vocabulary", (first, second) => `at indices ${first} and ${second}`);
  return named;
}

/** Reads one word a line, or the `id word documents` lines of gensim's `Dictionary.save_as_text`. */
export function parseWordFile(text: string, name: string, limits: Limits): WordFile {
  let lines: { word: string; line: number }[] = [];
  let line = 0;
  for (const [untrimmed] of text.matchAll(/[^\n]*\n?/g)) {
    line++;
    if (/\S/.test(untrimmed)) lines.push({ word: untrimmed.trim(), line });
    checkLimit(lines.length - 1, limits.words, `words or more in ${name}`);
  }
  const entries = lines.slice(/^\d+$/.test(lines[0]?.word) ? 1 : 0);
  if (entries.length > 0 && entries.every(({ word }) => /^\d+\t[^\t]+\t\d+$/.test(word))) {
    const byId = entries.map(({ word, line }) => ({ id: parseInt(word), word: word.split("\t")[1], line }));
    const misplaced = byId.sort((a, b) => a.id - b.id).findIndex(({ id }, position) => id !== position);
    if (misplaced >= 0) {
      const { id, line } = byId[misplaced];
      throw errorAt(
        "invalid-vocabulary",
        name,
        line,
        `found the id ${id}, wanted ${misplaced}: each id from 0 up, once`,
      );
    }
    lines = byId;
  }
  const words = lines.map(({ word }) => word);
  checkDistinct(words, name, (first, second) => `on lines ${lines[first].line} and ${lines[second].line}`);
  return { name, words };
}
