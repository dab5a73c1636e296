/** Two words that are kept as one wherever the second directly follows the first. */
export type Phrase = readonly [first: string, second: string];

/** Gives the same string for the forms of one word. */
export type Stemmer = (word: string) => string;

/** All that it takes to read new text as a model's own was read. */
export interface TextSettings {
  /** ISO 639-1 codes. */
  languages: string[];
  stopwords: string[];
  /** The phrases to join, round by round. */
  phrases: Phrase[][];
  /** Absent in a model of version 1, whose words are plain runs of letters, and which neither cleans nor stems. */
  rules?: TextRules;
}

export interface TextRules {
  /** Whether markup, machine text and repeated text are passed over. */
  clean: boolean;
  /** Whether the forms of a word count as one. */
  stem: boolean;
  /** The hashes of runs of words and of short lines that are boilerplate. */
  boilerplate: number[];
  /** The phrases that cleaning never removes. */
  keep?: readonly string[];
  /** The words of each kept phrase or seed that would otherwise lose some. */
  terms?: string[][];
  /** The mixes of letters and digits that are words. Without it, all but account numbers are. */
  codes?: string[];
  /** By language, where there are several: the stop words that only its documents lose. */
  ownStopwords: string[][];
  /** Those of them that are also common in the documents of another language, and so tell nothing of a document's. */
  falseFriends: string[];
  /** By language: the words to be stemmed as its own, although an earlier language has the same script. */
  foreignWords: string[][];
  /** Pairs that are one word where a hyphen joins them. */
  compounds: Phrase[];
  /** For each stop word that negates what follows it, how that is spelt in a negation. */
  negators: [word: string, spelling: string][];
  /** The words that make a term of their own with such a spelling. */
  negations: Phrase[];
}

/** With more languages than this, every document loses the stop words of all. */
export const MOST_LANGUAGES = 30;
