import * as z from "zod/mini";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { FORMATS } from "../../corpus/formats/catalog.ts";
import type { ReadOptions } from "../../corpus/formats/parser.ts";
import { LANGUAGES } from "../../corpus/text/stop_lists/lists.ts";
import { describeRange, keptPhrases, listOf, strings, toggle, whole, wordOptionsShape } from "./fields.ts";

function threshold(): z.ZodMiniNumber {
  const error = "a number, 0 or more";
  return z.number({ error }).check(z.gte(0, { error }));
}

function oneOf<const Choices extends string[]>(
  ...choices: Choices
): z.ZodMiniEnum<z.core.util.ToEnum<Choices[number]>> {
  return z.enum(choices, { error: choices.map((choice) => `"${choice}"`).join(" or ") });
}

function text(error: string, isValid: (text: string) => boolean): z.ZodMiniString<string> {
  return z.string({ error }).check(z.refine(isValid, { error }));
}

function isEncoding(label: string): boolean {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}

const TOPIC_COUNT = `${describeRange(1, HIGHEST_LIMITS.topics)}, or "auto"`;
const column = text("a column's name, or its number from 1", (name) => name !== "");
const columnName = text("the name of a column", (name) => name !== "");
const COLUMNS = "the name of a column, or an array of names";
const CONDITIONS = 'a condition such as "rating<=2", or an array of them';
const condition = text(
  'a column, then one of = != < <= > >=, then a value, as in "rating<=2"',
  (condition) => /.[=<>≠≤≥]/s.test(condition),
);

export const seedSchema = z.strictObject({
  /** The topic's name. Left out, Kedge chooses one. */
  name: z.optional(text("a name of 1 to 200 characters", (name) => /\S/.test(name) && name.length <= 200)),
  words: z.optional(z.readonly(strings)),
  /** The topic in a sentence. It needs an encoder. */
  description: z.optional(text("a sentence", (sentence) => /\S/.test(sentence))),
}, { error: 'an object with "name", and "words" or "description"' });

/** A topic that is built around some words. */
export type Seed = z.infer<typeof seedSchema>;

/** The options of a fit. The command line's flags are these names in kebab case. */
export const fitOptionsSchema = z.partial(z.strictObject({
  /** How many topics to find, or `auto`. Left out: 20, or as many as the data supports if that is fewer. */
  topics: z.union([whole(1, HIGHEST_LIMITS.topics, TOPIC_COUNT), z.literal("auto", { error: TOPIC_COUNT })], {
    error: TOPIC_COUNT,
  }),
  /** Topics to build around words of your own. The method finds the rest. */
  seeds: z.readonly(listOf(seedSchema, 'an array of { "name", "words" }')),
  /** A column of the documents' metadata. Each of its values is a topic, and the rows without one are tagged. */
  labels: columnName,
  /** Topics follow what the texts mean, as well as their words. Default: whether there is an `encoder`, or any vector. */
  meaning: toggle,
  /** The sentence encoder: a model on Hugging Face, or a folder. The default follows the language. */
  encoder: text("the name of a model, or a folder", (name) => name !== ""),
  /** A column of the documents' metadata, or a list of them, to count the topics for each value. `A+B` crosses two. */
  by: z.union([columnName, z.readonly(listOf(columnName, COLUMNS))], {
    error: COLUMNS,
  }),
  /** Only the rows that meet a condition, or all of a list: `rating<=2`, `airline=United,Delta`, `date>=2025-03`. */
  where: z.union([condition, z.readonly(listOf(condition, CONDITIONS))], { error: CONDITIONS }),
  /** For `by`: rows with the same value in this column, such as one author's, are not independent witnesses. */
  unit: columnName,
  /** Fit on a repeatable sample of this many documents, and tag them all. */
  sample: whole(1),
  /** How many words to list for each topic. Default 20. */
  words: whole(1),
  /** Default `refined`. `classic` is the method as published. */
  method: oneOf("refined", "classic"),
  /** Default `auto`: `gpu` where there is a hardware adapter, else `cpu`. */
  backend: oneOf("auto", "gpu", "cpu"),
  /** Default `auto`: `eg` on `gpu`, and `active-set` on `cpu`. */
  solver: oneOf("auto", "eg", "active-set"),
  /** The most iterations of `eg` on one word, before the active set finishes it. Default 500. */
  maxIterations: whole(1, 100_000),
  /** Default `partial`. */
  anchorQr: oneOf("partial", "full"),
  /** Multiply each count by its word's idf, ahead of trimming. For `classic` only. */
  tfidf: toggle,
  /** Keep words whose count is above this. */
  minTf: threshold(),
  /** Keep words whose count times idf is above this. */
  minTfidf: threshold(),
  ...wordOptionsShape,
  /** Words to leave out of text. They replace the language's list, unless `language` is given too. */
  stopwords: z.readonly(strings),
  /** Phrases that cleaning, the stop list and trimming never remove. */
  keep: keptPhrases,
  /** ISO 639-1 codes with commas between them. Default `auto`: chosen from the text. */
  language: text(
    `auto, or any of ${LANGUAGES.join(",")}; for another language, give its \`stopwords\``,
    (codes) => codes === "auto" || codes.split(",").every((code) => LANGUAGES.includes(code)),
  ),
  /** Default true: markup, machine text and repeated text do not shape the topics. */
  clean: toggle,
  /** Default true: the forms of a word count as one, shown in its commonest spelling. */
  stem: toggle,
  /**
   * What to add to the result. `matrix` adds `vocabulary` and `topicWord`, `stability` a figure to each topic, and
   * `tree` adds `tree` and `related`.
   */
  include: z.readonly(
    listOf(oneOf("matrix", "documents", "model", "stability", "tree"), 'an array, such as ["documents"]'),
  ),
}));

/** The options of a fit. */
export type FitOptions = z.infer<typeof fitOptionsSchema>;

/** The options that ask about the rows' columns. Every job takes them. */
export const QUESTIONS = ["by", "where", "unit"] as const;
export const questionsShape = z.pick(fitOptionsSchema, { by: true, where: true, unit: true }).shape;

/** What only `teach` takes. */
export const teachOptionsSchema = z.partial(z.strictObject({
  /** Topics to split, each by its id or its name. `3=4` asks for four pieces, and the default is two. */
  split: z.readonly(listOf(z.union([z.string(), z.number()]), 'an array, such as ["3", "Billing=4"]')),
  /** Take a label of one row as a new topic, even if it looks like a slip for another name. */
  acceptLabels: toggle,
}));
export type TeachOptions = z.infer<typeof teachOptionsSchema>;

export const readOptionsSchema = z.partial(z.strictObject(
  {
    inputFormat: oneOf(...FORMATS),
    matrix: oneOf("counts", "cooccurrence"),
    textColumn: column,
    idColumn: column,
    sheet: text("a sheet's name, or its number from 1", (name) => name !== ""),
    delimiter: text('a character such as ";", or "tab"', (mark) => /^[^\r\n"\0\ufeff]{1,4}$/.test(mark)),
    quote: text('one character, or "none"', (mark) => /^(?:[^\s,;\0\ufeff]|none)$/.test(mark)),
    noHeader: toggle,
    encoding: text("the name of an encoding, such as windows-1252, utf-16 or shift_jis", isEncoding),
  } satisfies Record<keyof ReadOptions, unknown>,
));

export const DEFAULT_TOPICS = 20;
export const DEFAULT_WORDS = 20;
