// Takes text through the steps of `counting.ts`, by settings that were chosen on other text.
import type { Pausable } from "../../core/progress.ts";
import type { Texts } from "./documents.ts";
import type { KeyOf } from "./forms/keys.ts";
import { keptPattern } from "./keep_list.ts";
import { keeping, type ProseReader } from "./prose/prose.ts";
import { boilerplateCutter } from "./repeats/repeats.ts";
import { scan, type ScanRules } from "./scanning/scan.ts";
import { Scanner } from "./scanning/scanner.ts";
import type { TextHeap } from "./scanning/text_heap.ts";
import type { Scanned } from "./scanning/tokens.ts";
import type { Tally } from "./set_aside.ts";
import type { TextSettings } from "./settings.ts";
import { compoundSpellings, findHyphens, joinCompounds } from "./words/compounds.ts";
import { languagesOfDocuments } from "./words/document_languages.ts";
import { Lexicon, stopRulesOf } from "./words/lexicon.ts";
import { findNegated, joinNegations, negationKeys } from "./words/negations.ts";
import { indexPhrases, joinPhrases } from "./words/phrases.ts";
import { termMarker } from "./words/terms.ts";
import { FormList, type FormStream, type LexedText, toForms } from "./words/words.ts";

/** For a caller that wants to know what was set aside, and to see the text once that is gone. */
export interface CleaningListener {
  tally: Tally;
  onCleaned?(scanned: Scanned): void;
}

/** Gives a function that reads texts in a heap. It works each word out once, and each result lasts until its next call. */
export type Reader<Result> = (heap: TextHeap) => (texts: Texts, listener?: CleaningListener) => Pausable<Result>;

export type CleanText = Pick<LexedText, "scanned" | "lexicon">;

/** The first steps, which leave every word of the prose in its place and as it was typed. */
export function cleaner(settings: TextSettings, readProse: ProseReader): Reader<CleanText> {
  const { rules } = settings;
  const stopRules = stopRulesOf(settings);
  const cutRepeats = rules?.clean ? boilerplateCutter(rules) : undefined;
  const read = keeping(readProse, keptPattern(rules?.keep));
  const compounds = compoundSpellings(rules?.compounds ?? []);

  return (heap) => {
    const scanner = new Scanner(heap);
    let lexicon: Lexicon;
    return function* (texts, listener) {
      const prose: ScanRules["prose"] = (text, document) =>
        rules?.clean
          ? read(text, listener && ((kind, passage) => listener.tally.note(kind, document, () => passage)))
          : text;
      const scanRules = { prose, keepsSigns: rules !== undefined, languages: rules ? settings.languages : [] };
      const scanned = yield* scan(texts, scanRules, scanner);
      (lexicon ??= new Lexicon(scanned, stopRules)).catchUp();
      cutRepeats?.(scanned, lexicon.contentWords(), listener?.tally);
      listener?.onCleaned?.(scanned);
      if (compounds.size > 0) joinCompounds(scanned, lexicon, findHyphens(scanned), compounds);
      return { scanned, lexicon };
    };
  };
}

/** The settings are made into tables here, so that reading one short text costs no more than that text does. */
export function rereader(settings: TextSettings, readProse: ProseReader, keyOf: KeyOf): Reader<FormStream> {
  const { rules } = settings;
  const cleanIn = cleaner(settings, readProse);
  const markTerms = termMarker(rules?.terms ?? [], keyOf);
  const negations = negationKeys(rules?.negations ?? [], keyOf);
  const phrases = settings.phrases.map((round) => indexPhrases(round, keyOf));

  return (heap) => {
    const [clean, forms] = [cleanIn(heap), new FormList(keyOf)];
    return function* (texts, listener) {
      const { scanned, lexicon } = yield* clean(texts, listener);
      const lexed = { scanned, lexicon, languages: languagesOfDocuments(scanned, lexicon, settings), keyOf };
      markTerms(lexed);
      if (negations.size > 0) joinNegations(lexed, findNegated(lexed, rules!.negators), negations);
      const stream = toForms(lexed, forms);
      for (const round of phrases) joinPhrases(stream, round);
      return stream;
    };
  };
}
