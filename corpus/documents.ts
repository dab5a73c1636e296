import { fromEntries } from "../solvers/sparse.ts";
import type { Corpus, DocumentInput } from "./corpus.ts";
import { EntryList } from "./entry_list.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { ENGLISH_STOPWORDS } from "./stopwords.ts";
import { fold, splitWords, toWord } from "./tokens.ts";

const DROPPED = -1;

export function isRawText(document: DocumentInput): boolean {
  return typeof document === "string" || document.tokens === undefined;
}

/** Counts the words of each document. The vocabulary is in order of first appearance. */
export function countWords(
  documents: readonly DocumentInput[],
  stopwords: readonly string[] = ENGLISH_STOPWORDS,
): Corpus {
  checkLimit(documents.length, LIMITS.documents, "documents");
  const stopSet = new Set(stopwords.map(fold));
  const wordIds = new Map<string, number>();
  // Text repeats itself, so each distinct run of characters is judged once.
  const runIds = new Map<string, number>();
  const tally: number[] = [];
  const entries = new EntryList();

  function idOfWord(word: string): number {
    if (!wordIds.has(word)) {
      checkLimit(wordIds.size + 1, LIMITS.words, "distinct words or more");
      wordIds.set(word, tally.push(0) - 1);
    }
    return wordIds.get(word)!;
  }

  function idOfRun(run: string): number {
    let id = runIds.get(run);
    if (id === undefined) {
      const word = toWord(run, stopSet);
      id = word === null ? DROPPED : idOfWord(word);
      // Numbers are endless, and would fill the map.
      if (runIds.size < 2 * LIMITS.words) runIds.set(run, id);
    }
    return id;
  }

  documents.forEach((document, row) => {
    const { text = "", tokens } = typeof document === "string" ? { text: document } : document;
    const ids = tokens ? tokens.map(idOfWord) : splitWords(text).map(idOfRun);
    for (const id of ids.filter((id) => id !== DROPPED && tally[id]++ === 0)) {
      entries.push(row, id, tally[id]);
      tally[id] = 0;
    }
  });
  return { counts: fromEntries(documents.length, wordIds.size, entries.entries()), vocabulary: [...wordIds.keys()] };
}
