import type { Pausable } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { discard, sum } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import type { Shards } from "../../solvers/matrix/shards.ts";
import type { Documents } from "./documents.ts";
import { detectLanguages, stopList } from "./languages.ts";
import { countPassages, cutIntoPassages, type Passages } from "./passages.ts";
import { findPhrases, joinPhrases, type Phrase } from "./phrases.ts";
import { countRuns, toWords, type WordStream } from "./words.ts";

/** A second round joins phrases to words and to each other, as in "new york times". */
const PHRASE_ROUNDS = 2;
const FEWEST_PHRASE_DOCUMENTS = 5;
/** Stop words are among this many of a text's commonest words. */
const TELLING_WORDS = 2000;

/** All that it takes to read new text as a model's own was read. */
export interface TextSettings {
  /** ISO 639-1 codes. */
  languages: string[];
  stopwords: string[];
  /** The phrases to join, round by round. */
  phrases: Phrase[][];
}

export interface TextOptions {
  /** Codes with commas between them, or "auto". */
  language?: string;
  stopwords?: readonly string[];
  noPhrases?: boolean;
}

/** Counts whose rows are documents or passages of them. */
export type CountedText = { counts: Shards; vocabulary: string[] } & Omit<Passages, "ends">;

/**
 * Chooses the settings from the text, and counts its words. `fewestRows` gives how many rows a word must be in to
 * outlast trimming: a rarer phrase would be lost, and its words with it.
 */
export function* countText(
  documents: Documents,
  { language, stopwords: own, noPhrases }: TextOptions,
  fewestRows: (rows: number) => number,
  resources: Resources,
): Pausable<CountedText & { settings: TextSettings; stopLists: string[] }> {
  const languages = language && language !== "auto" ? language.split(",") : languagesOf(documents);
  const stopLists = own === undefined || (own.length > 0 && language) ? languages : [];
  const stopwords = [...new Set([...stopLists.flatMap(stopList), ...own ?? []])];
  const stream = toWords(documents, languages, stopwords);

  const phrases: Phrase[][] = [];
  for (let round = 0; round < PHRASE_ROUNDS && documents.hasText && !noPhrases; round++) {
    yield (round + 1) / (PHRASE_ROUNDS + 2);
    const { ends } = cutIntoPassages(stream, true);
    const fewest = Math.max(FEWEST_PHRASE_DOCUMENTS, Math.log2(ends.length), fewestRows(ends.length));
    const found = findPhrases({ ...stream, ends }, fewest);
    if (found.length === 0) break;
    joinPhrases(stream, found);
    phrases.push(found);
  }
  yield (PHRASE_ROUNDS + 1) / (PHRASE_ROUNDS + 2);
  return { ...count(stream, documents.hasText, resources), settings: { languages, stopwords, phrases }, stopLists };
}

/** Counts words by a model's settings. `given` has the words that came as tokens alone. */
export function recountText(
  documents: Documents,
  settings: TextSettings,
  resources: Resources,
): CountedText & { given: Set<string> } {
  const stream = toWords(documents, settings.languages, settings.stopwords);
  for (const phrases of settings.phrases) joinPhrases(stream, phrases);
  return { ...count(stream, false, resources), given: stream.words.given };
}

function count(stream: WordStream, mayCut: boolean, resources: Resources): CountedText {
  const passages = cutIntoPassages(stream, mayCut);
  const corpus = countPassages(stream, passages, resources);
  discard(stream.tokens);
  return { ...corpus, firstRows: passages.firstRows, cutDocuments: passages.cutDocuments };
}

function languagesOf(documents: Documents): string[] {
  const { scanner } = documents;
  const counts = countRuns(documents).map((count, run) => scanner.isGiven(run) ? 0 : count);
  const commonest = positionsOfLargest(counts, TELLING_WORDS).filter((run) => counts[run] > 0);
  return detectLanguages(new Map(commonest.map((run) => [scanner.runs[run], counts[run]])), sum(counts));
}
