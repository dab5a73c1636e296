// What makes a model sound, whether it comes from a file or from a program.
import * as z from "zod/mini";
import { describe, KedgeError, plural } from "../../core/errors.ts";
import { checkLimit, HIGHEST_LIMITS, type Limits } from "../../core/limits.ts";
import { MOST_LANGUAGES } from "../../corpus/text/settings.ts";
import { fitOptionsSchema, listOf, strings } from "../request/options.ts";
import { MOST_FINGERPRINTS } from "./fingerprints.ts";
import { type TopicModel, WORD_OPTIONS } from "./topic_model.ts";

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
  /** Earlier releases stored these. They stay in the file, and remove nothing. */
  quotes: z.optional(listOf(z.tuple([z.int32(), z.int32(), z.uint32()]), "quotes")),
  keep: z.optional(fitOptionsSchema.shape.keep.def.innerType),
  terms: z.optional(listOf(strings.check(z.minLength(1)), "terms")),
  codes: z.optional(strings),
  falseFriends: strings,
  foreignWords: byLanguage,
  compounds: pairs,
  negations: pairs,
});

const isCount = (value: unknown): boolean => typeof value === "number" && value >= 0 && value <= 1e15;
const count = z.number().check(z.gte(0), z.lte(1e15));
const historySchema = z.object({
  tokens: count.check(z.gte(1e-9)),
  smoothing: count,
  spread: listOf(count, "counts", isCount),
  scores: listOf(z.tuple([count.check(z.gt(0)), z.number().check(z.gte(-1e6), z.lte(1e6))]), "pairs")
    .check(z.maxLength(MOST_SCORES)),
  fingerprints: z.optional(listOf(z.uint32(), "hashes").check(z.maxLength(MOST_FINGERPRINTS))),
  common: z.optional(strings),
  options: z.optional(z.object(Object.fromEntries(WORD_OPTIONS.map((name) => [name, fitOptionsSchema.shape[name]])))),
});
const mixtureShape = {
  prevalence: listOf(z.number().check(z.gte(0), z.lte(1)), "shares"),
  prior: listOf(z.number().check(z.gte(1e-9), z.lte(1e9)), "counts"),
};
const owners = listOf(z.int().check(z.gte(0)), "topics").check(z.maxLength(HIGHEST_LIMITS.topics));

export const headerSchema = z.object({
  method: z.string(),
  labels: strings.check(z.minLength(1), z.maxLength(HIGHEST_LIMITS.topics)),
  names: z.optional(strings),
  isNamed: z.optional(z.boolean()),
  origins: z.optional(
    listOf(
      z.object({
        anchor: z.string(),
        anchorScore: z.number(),
        coherence: z.nullable(z.number()),
        seeds: z.optional(strings),
      }),
      "origins",
    ),
  ),
  parts: z.optional(owners),
  ...mixtureShape,
  vocabulary: strings.check(z.maxLength(HIGHEST_LIMITS.words)),
  text: z.nullable(z.object({
    languages: strings,
    stopwords: strings,
    phrases: listOf(pairs, "rounds").check(z.maxLength(8)),
    rules: z.optional(rulesSchema),
  })),
  history: z.optional(historySchema),
});

const modelSchema = z.extend(headerSchema, { parts: z.optional(z.object({ topics: owners, ...mixtureShape })) });
/** Inference can do without some of a model's fields. */
const SCHEMAS = {
  whole: modelSchema,
  inference: z.partial(modelSchema, { method: true, prevalence: true, text: true }),
};
export type Needs = keyof typeof SCHEMAS;

/** The first thing that is wrong with a model's fields, for a message. */
export function describeIssue({ issues: [{ path }] }: z.core.$ZodError): string {
  return `a wrong or missing ${path.join(".") || "form"}`;
}

/** What is wrong between the parts of a model whose fields each have the right form, if anything is. */
export function findMismatch(model: TopicModel): string | undefined {
  const { labels, names, origins, vocabulary, text, history, parts } = model;
  const { prevalence, prior, weights } = parts ?? model;
  const topics = parts?.topics.length ?? labels.length;
  for (const [name, list] of Object.entries({ prevalence, prior })) {
    if (list && list.length !== topics) {
      return `its ${name} has ${plural(list.length, "number")} for ${plural(topics, "topic")}`;
    }
  }
  for (const [noun, list] of Object.entries({ name: names, origin: origins })) {
    if (list && list.length !== labels.length) {
      return `it has ${plural(list.length, noun)} for ${plural(labels.length, "topic")}`;
    }
  }
  if (parts && (new Set(parts.topics).size !== labels.length || Math.max(...parts.topics) >= labels.length)) {
    return `its parts do not make ${plural(labels.length, "topic")}`;
  }
  if (history && history.spread.length !== vocabulary.length) {
    return `its history has ${plural(history.spread.length, "count")} for ${plural(vocabulary.length, "word")}`;
  }
  for (const lists of text?.rules ? [text.rules.ownStopwords, text.rules.foreignWords] : []) {
    if (lists.length > 0 && lists.length !== text!.languages.length) {
      return "its lists of words are not one for each language";
    }
  }
  if (weights.length !== topics * vocabulary.length) {
    return `it has ${plural(weights.length, "weight")} for ${plural(vocabulary.length, "word")} in ${
      plural(topics, "topic")
    }`;
  }
  for (let at = 0; at < weights.length; at++) {
    if (!(weights[at] >= 0 && weights[at] <= 1)) return `its weight ${at} is ${weights[at]}, which is no probability`;
  }
  const seen = new Set<string>();
  const repeated = vocabulary.find((word) => seen.size === seen.add(word).size);
  return repeated === undefined ? undefined : `its vocabulary has ${describe(repeated)} twice`;
}

export function checkModelSize({ labels, parts, vocabulary }: TopicModel, limits: Limits): void {
  checkLimit((parts?.topics ?? labels).length, limits.topics, "topics in the model");
  checkLimit(vocabulary.length, limits.words, "words in the model");
}

/** For a model that a program has built or changed. */
export function checkModel(model: TopicModel, limits: Limits, needs: Needs = "inference"): TopicModel {
  const { error } = z.safeParse(SCHEMAS[needs], model);
  const flaw = error
    ? `it has ${describeIssue(error)}`
    : [model, model.parts ?? model].every(({ weights }) => weights instanceof Float32Array)
    ? findMismatch({ ...model, parts: undefined }) ?? (model.parts && findMismatch(model))
    : "its weights are no Float32Array";
  if (flaw) throw new KedgeError("invalid-model", `The model is not sound (${flaw}); wanted one as loadModel gives it`);
  checkModelSize(model, limits);
  return model;
}
