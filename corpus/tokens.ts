/** Letters with their combining marks, and any digits or inner apostrophes among them. */
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:'[\p{L}\p{M}]+)*/gu;
const LETTER = /\p{L}/u;
const URL_PATTERN = /\b(?:https?:\/\/|www\.)\S+/g;

/** One spelling for text that reads the same. */
export function fold(text: string): string {
  return text.normalize("NFKC").toLowerCase().replaceAll("’", "'");
}

/** Splits text into folded runs of word characters, leaving out web addresses. */
export function splitWords(text: string): string[] {
  return fold(text).replace(URL_PATTERN, " ").match(WORD) ?? [];
}

/** The word that a run stands for, without its possessive; null for a number, a lone character or a stop word. */
export function toWord(run: string, stopwords: ReadonlySet<string>): string | null {
  const word = run.endsWith("'s") ? run.slice(0, -2) : run;
  return word.length > 1 && LETTER.test(word) && !stopwords.has(run) && !stopwords.has(word) ? word : null;
}
