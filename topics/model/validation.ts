// What makes a model sound, whether it comes from a file or from a program.
import * as z from "zod/mini";
import { describe, plural } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { MOST_LANGUAGES } from "../../corpus/text/settings.ts";
import { UNIT } from "../../solvers/nearest.ts";
import { LANDMARKS } from "../recipe.ts";
import { keptPhrases, listOf, strings, wordOptionsShape } from "../request/fields.ts";
import { unpackTaught } from "./taught.ts";

/** Several times as many as a model is given. */
const MOST_SCORES = 20_000;

const word = z.string().check(z.minLength(1));
const pairs = listOf(z.tuple([word, word]), "pairs");
const byLanguage = listOf(strings, "lists").check(z.maxLength(MOST_LANGUAGES));
const rulesSchema = z.object({
  clean: z.boolean(),
  stem: z.boolean(),
  ownStopwords: byLanguage,
  negators: pairs,
  boilerplate: listOf(z.int32(), "hashes"),
  keep: z.optional(keptPhrases),
  terms: z.optional(listOf(strings.check(z.minLength(1)), "terms")),
  codes: z.optional(strings),
  falseFriends: strings,
  foreignWords: byLanguage,
  compounds: pairs,
  negations: pairs,
});

const isCount = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= 1e15;
const count = z.number().check(z.gte(0), z.lte(1e15));
const packed = z.string().check(z.refine((text) => text.length % 4 === 0 && !/[^A-Za-z0-9+/=]|=[^=]|===/.test(text)));
const vector = listOf(z.int().check(z.gte(-UNIT), z.lte(UNIT)), "numbers").check(
  z.minLength(1),
  z.maxLength(HIGHEST_LIMITS.dimensions),
);
const historySchema = z.object({
  tokens: count.check(z.gte(1e-9)),
  smoothing: count,
  spread: listOf(count, "counts", isCount),
  tally: z.optional(z.object({ topics: listOf(count, "counts", isCount), rows: count.check(z.gte(1)) })),
  rows: z.optional(packed),
  taught: z.optional(packed),
  confidence: z.optional(z.tuple([z.number(), z.number().check(z.gte(0))])),
  sketch: z.optional(z.object({ picked: count, pools: packed })),
  common: z.optional(strings),
  options: z.optional(z.partial(z.object(wordOptionsShape))),
  scores: z.optional(
    listOf(z.tuple([count.check(z.gt(0)), z.number().check(z.gte(-1e6), z.lte(1e6))]), "pairs")
      .check(z.maxLength(MOST_SCORES)),
  ),
});
const originSchema = z.object({
  anchor: z.string(),
  anchorScore: z.number(),
  coherence: z.nullable(z.number()),
  seeds: z.optional(strings),
  naming: z.optional(z.object({ name: z.string(), words: strings })),
});

export const headerSchema = z.object({
  method: z.string(),
  names: strings.check(z.minLength(1), z.maxLength(HIGHEST_LIMITS.topics)),
  origins: z.optional(listOf(originSchema, "origins")),
  parts: z.optional(listOf(z.int().check(z.gte(0)), "topics").check(z.maxLength(HIGHEST_LIMITS.topics))),
  prevalence: listOf(z.number().check(z.gte(0), z.lte(1)), "shares"),
  prior: listOf(z.number().check(z.gte(1e-9), z.lte(1e9)), "counts"),
  text: z.nullable(z.object({
    languages: strings,
    stopwords: strings,
    phrases: listOf(pairs, "rounds").check(z.maxLength(8)),
    rules: z.optional(rulesSchema),
  })),
  meaning: z.optional(z.object({
    encoder: z.nullable(z.object({ name: word, revision: z.string(), probe: vector })),
    mean: vector,
    levels: listOf(packed, "levels").check(z.length(LANDMARKS.levels.length)),
    reach: z.optional(z.tuple([z.number(), z.number()])),
  })),
  vocabulary: strings.check(z.maxLength(HIGHEST_LIMITS.words)),
  history: z.optional(historySchema),
});

/** What is wrong between the weights and the fields of a header that each have the right form, if anything is. */
export function findMismatch(header: z.infer<typeof headerSchema>, weights: Float32Array): string | undefined {
  const { names, origins, parts, prevalence, prior, text, meaning, vocabulary, history } = header;
  const [topics, words] = [(parts ?? names).length, vocabulary.length];
  const lists = [
    ["its prevalence has", prevalence, "number", topics, "topic"],
    ["its prior has", prior, "number", topics, "topic"],
    ["it has", origins, "origin", names.length, "topic"],
    ["its tally has", history?.tally?.topics, "count", names.length, "topic"],
    ["its history has", history?.spread, "count", words, "word"],
  ] as const;
  for (const [owner, list, item, wanted, unit] of lists) {
    if (list && list.length !== wanted) return `${owner} ${plural(list.length, item)} for ${plural(wanted, unit)}`;
  }
  if (parts && (new Set(parts).size !== names.length || Math.max(...parts) >= names.length)) {
    return `its parts do not make ${plural(names.length, "topic")}`;
  }
  for (const { length } of text?.rules ? [text.rules.ownStopwords, text.rules.foreignWords] : []) {
    if (length > 0 && length !== text!.languages.length) return "its lists of words are not one for each language";
  }
  if (history?.taught && [...unpackTaught(history.taught).values()].some((topic) => topic >= names.length)) {
    return "it was taught a topic that it lacks";
  }
  const bytesIn = (level: string): number => Math.floor(level.replaceAll("=", "").length * 3 / 4);
  if (meaning?.levels.some((level) => bytesIn(level) % meaning.mean.length > 0)) {
    return "its last landmark is not whole";
  }
  if (weights.length !== topics * words) {
    return `it has ${plural(weights.length, "weight")} for ${plural(words, "word")} in ${plural(topics, "topic")}`;
  }
  for (let at = 0; at < weights.length; at++) {
    if (!(weights[at] >= 0 && weights[at] <= 1)) return `its weight ${at} is ${weights[at]}, which is no probability`;
  }
  const seen = new Set<string>();
  const repeated = vocabulary.find((word) => seen.size === seen.add(word).size);
  return repeated === undefined ? undefined : `its vocabulary has ${describe(repeated)} twice`;
}
