// New documents are read twice: once as a fit would, to find their own phrases and repeats, and once by the settings that
// the model has with those added. They are then counted just as the updated model will count them.
import { toDocuments } from "../../corpus/text/documents.ts";
import { spellPair } from "../../corpus/text/folding.ts";
import { type KeyOf, keysFor } from "../../corpus/text/forms/keys.ts";
import type { Phrase, TextSettings } from "../../corpus/text/settings.ts";
import { isCode } from "../../corpus/text/words/codes.ts";
import type { Context } from "../context.ts";
import type { Collection } from "../dataset/collection.ts";
import { countCorpus, type TextReading } from "../dataset/corpus.ts";
import { loadTools } from "../dataset/lookup.ts";
import type { TopicModel } from "../model/topic_model.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { checkReadable } from "./readable.ts";
import type { UpdateRequest } from "./request.ts";

/** New documents, with one row for each that has any words. */
export interface Reading {
  collection: Collection;
  /** By column of the collection: the model's number for the word, or −1. */
  known: Int32Array;
  /** By document: how much of it is to shape the topics, from 0 for a copy to 1. Absent where all of each is. */
  voices?: Float64Array;
  /** Those of the updated model. */
  settings: TextSettings | null;
  meaning?: TopicModel["meaning"];
  text?: Omit<TextReading, "settings">;
  keyOf: KeyOf;
  /** Whether a word that the model lacks could be one of its words, and is no stop word. */
  mayJoin(word: string): boolean;
  /** For a term that only this update joins: in how many of the model's documents its rarest word was. Otherwise 0. */
  spreadOfTerm(word: string): number;
}

export async function readNewDocuments(request: UpdateRequest, model: TopicModel, context: Context): Promise<Reading> {
  const { runtime } = context;
  const documents = request.documents && toDocuments(request.documents, runtime.limits);
  const tools = await loadTools(model.text, documents);
  const own = documents?.hasText ? await readAsFit({ ...request, documents }, model.text, context) : undefined;
  const keyOf = keysFor(model.text ?? { languages: [] }, tools.stemmers);
  const settings = own && model.text
    ? extendSettings(model.text, model.vocabulary, own.text.settings, keyOf)
    : model.text;

  const reader = new PreparedModel({ ...model, text: settings });
  const { counted, find } = await reader.count({ ...request, documents }, context);
  if (own && model.text) {
    checkReadable(documents!, counted, Int32Array.from(counted.vocabulary, find), model, runtime);
  }
  const { collection, meaning } = model.meaning
    ? await (await import("../dataset/meaning.ts"))
      .withMeaning(counted, settings, request, { meaning: model.meaning, topics: model.names.length }, context)
    : { collection: counted };
  const known = Int32Array.from(collection.vocabulary, find);
  const termKey = (pair: Phrase): string => keyOf(spellPair(...pair));
  const earlier = new Set(termsOf(model.text).map(termKey));
  const added = new Map(
    termsOf(settings).map((pair) => [termKey(pair), pair] as const).filter(([key]) => !earlier.has(key)),
  );
  const spreadOfTerm = (term: string): number => {
    const [first, second] = added.get(keyOf(term.replace("-", " ")))
      ?.map((part) => added.has(keyOf(part)) ? spreadOfTerm(part) : model.history.spread[find(part)] ?? 0) ?? [0, 0];
    // A negator is a stop word, which the model has no count of.
    return first === 0 && term.includes(" ") ? second : Math.min(first, second);
  };
  // A model that came of no text has no stop words.
  const worded = own && !model.text ? new Set(own.collection.vocabulary) : undefined;
  return {
    collection,
    known,
    meaning,
    voices: own && voicesOf(own.collection),
    settings,
    text: own && {
      tools,
      forms: collection.forms ?? new Map(),
      report: { ...own.text.report, phrases: settings?.phrases.flat().length ?? 0, cutDocuments: 0 },
    },
    keyOf,
    mayJoin: (word) => worded?.has(word) ?? true,
    spreadOfTerm,
  };
}

async function readAsFit(
  { documents, minDf, noPhrases, keep = [] }: UpdateRequest,
  settings: TextSettings | null,
  context: Context,
): Promise<{ collection: Collection; text: TextReading }> {
  const { clean = false, stem = false } = settings?.rules ?? {};
  const request = {
    documents,
    minDf,
    noPhrases: noPhrases || !settings,
    clean,
    stem,
    keep: [...new Set([...settings?.rules?.keep ?? [], ...keep])],
    language: settings?.languages.join(",") || undefined,
    stopwords: settings?.stopwords,
  };
  const read = await countCorpus(request, { ...context, warnings: [] }) as Awaited<ReturnType<typeof readAsFit>>;
  read.collection.counts[Symbol.dispose]();
  return read;
}

function termsOf(settings: TextSettings | null): Phrase[] {
  return [...settings?.phrases.flat() ?? [], ...settings?.rules?.negations ?? [], ...settings?.rules?.compounds ?? []];
}

/** A model's settings, with the terms and the repeated text that were `found` in new documents. */
function extendSettings(known: TextSettings, words: string[], found: TextSettings, keyOf: KeyOf): TextSettings {
  const union = <Item>(old: readonly Item[], fresh: readonly Item[], identify: (item: Item) => unknown): Item[] => {
    const seen = new Set(old.map(identify));
    return [...old, ...fresh.filter((item) => !seen.has(identify(item)))];
  };
  const byWords = (pair: Phrase): string => pair.map(keyOf).join(" ");
  const joined = new Set(known.phrases.flat().map(byWords));
  const phrases = Array.from(
    { length: Math.max(known.phrases.length, found.phrases.length) },
    (
      _,
      round,
    ) => [...known.phrases[round] ?? [], ...found.phrases[round]?.filter((pair) => !joined.has(byWords(pair))) ?? []],
  );
  const [rules, more] = [known.rules, found.rules!];
  return {
    ...known,
    phrases,
    ...rules && {
      rules: {
        ...rules,
        boilerplate: union(rules.boilerplate, more.boilerplate, (hash) => hash),
        keep: more.keep,
        terms: union(rules.terms ?? [], more.terms ?? [], String),
        codes: union(rules.codes ?? words.flatMap((word) => word.split(" ").filter(isCode)), more.codes!, String),
        compounds: union(rules.compounds, more.compounds, (pair) => pair.join("-")),
        negations: union(rules.negations, more.negations, byWords),
      },
    },
  };
}

function voicesOf({ muted, firstRows }: Collection): Float64Array | undefined {
  return muted && new Float64Array(firstRows!.length - 1).map((_, document) => {
    const rows = muted.subarray(firstRows![document], firstRows![document + 1]);
    return rows.length === 0 ? 1 : 1 - rows.reduce((total, isMuted) => total + isMuted, 0) / rows.length;
  });
}
