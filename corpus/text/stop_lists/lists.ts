import { fold } from "../folding.ts";
import { BALTO_SLAVIC } from "./balto_slavic.ts";
import { EAST_ASIAN } from "./east_asian.ts";
import { ENGLISH } from "./english.ts";
import { GERMANIC } from "./germanic.ts";
import { INDO_IRANIAN } from "./indo_iranian.ts";
import { NEGATORS } from "./negators.ts";
import { OTHER_FAMILIES } from "./other_families.ts";
import { isPublishedAmong, PUBLISHED_LANGUAGES, publishedWords } from "./published.ts";
import { ROMANCE } from "./romance.ts";

const OWN: Record<string, Record<string, string>> = {
  en: ENGLISH,
  ...BALTO_SLAVIC,
  ...EAST_ASIAN,
  ...GERMANIC,
  ...INDO_IRANIAN,
  ...OTHER_FAMILIES,
  ...ROMANCE,
};

/** The other way in which a language is commonly typed. Its list has every word in both. */
const RESPELLINGS: Record<string, (words: string) => string> = {
  fa: (words) => words.replaceAll("ی", "ي").replaceAll("ک", "ك"),
  ro: (words) => words.replaceAll("ș", "ş").replaceAll("ț", "ţ"),
  ru: (words) => words.replaceAll("ё", "е"),
  yi: (words) => words.replaceAll("ײ", "יי"),
};

/** The ISO 639-1 codes that have a stop list, English first. */
export const LANGUAGES: readonly string[] = [
  "en",
  ...[...Object.keys(OWN), ...PUBLISHED_LANGUAGES].filter((code) => code !== "en").sort(),
];

/** English turns up in every language, in titles and quotations. */
export const BORROWED_STOPWORDS: readonly string[] = "the of and with from for that this you to".split(" ");

const lists = new Map<string, readonly string[]>();

/**
 * The words of one of `LANGUAGES` that carry no subject, each a token as the scanner gives it. A word that is also a
 * common noun, adjective or full verb is not among them.
 */
export function functionWords(language: string): readonly string[] {
  let words = lists.get(language);
  if (words === undefined) {
    const own = OWN[language];
    words = [...new Set(own ? wordsIn(Object.values(own).join(" "), language) : publishedWords(language))];
    lists.set(language, words);
  }
  return words;
}

/** Some classes of them, such as "determiners". A published list has no classes. */
export function functionWordsOfClass(language: string, classes: string[]): string[] {
  return classes.flatMap((name) => OWN[language]?.[name] ? wordsIn(OWN[language][name], language) : []);
}

/** Those of a language's function words that are among some `words`. */
export function functionWordsAmong(language: string, words: { has(word: string): boolean }): string[] {
  if (!OWN[language] && !isPublishedAmong(language, words)) return [];
  return functionWords(language).filter((word) => words.has(word));
}

/**
 * The function words that negate the word after them, each with the spelling in which to show the negation. The record
 * has no prototype, so any token can be looked up in it.
 */
export function negators(language: string): Readonly<Record<string, string>> {
  const shownAs: Record<string, string> = Object.create(null);
  for (const [shown, forms] of Object.entries(NEGATORS[language] ?? {})) {
    for (const form of wordsIn(`${shown} ${forms}`, language)) shownAs[form] = shown;
  }
  return shownAs;
}

/** Spells out a list, in which braces give a paradigm: "kein{,e,er}" stands for kein, keine and keiner. */
function wordsIn(list: string, language: string): string[] {
  const words: string[] = [];
  const add = (pattern: string): void => {
    const open = pattern.indexOf("{");
    if (open < 0) return void words.push(pattern);
    const close = pattern.indexOf("}", open);
    const [before, after] = [pattern.slice(0, open), pattern.slice(close + 1)];
    for (const choice of pattern.slice(open + 1, close).split(",")) add(before + choice + after);
  };
  const spelt = `${list} ${RESPELLINGS[language]?.(list) ?? ""}`;
  // The scanner drops Hebrew and Arabic vowel marks.
  (/[\u0591-\u0670]/.test(spelt) ? fold(spelt) : spelt).trim().split(/\s+/).forEach(add);
  return words;
}
