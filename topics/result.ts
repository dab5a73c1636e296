// What a job answers. The types are inferred from the schemas that describe the service, so each field is defined once.
// Import it for its types alone wherever you can, so that no job loads the schemas.
import * as z from "zod/mini";
import { FORMATS } from "../corpus/formats/catalog.ts";
import { PERIODS } from "../corpus/metadata/calendar.ts";
import { SET_ASIDE_KINDS } from "../corpus/text/set_aside.ts";

const [string, number, whole] = [z.string(), z.number(), z.int()];
const metadata = z.record(string, z.unknown());
const warningSchema = z.object({ code: string, message: string });
const setAsideSchema = z.object({ kind: z.enum(SET_ASIDE_KINDS), documents: whole, example: string });
const sourceSchema = z.object({
  format: z.enum(FORMATS),
  formats: z.optional(z.array(z.enum(FORMATS))),
  files: whole,
  sheets: z.optional(z.array(string)),
  textColumn: z.optional(string),
  idColumn: z.optional(string),
  delimiter: z.optional(string),
  vocabulary: z.optional(string),
});

/** A word, with P(word | topic). */
export type WeightedWord = z.infer<typeof weightedWordSchema>;
const weightedWordSchema = z.object({
  word: string,
  weight: number,
  /** The spellings behind it, the commonest first, where there are several. */
  forms: z.optional(z.array(string)),
});

/** A document that shows what a topic is about. */
export type TypicalDocument = z.infer<typeof typicalDocumentSchema>;
const typicalDocumentSchema = z.object({
  id: string,
  /** How much of it is this topic. */
  share: number,
  /** The passage of it that is most about the topic. */
  excerpt: z.optional(string),
  metadata: z.optional(metadata),
});

/** What one document is about. */
export type DocumentTopics = z.infer<typeof documentTopicsSchema>;
const documentTopicsSchema = z.object({
  /** As given, or else its position from 1. */
  id: string,
  /** Its share of each topic, summing to 1; null if it was skipped. */
  topics: z.nullable(z.array(number)),
  /** Its main topic's id, or null where none fits. `topics` has its shares either way. */
  topic: z.nullable(whole),
  /** That topic's name. */
  name: z.optional(z.nullable(string)),
  /** From 0 to 1: how likely `topic` is to be right. Null where that is. */
  confidence: z.nullable(number),
  /** From 0 to 1: the share of the model's own documents of its length that the topics explain less well. 0 if skipped. */
  fit: number,
  /** Every topic that it speaks of, `topic` first, each with the sentence that shows it. Counts have no sentences. */
  tags: z.optional(z.array(z.object({ topic: whole, name: string, evidence: z.nullable(string) }))),
  /** Why it has no topics. */
  skipped: z.optional(string),
  metadata: z.optional(metadata),
});

/** How text was turned into words. */
export type TextReport = z.infer<typeof textReportSchema>;
const textReportSchema = z.object({
  /** ISO 639-1 codes, as given or as found, with commas between them. */
  language: string,
  /** Which words were left out: the language's, the user's own, both or none. */
  stopwords: z.enum(["language", "own", "both", "none"]),
  /** How many pairs were joined. */
  phrases: whole,
  /** How many documents were cut into passages, which a size then counts as documents. */
  cutDocuments: whole,
  /** What cleaning passed over. */
  setAside: z.array(setAsideSchema),
});

/** One topic. */
export type Topic = z.infer<typeof topicSchema>;
const topicSchema = z.object({
  /** Its position in the result's list, and its number in every view. */
  id: whole,
  /** What a person would call it: a phrase from its documents, a few telling terms, or the user's own name. */
  name: string,
  /** For a seeded topic: its seed words, as the vocabulary has them. */
  seeds: z.optional(z.array(string)),
  /** The word that the QR picked for it, or the seed that is most its own. */
  anchor: string,
  /** The anchor's distance from the span of the earlier anchors: the diagonal of R. */
  anchorScore: number,
  /** Its share of the corpus. Sums to 1 over the topics. */
  prevalence: number,
  /** How many documents have it as their `topic`. Absent without documents, and where very many are not listed. */
  documents: z.optional(whole),
  /** From `update`: whether this update added it. */
  isNew: z.optional(z.boolean()),
  /** The mean NPMI over pairs of its ten likeliest words, from −1 to 1; null without documents. */
  coherence: z.nullable(number),
  /** With `include: ["stability"]`: how well it comes back in fits of resampled documents, from 0 to 1. */
  stability: z.optional(number),
  /** Its likeliest words, by falling weight. */
  words: z.array(weightedWordSchema),
  /** The words that best tell it from the other topics, best first. */
  distinctiveWords: z.array(weightedWordSchema),
  /** Up to five documents that are most clearly about it, by falling share. Absent for a co-occurrence matrix. */
  typicalDocuments: z.optional(z.array(typicalDocumentSchema)),
});

/** The evidence for one number of topics. */
export type SelectionPoint = z.infer<typeof selectionPointSchema>;
const selectionPointSchema = z.object({
  topics: whole,
  /** The eigenvalue that the last of them adds, as a share of the largest. */
  eigenvalue: number,
  /** How much of that eigenvalue is found again in held-out documents. Null for a co-occurrence matrix. */
  heldOut: z.nullable(number),
});

/** How `topics: "auto"` chose. */
export type Selection = z.infer<typeof selectionSchema>;
const selectionSchema = z.object({
  topics: whole,
  /** Why, in a sentence. */
  reason: string,
  /** From one topic up. */
  curve: z.array(selectionPointSchema),
});

/** The documents that have one value, or fall in one period. */
export type Group = z.infer<typeof groupSchema>;
const groupSchema = z.object({
  /** A value of the column, or a period: 2024-01-02, 2024-W01, 2024-01, 2024-Q1, 2024 or 2020s. */
  value: string,
  /** For `A+B`: its two values, which `value` has with " / " between them. */
  parts: z.optional(z.tuple([string, string])),
  /** For `A+B` with a date: the other column's value. */
  within: z.optional(string),
  /** A period's first day, as 2024-01-01, and its last. */
  start: z.optional(string),
  end: z.optional(string),
  /** How many the shares are the mean of. */
  documents: whole,
  /** By topic number: how many of them have it as their `topic`. */
  counts: z.array(whole),
  /** By topic number: the mean of the documents' shares. Sums to 1. */
  shares: z.array(number),
  /** By topic number: the lower end of the share's interval. */
  low: z.array(number),
  /** By topic number: its upper end. */
  high: z.array(number),
});

/** A figure for one topic. Its interval allows for all the comparisons in the result. */
export type Estimate = z.infer<typeof estimateSchema>;
const estimateSchema = z.object({
  topic: whole,
  value: number,
  low: number,
  high: number,
  /** Its standard error, clustered by `unit`. */
  error: number,
  /** On which side of no difference it lies. Null where chance, the documents' lengths or a spike could explain it. */
  direction: z.nullable(z.enum(["higher", "lower"])),
});

const newsShape = {
  /** Words that the topic's documents had in this time, and seldom at others. */
  words: z.array(string),
  /** One of those documents. */
  typical: z.optional(typicalDocumentSchema),
};

/** How a topic's share changes from the first period to the last, along a straight line. */
export type Trend = z.infer<typeof trendSchema>;
const trendSchema = z.extend(estimateSchema, {
  /** For `A+B`: the other column's value. */
  within: z.optional(string),
  /** Where it rises or falls steadily: its part of the earliest third of the documents, and of the latest. */
  steady: z.optional(z.object({ first: number, last: number, ...newsShape })),
});

/** Periods in which a topic was not at its usual level: a spike, or all those after a step. */
export type Episode = z.infer<typeof episodeSchema>;
const episodeSchema = z.object({
  topic: whole,
  /** For `A+B`: the other column's value. */
  within: z.optional(string),
  /** The `value` of its first group, and of its last. */
  from: string,
  to: string,
  /** How many documents had it as their `topic`, of how many in all. */
  documents: whole,
  total: whole,
  /** How many of the `total` would have had it at its usual level, or at that before the step. */
  expected: number,
  ...newsShape,
});

/** A number's mean in each topic. */
export type Means = z.infer<typeof meansSchema>;
const meansSchema = z.object({
  /** Over all the documents that have a number. Each topic's `direction` is against this. */
  overall: number,
  /** Over the documents that have it as their `topic`. A topic that has none with a number is not listed. */
  topics: z.array(z.extend(estimateSchema, { documents: whole })),
});

/** The topics' shares for each value of a column. */
export type Groups = z.infer<typeof groupsSchema>;
const groupsSchema = z.object({
  column: string,
  /** The length of a group where the column holds dates or years, and else null. */
  period: z.nullable(z.enum(PERIODS)),
  /** The intervals' level: 0.95. */
  level: number,
  /** In order of time, size or the alphabet. Only those that have documents. */
  values: z.array(groupSchema),
  /** How many documents are in no group, for want of a value or of known words. */
  leftOut: whole,
  /** For dates: one for each topic, by its number. For `A+B`, such a run for each value of the other column. */
  trends: z.optional(z.array(trendSchema)),
  /** For dates: where a topic stood far above its usual level, the largest excess first. */
  spikes: z.optional(z.array(episodeSchema)),
  /** For dates: where a topic moved to a new level and stayed there, the largest change first. */
  steps: z.optional(z.array(episodeSchema)),
  /** For dates: the topics that rise steadily, and by more than chance explains. The steepest is first. */
  rising: z.optional(z.array(whole)),
  /** For dates: those that fall. */
  falling: z.optional(z.array(whole)),
  /** For a column of numbers. */
  means: z.optional(meansSchema),
});

/** What one column, or one of its values, does to the topics' shares while the other columns are held fixed. */
export type Effect = z.infer<typeof effectSchema>;
const effectSchema = z.object({
  column: string,
  /** A category against the other documents, one unit more of a number, or the last period against the first. */
  kind: z.enum(["category", "number", "date"]),
  /** For a category. */
  value: z.optional(string),
  /** How many documents it rests on: for a category, those that have the value. */
  documents: whole,
  /** By topic number: the difference in its share. */
  topics: z.array(estimateSchema),
});

/** Two topics or themes, merged into a broader theme. */
export type Theme = z.infer<typeof themeSchema>;
const themeSchema = z.object({
  /** Numbered on from the last topic. */
  id: whole,
  name: string,
  /** The ids of its two parts, the larger first. Each is a topic or an earlier theme. */
  children: z.tuple([whole, whole]),
  /** All the topics under it, with like ones side by side. */
  topics: z.array(whole),
  /** The sum of theirs. */
  prevalence: number,
  /** How unlike its two parts are. It never falls from one theme to the next. */
  distance: number,
});

/** Two topics that tend to share documents. */
export type RelatedTopics = z.infer<typeof relatedTopicsSchema>;
const relatedTopicsSchema = z.object({
  topics: z.tuple([whole, whole]),
  /** How many documents have a good part of each. */
  documents: whole,
  /** How many times as many those are as chance would give. */
  lift: number,
});

/** What `by` and `include: ["tree"]` add to a result. */
export type Analyses = z.infer<typeof analysesSchema>;
const analysesSchema = z.object({
  /** With `by`: one for each of its columns. */
  groupings: z.optional(z.array(groupsSchema)),
  /** With several columns in `by`. */
  effects: z.optional(z.array(effectSchema)),
  /** With `include: ["tree"]`: the topics merged step by step, until the last theme has them all. */
  tree: z.optional(z.array(themeSchema)),
  /** With `include: ["tree"]`, where there are documents: the most telling pairs first. */
  related: z.optional(z.array(relatedTopicsSchema)),
});

/** The documents that have text, and no `topic`. */
export type NoTopic = z.infer<typeof noTopicSchema>;
const noTopicSchema = z.object({
  documents: whole,
  /** Of those that have text. */
  share: number,
});

/** The share of the model's earlier rows that had a topic, and of the new ones. */
export type Shift = z.infer<typeof shiftSchema>;
const shiftSchema = z.object({
  topic: whole,
  name: string,
  before: number,
  now: number,
});

/** What an update found. */
export type Changes = z.infer<typeof changesSchema>;
const changesSchema = z.object({
  /** How many rows it only tagged, since the model had read them before. */
  known: whole,
  /** The ids of the topics that it added. */
  newTopics: z.array(whole),
  /** Where it picked the anchors again: the topics that are now about something else. */
  renamed: z.array(z.object({ topic: whole, name: string, was: string })),
  /** By falling gain. */
  grew: z.array(shiftSchema),
  /** By falling loss. */
  faded: z.array(shiftSchema),
  /** The words and phrases that the model has taken in, the most frequent first. */
  newWords: z.array(string),
});

/** An estimate, with its 95% interval. */
export type Interval = z.infer<typeof intervalSchema>;
const intervalSchema = z.object({ value: number, low: number, high: number });

/** The share of right tags, among so many checked `rows`. */
export type Accuracy = z.infer<typeof accuracySchema>;
const accuracySchema = z.extend(intervalSchema, { rows: whole });

/** How many checked rows were tagged with one `topic`, and truly have another. Null is no topic. */
export type Confusion = z.infer<typeof confusionSchema>;
const confusionSchema = z.object({ topic: z.nullable(whole), truth: z.nullable(whole), rows: whole });

/** The size of a matrix. */
export type Size = z.infer<typeof sizeSchema>;
const sizeSchema = z.object({
  /** Null for a co-occurrence matrix. */
  documents: z.nullable(whole),
  words: whole,
  nonZeros: whole,
});

/** What a result records of its job, for its paragraph of method. */
export type Provenance = z.infer<typeof provenanceSchema>;
const provenanceSchema = z.object({
  /** Kedge's. */
  version: string,
  /** The options that were given and bear on the result. A list of words is given by its length. */
  settings: z.record(string, z.union([string, number, z.boolean(), z.array(string)])),
});

/** How a fit went. Its size is that of the matrix fitted, after any trimming. */
export type Diagnostics = z.infer<typeof diagnosticsSchema>;
const diagnosticsSchema = z.extend(sizeSchema, {
  ...provenanceSchema.shape,
  method: string,
  /** The backend that ran: `cpu` or `gpu`. */
  backend: string,
  /** The adapter's name, on `gpu`. */
  adapter: z.optional(string),
  /** This and the four figures of the simplex problems are absent after an update. */
  solver: z.optional(string),
  /** Whether the simplex problems, the refinement and the documents' shares all settled. A warning says which did not. */
  converged: z.optional(z.boolean()),
  /** Over all words. */
  iterations: z.optional(whole),
  /** The words that `eg` left unconverged, and the active set finished. */
  finishedByActiveSet: z.optional(whole),
  /** The largest |Σx − 1| over the words. */
  maxSimplexError: z.optional(number),
  /** The largest bound, over the words, on the distance from the optimal value. */
  maxGap: z.optional(number),
  /** For `refined`: how many times it went over the counts to refine the topics. */
  passes: z.optional(whole),
  /** Present when words were trimmed. */
  beforeTrimming: z.optional(sizeSchema),
  /** For files. */
  input: z.optional(sourceSchema),
  /** For text. */
  text: z.optional(textReportSchema),
  /** For topics by meaning. `encoder` is null for your own vectors. */
  meaning: z.optional(z.object({ encoder: z.nullable(string), dimensions: number })),
  /** `read`, each phase, `fit` (from counts to topics) and `total`. */
  timingsMs: z.record(string, number),
});

/** What `mine` returns, `--json` prints and `POST /v1/topics` answers. */
export type MineResult = z.infer<typeof mineResultSchema>;
export const mineResultSchema = z.extend(analysesSchema, {
  /** By falling prevalence; for `classic`, in the order in which the anchors were picked. */
  topics: z.array(topicSchema),
  /** With `include: ["matrix"]`. A given vocabulary keeps its order. */
  vocabulary: z.optional(z.array(string)),
  /** With `include: ["matrix"]`: topics by words, each row summing to 1. */
  topicWord: z.optional(z.array(z.array(number))),
  /** With `include: ["documents"]`: one for every document of the input, in its order. */
  documents: z.optional(z.array(documentTopicsSchema)),
  /** With `include: ["model"]`: the model's file, in base64. */
  model: z.optional(string),
  /** With `topics: "auto"`. */
  selection: z.optional(selectionSchema),
  noTopic: z.optional(noTopicSchema),
  /** From `update`. */
  changes: z.optional(changesSchema),
  /** From `teach`: how many rows had labels, how many of those changed a topic, and the topics that were added. */
  lessons: z.optional(z.object({ rows: whole, corrected: whole, newTopics: z.array(whole) })),
  diagnostics: diagnosticsSchema,
  warnings: z.array(warningSchema),
});

/** What `infer` returns and `POST /v1/infer` answers. */
export type InferResult = z.infer<typeof inferResultSchema>;
export const inferResultSchema = z.extend(analysesSchema, {
  /** The model's topics, by id. */
  topics: z.array(z.extend(z.pick(topicSchema, { id: true, name: true, documents: true }), {
    /** With `labels`: how many of the rows truly have it. */
    estimate: z.optional(intervalSchema),
  })),
  /** With `labels`. */
  accuracy: z.optional(accuracySchema),
  /** With `labels`: the commonest first. */
  confusions: z.optional(z.array(confusionSchema)),
  documents: z.array(documentTopicsSchema),
  noTopic: noTopicSchema,
  diagnostics: provenanceSchema,
  warnings: z.array(warningSchema),
});
