// From text to counts, with the settings chosen step by step. `recounting.ts` takes new text through the same steps.
import type { Pausable } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import type { Shards } from "../../solvers/matrix/shards.ts";
import type { Texts } from "./documents.ts";
import { keysFor } from "./forms/keys.ts";
import { keptPattern } from "./keep_list.ts";
import { detectLanguages, stopSettings } from "./languages.ts";
import { countPassages, cutIntoPassages, cuttingFor, NO_CUTS, type Passages } from "./passages.ts";
import { keeping, type ProseReader } from "./prose/prose.ts";
import { findRepeats } from "./repeats/repeats.ts";
import { scan, type ScanRules } from "./scanning/scan.ts";
import { Scanner } from "./scanning/scanner.ts";
import type { TextHeap } from "./scanning/text_heap.ts";
import type { Scanned } from "./scanning/tokens.ts";
import { type SetAside, SetAsideTally } from "./set_aside.ts";
import type { Stemmer, TextRules, TextSettings } from "./settings.ts";
import { lengthCapOf, muteRows } from "./muting.ts";
import { findCodes } from "./words/codes.ts";
import { compoundSpellings, findCompounds, findHyphens, joinCompounds } from "./words/compounds.ts";
import { findFalseFriends, findForeignWords, languagesOfDocuments } from "./words/document_languages.ts";
import { Lexicon, stopRulesOf, withoutClitics } from "./words/lexicon.ts";
import { findNegated, findNegations, joinNegations, negationKeys } from "./words/negations.ts";
import { findPhrases, indexPhrases, joinPhrases } from "./words/phrases.ts";
import { isNegator, termMarker, termsAmong } from "./words/terms.ts";
import { type FormStream, toForms, toWords, type Words } from "./words/words.ts";

/** A second round joins phrases to words and to each other, as in "new york times". */
const PHRASE_ROUNDS = 2;
const FEWEST_PHRASE_DOCUMENTS = 5;

export interface TextOptions {
  /** Codes with commas between them, or "auto". */
  language?: string;
  stopwords?: readonly string[];
  noPhrases?: boolean;
  clean?: boolean;
  stem?: boolean;
  keep?: readonly string[];
  seeds?: readonly { words?: readonly string[] }[];
}

/** The code that reading some text needs. It is loaded only for text that does. */
export interface TextTools {
  readProse: ProseReader;
  stemmers: ReadonlyMap<string, Stemmer>;
}

/** Counts whose rows are documents or passages of them. */
export type CountedText =
  & { counts: Shards; vocabulary: string[]; firstSeen?: string[] }
  & Omit<Passages, "ends">
  & Pick<Words, "given" | "forms">;

export interface FittedText extends CountedText {
  settings: TextSettings;
  /** The languages whose stop lists were used. */
  stopLists: string[];
  setAside: SetAside[];
  /** By row: 1 for those that are to be given topics, but not to shape them. */
  muted?: Uint8Array;
}

/** Documents whose languages are known, so that the stemmers can be loaded. */
export interface ScannedText {
  documents: Texts;
  scanned: Scanned;
  languages: string[];
  tally: SetAsideTally;
}

export function* scanText(
  documents: Texts,
  { language, clean = true, keep }: TextOptions,
  readProse: ProseReader,
  heap: TextHeap,
): Pausable<ScannedText> {
  const tally = new SetAsideTally(documents.length);
  const read = keeping(readProse, keptPattern(keep));
  const prose: ScanRules["prose"] = (text, document) =>
    clean ? read(text, (kind, passage) => tally.note(kind, document, () => passage)) : text;
  const scanAs = (languages: string[]): Pausable<Scanned> =>
    scan(documents, { prose, keepsSigns: true, languages }, new Scanner(heap));
  const named = language && language !== "auto" ? language.split(",") : [];
  const scanned = yield* scanAs(named);
  if (named.length > 0) return { documents, scanned, languages: named, tally };
  const languages = detectLanguages(scanned);
  // Only now is it known that the capitals are Turkish.
  return { documents, scanned: languages.includes("tr") ? yield* scanAs(languages) : scanned, languages, tally };
}

/** Some text's settings, and its words by those. */
export interface SettledText extends Pick<FittedText, "settings" | "stopLists"> {
  stream: FormStream;
  /** By document: the one that it is a copy of, or −1. */
  copied?: Int32Array;
}

/**
 * Chooses the settings from the text. `fewestRows` gives how many rows a word must be in to
 * outlast trimming: a rarer phrase would be lost, and its words with it.
 */
export function* settleText(
  { documents, scanned, languages, tally }: ScannedText,
  { language, stopwords: own, noPhrases, clean = true, stem = true, keep = [], seeds = [] }: TextOptions,
  stemmers: TextTools["stemmers"],
  fewestRows: (rows: number) => number,
): Pausable<SettledText> {
  const { hasText } = documents;
  const stopLists = own === undefined || (own.length > 0 && language) ? languages : [];
  const { stopwords, ...stopRules } = stopSettings(stopLists, own ?? []);
  const rules: TextRules = {
    clean,
    stem,
    ...stopRules,
    boilerplate: [],
    ...keep.length > 0 && { keep: [...keep] },
    codes: findCodes(scanned, withoutClitics(languages)),
    falseFriends: [],
    foreignWords: [],
    compounds: [],
    negations: [],
  };
  const settings: TextSettings = { languages, stopwords, phrases: [], rules };
  const fewestOf = (rows: number): number => Math.max(FEWEST_PHRASE_DOCUMENTS, Math.log2(rows), fewestRows(rows));

  const lexicon = new Lexicon(scanned, stopRulesOf(settings));
  const copied = clean && hasText ? yield* findRepeats(scanned, lexicon.contentWords(), rules, tally) : undefined;
  const hyphens = findHyphens(scanned);
  rules.compounds = findCompounds(scanned, lexicon, hyphens);
  joinCompounds(scanned, lexicon, hyphens, compoundSpellings(rules.compounds));
  rules.falseFriends = findFalseFriends(scanned, lexicon, settings);
  const sets = languagesOfDocuments(scanned, lexicon, settings);
  rules.foreignWords = findForeignWords(scanned, lexicon, sets, settings);
  const lexed = { scanned, lexicon, languages: sets, keyOf: keysFor(settings, stemmers) };
  const kept = termsAmong(keep, settings, scanned.heap);
  const seeded = termsAmong(seeds.flatMap(({ words = [] }) => words), settings, scanned.heap, true);
  // A seed that the text lacks as a whole is left to its other words.
  const terms = [...new Set([...kept, ...termMarker([...kept, ...seeded], lexed.keyOf)(lexed)])];
  if (terms.length > 0) rules.terms = terms;
  yield 1 / (PHRASE_ROUNDS + 2);
  const negated = hasText && !noPhrases ? findNegated(lexed, rules.negators) : [];
  rules.negations = findNegations(lexed, negated, fewestOf(documents.length));
  for (const [first, second, third] of noPhrases ? [] : terms) {
    // The term "not working" takes in "doesn't work".
    if (second && !third && isNegator(first, settings)) rules.negations.push([first, second]);
  }
  joinNegations(lexed, negated, negationKeys(rules.negations, lexed.keyOf));
  const stream = toForms(lexed);

  for (let round = 0; round < PHRASE_ROUNDS && hasText && !noPhrases; round++) {
    yield (round + 2) / (PHRASE_ROUNDS + 2);
    const { ends } = cutIntoPassages(stream.ends, cuttingFor(stream.ends));
    const found = findPhrases({ ...stream, ends }, fewestOf(ends.length));
    if (found.length === 0) break;
    joinPhrases(stream, indexPhrases(found, lexed.keyOf));
    settings.phrases.push(found);
  }
  return { settings, stopLists, stream, copied };
}

/** Counts the words of the text that the settings were chosen from. */
export function countText(
  { documents, tally }: ScannedText,
  { settings, stopLists, stream, copied }: SettledText,
  resources: Resources,
): FittedText {
  const cutting = documents.hasText ? cuttingFor(stream.ends, copied && lengthCapOf(stream.ends, copied)) : NO_CUTS;
  const passages = cutIntoPassages(stream.ends, cutting);
  const muted = copied &&
    muteRows(
      stream.ends,
      passages,
      copied,
      cutting.cap,
      (kind, at) => tally.note(kind, at, () => documents.text(at)),
    );
  return { ...countStream(stream, passages, resources), settings, stopLists, setAside: tally.list(), muted };
}

export function countStream(stream: FormStream, passages: Passages, resources: Resources): CountedText {
  const words = toWords(stream);
  const corpus = countPassages(stream, words.spellings, passages, resources);
  return {
    ...corpus,
    firstRows: passages.firstRows,
    cutDocuments: passages.cutDocuments,
    given: words.given,
    forms: words.forms,
  };
}
