import { UNSPACED } from "./folding.ts";
import { BORROWED_STOPWORDS, functionWords, LANGUAGES } from "./stop_lists/lists.ts";

export { LANGUAGES };

/**
 * What it takes to be found: a list must cover this share of the tokens, with this many of its words. A further
 * language counts only what the earlier ones left, and needs more words, since lists share many by chance.
 */
const EVIDENCE = { first: { share: 0.05, words: 4 }, further: { share: 0.03, words: 15 } };

export function stopList(language: string): readonly string[] {
  return [...functionWords(language), ...BORROWED_STOPWORDS];
}

/** Whether a word could be told from an initial or a letter in a formula. */
function isTelling(word: string): boolean {
  return word.length > 1 || UNSPACED.test(word);
}

/**
 * The languages whose stop words a text uses, the most used first. English if there are none, as in headlines or text
 * that has been cleaned. `counts` has the commonest words among the text's `tokens`, and is used up.
 */
export function detectLanguages(counts: Map<string, number>, tokens: number): string[] {
  const found: string[] = [];
  while (true) {
    const needed = found.length === 0 ? EVIDENCE.first : EVIDENCE.further;
    let best = { language: "", covered: needed.share * tokens, words: [] as string[] };
    for (const language of LANGUAGES) {
      const words = functionWords(language).filter(counts.has, counts).filter(isTelling);
      const covered = words.reduce((total, word) => total + counts.get(word)!, 0);
      // One word is enough to keep a rival from English, which is the default, or to show a language in another script.
      const isPlain = language === "en" || words.some((word) => !/\p{sc=Latn}/u.test(word));
      const isEnough = words.length >= needed.words || (isPlain && found.length === 0);
      if (isEnough && covered > best.covered) best = { language, covered, words };
    }
    if (!best.language) return found.length > 0 ? found : ["en"];
    found.push(best.language);
    for (const word of best.words) counts.delete(word);
  }
}

/** The words of a stop list's file. Published lists carry comments after # or |. */
export function parseStopList(text: string): string[] {
  return text.replace(/[#|].*/g, "").split(/[\s,;"]+/).filter(Boolean);
}
