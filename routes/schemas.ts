// What the service answers. The type checker holds each to the library's own type.
import * as z from "zod/mini";
import { FORMATS } from "../corpus/formats/catalog.ts";
import { PERIODS } from "../corpus/metadata/calendar.ts";
import { SET_ASIDE_KINDS } from "../corpus/text/set_aside.ts";
import type { InferResult, MineResult } from "../topics/result.ts";
import { STATUSES } from "./problem.ts";

const [string, number, whole] = [z.string(), z.number(), z.int()];
const metadata = z.optional(z.record(string, z.unknown()));
const words = z.array(z.object({ word: string, weight: number, forms: z.optional(z.array(string)) }));
const warnings = z.array(z.object({ code: string, message: string }));
const size = { documents: z.nullable(whole), words: whole, nonZeros: whole };
const ids = z.array(whole);
const documents = z.array(z.object({
  id: string,
  topics: z.nullable(z.array(number)),
  topic: z.nullable(whole),
  name: z.optional(z.nullable(string)),
  fit: number,
  skipped: z.optional(string),
  metadata,
}));
const noTopic = z.object({ documents: whole, share: number });
const shifts = z.array(z.object({ topic: whole, name: string, before: number, now: number }));
const topicNames = { id: whole, name: string, documents: z.optional(whole) };

const estimate = {
  topic: whole,
  value: number,
  low: number,
  high: number,
  direction: z.nullable(z.enum(["higher", "lower"])),
};
const groups = z.object({
  column: string,
  period: z.nullable(z.enum(PERIODS)),
  level: number,
  values: z.array(z.object({
    value: string,
    start: z.optional(string),
    end: z.optional(string),
    documents: whole,
    shares: z.array(number),
    low: z.array(number),
    high: z.array(number),
  })),
  leftOut: whole,
  trends: z.optional(z.array(z.object(estimate))),
  rising: z.optional(ids),
  falling: z.optional(ids),
  means: z.optional(z.object({ overall: number, topics: z.array(z.object({ ...estimate, documents: whole })) })),
});
const analyses = {
  groupings: z.optional(z.array(groups)),
  effects: z.optional(z.array(z.object({
    column: string,
    kind: z.enum(["category", "number", "date"]),
    value: z.optional(string),
    documents: whole,
    topics: z.array(z.object(estimate)),
  }))),
  tree: z.optional(z.array(z.object({
    id: whole,
    name: string,
    children: z.tuple([whole, whole]),
    topics: ids,
    prevalence: number,
    distance: number,
  }))),
  related: z.optional(z.array(z.object({ topics: z.tuple([whole, whole]), documents: whole, lift: number }))),
};

export const mineResultSchema = z.object({
  topics: z.array(z.object({
    ...topicNames,
    seeds: z.optional(z.array(string)),
    anchor: string,
    anchorScore: number,
    prevalence: number,
    isNew: z.optional(z.boolean()),
    coherence: z.nullable(number),
    stability: z.optional(number),
    words,
    distinctiveWords: words,
    typicalDocuments: z.optional(
      z.array(z.object({ id: string, share: number, excerpt: z.optional(string), metadata })),
    ),
  })),
  vocabulary: z.optional(z.array(string)),
  topicWord: z.optional(z.array(z.array(number))),
  documents: z.optional(documents),
  model: z.optional(string),
  selection: z.optional(z.object({
    topics: whole,
    reason: string,
    curve: z.array(z.object({ topics: whole, eigenvalue: number, heldOut: z.nullable(number) })),
  })),
  ...analyses,
  noTopic: z.optional(noTopic),
  changes: z.optional(z.object({ newTopics: ids, grew: shifts, faded: shifts, newWords: z.array(string) })),
  diagnostics: z.object({
    method: string,
    backend: string,
    adapter: z.optional(string),
    solver: string,
    converged: z.boolean(),
    iterations: whole,
    finishedByActiveSet: whole,
    maxSimplexError: number,
    maxGap: number,
    passes: z.optional(whole),
    ...size,
    beforeTrimming: z.optional(z.object(size)),
    input: z.optional(z.object({
      format: z.enum(FORMATS),
      formats: z.optional(z.array(z.enum(FORMATS))),
      files: whole,
      sheets: z.optional(z.array(string)),
      textColumn: z.optional(string),
      idColumn: z.optional(string),
      delimiter: z.optional(string),
      vocabulary: z.optional(string),
    })),
    text: z.optional(z.object({
      language: string,
      stopwords: z.enum(["language", "own", "both", "none"]),
      phrases: whole,
      cutDocuments: whole,
      setAside: z.array(z.object({ kind: z.enum(SET_ASIDE_KINDS), documents: whole, example: string })),
    })),
    timingsMs: z.record(string, number),
  }),
  warnings,
}) satisfies z.ZodMiniType<MineResult>;

export const inferResultSchema = z.object({
  topics: z.array(z.object(topicNames)),
  documents,
  noTopic,
  ...analyses,
  warnings,
}) satisfies z.ZodMiniType<InferResult>;

export const healthSchema = z.object({
  status: z.literal("ok"),
  backend: z.enum(["cpu", "gpu"]),
  limits: z.record(string, number),
});

export const problemSchema = z.object({
  type: string,
  title: string,
  status: whole,
  code: z.enum(Object.keys(STATUSES)),
  detail: string,
});
