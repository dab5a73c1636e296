// Which languages a text is in, and so which words it loses.
import { sum } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import { fold, UNSPACED } from "./folding.ts";
import { countRuns, FLAG_BITS, type Scanned, startOf } from "./scanning/tokens.ts";
import { MOST_LANGUAGES, type TextRules, type TextSettings } from "./settings.ts";
import { BORROWED_STOPWORDS, functionWords, functionWordsAmong, LANGUAGES, negators } from "./stop_lists/lists.ts";

/** Stop words are among this many of a text's commonest words. */
const TELLING_WORDS = 2000;
/**
 * What it takes to be found: a list must cover this share of the tokens, with this many of its words. A further
 * language counts only what the earlier ones left, and needs more words, since lists share many by chance.
 */
const EVIDENCE = { first: { share: 0.05, words: 4 }, further: { share: 0.03, words: 15 } };
/** A language of few documents is found by those in which it beats the others, and covers this share of the words. */
const MINORITY = { cover: 0.2, documents: 3, share: 0.005, words: 6 };
/** So many documents are looked at for that, and so many words of each. */
const SAMPLED = { documents: 2000, words: 60 };

/** Kindred languages share stop words. Where only those are seen, the one that more people write is likelier. */
const WIDESPREAD = ["en", "es", "ru", "de", "fr", "pt", "nl", "pl"];

/** Whether a word could be told from an initial or a letter in a formula. */
function isTelling(word: string): boolean {
  return word.length > 1 || UNSPACED.test(word);
}

/** The languages whose stop words a text uses, the most used first. English if there are none, as in headlines. */
export function detectLanguages(scanned: Scanned): string[] {
  const counts = countRuns(scanned).map((count, run) => scanned.isGiven(run) ? 0 : count);
  const commonest = positionsOfLargest(counts, TELLING_WORDS).filter((run) => counts[run] > 0);
  const numbers = new Map(
    commonest.filter((run) => isTelling(scanned.runs[run])).map((run) => [scanned.runs[run], run]),
  );
  const listed = new Map([...WIDESPREAD, ...LANGUAGES].map((language) => [
    language,
    functionWordsAmong(language, numbers).map((word) => numbers.get(word)!),
  ]));
  const found = mainLanguages(listed, counts, scanned.runs);
  for (let language; (language = minorityLanguage(scanned, listed, found));) found.push(language);
  return found;
}

/** `listed` has the runs that are each language's stop words. `counts` is used up. */
function mainLanguages(listed: Map<string, number[]>, counts: Float64Array, runs: string[]): string[] {
  const tokens = sum(counts);
  const found: string[] = [];
  while (true) {
    const needed = found.length === 0 ? EVIDENCE.first : EVIDENCE.further;
    let best = { language: "", covered: needed.share * tokens, words: [] as number[] };
    for (const [language, all] of listed) {
      const words = all.filter((run) => counts[run] > 0);
      const covered = words.reduce((total, run) => total + counts[run], 0);
      // One word is enough to keep a rival from English, which is the default, or to show a language in another script.
      const isPlain = language === "en" || words.some((run) => scriptOf(runs[run]) !== "Latin");
      const isEnough = words.length >= needed.words || (isPlain && found.length === 0);
      if (isEnough && covered > best.covered) best = { language, covered, words };
    }
    if (!best.language) return found.length > 0 ? found : ["en"];
    found.push(best.language);
    for (const run of best.words) counts[run] = 0;
  }
}

function minorityLanguage(
  { tokens, ends, runs }: Scanned,
  listed: Map<string, number[]>,
  found: string[],
): string | undefined {
  const isKnown = new Uint8Array(runs.length);
  for (const run of found.flatMap((language) => listed.get(language)!)) isKnown[run] = 1;
  const rivals = [...listed].map(([language, list]) => ({
    language,
    list,
    hits: 0,
    documents: 0,
    words: new Set<number>(),
  }));
  const listing = new Map<number, typeof rivals>();
  for (const rival of rivals) for (const run of rival.list) listing.get(run)?.push(rival) ?? listing.set(run, [rival]);

  const step = Math.max(ends.length / SAMPLED.documents, 1);
  for (let place = 0; place < ends.length; place += step) {
    const start = startOf(ends, Math.floor(place));
    const own = tokens.subarray(start, Math.min(ends[Math.floor(place)], start + SAMPLED.words));
    let known = 0;
    for (let at = 0; at < own.length; at++) known += isKnown[own[at] >> FLAG_BITS];
    if (known > 2 * MINORITY.cover * own.length) continue;
    const listedRuns = Array.from(own, (token) => token >> FLAG_BITS).filter(listing.has, listing);
    const fresh = new Set(listedRuns.filter((run) => !isKnown[run]));
    if (fresh.size < 2) continue;
    for (const run of listedRuns) for (const rival of listing.get(run)!) rival.hits++;
    const most = Math.max(...rivals.map(({ hits }) => hits), known + 2, MINORITY.cover * own.length);
    for (const rival of rivals) {
      if (rival.hits === most) {
        rival.documents++;
        for (const run of fresh) if (listing.get(run)!.includes(rival)) rival.words.add(run);
      }
      rival.hits = 0;
    }
  }
  const fewest = Math.max(MINORITY.documents, MINORITY.share * ends.length / step);
  return rivals.filter(({ documents, words }) => documents >= fewest && words.size >= MINORITY.words)
    .sort((a, b) => b.documents - a.documents)[0]?.language;
}

/** A name for the script of a word's first letter. Han and the kana count as one. */
export function scriptOf(word: string): string {
  const code = word.charCodeAt(0);
  if (code < 0x300 || code >> 8 === 0x1e) return "Latin";
  if (code >= 0x3000) return code >= 0xac00 && code < 0xd800 ? "Hangul" : "Han";
  // Each of the others is named by the start of its block. From Devanagari on, the blocks are of one size.
  return String(code >= 0x900 ? code & ~0x7f : [0x600, 0x590, 0x530, 0x400, 0x300].find((block) => code >= block));
}

/** Languages of one script have stop words that can be mistaken for each other's words. */
export function scriptOfLanguage(language: string): string {
  return LANGUAGES.includes(language) ? scriptOf(functionWords(language).find(isTelling)!) : "Latin";
}

/** The settings that say which words are left out: those of `stopLists`, which are languages, and the user's `own`. */
export function stopSettings(
  stopLists: readonly string[],
  own: readonly string[],
): Pick<TextSettings, "stopwords"> & Pick<TextRules, "ownStopwords" | "negators"> {
  const lists = stopLists.map(functionWords);
  const everywhere = new Set([...lists.length > 0 ? BORROWED_STOPWORDS : [], ...own]);
  const isByDocument = new Set(stopLists.map(scriptOfLanguage)).size < lists.length && lists.length <= MOST_LANGUAGES;
  const users = new Set(own.map(fold));
  return {
    stopwords: [...new Set([...lists.flat(), ...everywhere])],
    ownStopwords: isByDocument ? lists.map((list) => list.filter((word) => !users.has(word))) : [],
    negators: [...new Map(stopLists.toReversed().flatMap((language) => Object.entries(negators(language))))],
  };
}

/** The words of a stop list's file. Published lists carry comments after # or |. */
export function parseStopList(text: string): string[] {
  return text.replace(/[#|].*/g, "").split(/[\s,;"]+/).filter(Boolean);
}
