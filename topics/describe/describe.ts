// The last stage: from a fit's state to a result.
import { listSome, type Warning } from "../../core/errors.ts";
import { finish, follow, type Pausable } from "../../core/progress.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import type { ProseReader } from "../../corpus/text/prose/prose.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { type DenseMatrix, sum } from "../../solvers/matrix/dense.ts";
import type { Analyse } from "../ask/analyses.ts";
import type { Context } from "../context.ts";
import { PLAIN_TOOLS } from "../dataset/lookup.ts";
import { anchorWarnings } from "../learn/anchors.ts";
import type { Fitted } from "../learn/fit.ts";
import { restoreWordOrder } from "../learn/word_order.ts";
import { MatchedCollection } from "../tag/matched_collection.ts";
import { estimateHistory } from "../model/estimated_history.ts";
import { type Scored, toMixture, type TopicModel, wordOptionsOf } from "../model/topic_model.ts";
import { scoreSample } from "../tag/trust/sample.ts";
import { DESCRIPTION } from "./constants.ts";
import { DEFAULT_WORDS, type FitOptions } from "../request/options.ts";
import type { Diagnostics, MineResult, TextReport, Topic } from "../result.ts";
import { cuesOf } from "./passage.ts";
import { describeTopics, originOf, rankTopics } from "./topics.ts";
import { typicalDocuments } from "./typical.ts";

/** A result, and what it takes to write more of it. */
export interface Mined {
  result: MineResult;
  model: TopicModel;
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
}

export interface Extras {
  /** How the request was read from files. */
  source?: Source;
  /** The most bytes in a model that the result includes. */
  modelBytes?: number;
  analyse?: Analyse;
  /** Whether the caller will go over every document's topics, and then have them counted. */
  tagsLater?: boolean;
}

/** A model and its topics, before its documents have been gone over. */
export interface Draft extends Omit<Mined, "result"> {
  topics: Topic[];
  /** The model's weights, before they were rounded. */
  wordTopic: DenseMatrix;
  /** Of the documents, in known words. */
  meanLength?: number;
  readProse?: ProseReader;
  fields?: Pick<MineResult, "selection" | "changes">;
  diagnostics: Omit<Diagnostics, "timingsMs">;
}

/** Up to these sizes, counting each topic's documents adds little to a fit, or to the reading of its text. */
const COUNTED = { entriesTimesTopics: 1e6, text: { entries: 3e6, topics: 200 } };

export async function describeFit(
  { problem: { dataset }, state, ranOn, selection }: Fitted,
  options: FitOptions,
  context: Context,
  extras: Extras = {},
): Promise<Mined> {
  const { phases, warnings } = context;
  phases.start("topics");
  const { vocabulary, size, beforeTrimming, text } = dataset;
  const { method, convergence: { solver, passes, isSettled } } = state;
  warnings.push(...anchorWarnings(state, options));
  if (!solver.converged) {
    warnings.push({ code: "not-converged", message: "Some words' weights fall short of the solver's tolerance" });
  }
  if (!isSettled) {
    const message = `The topics were still changing when refinement reached its cap, after ${passes} passes`;
    warnings.push({ code: "not-converged", message });
  }

  const { counts: { cols }, smoothing } = state;
  const added = smoothing ? sum(smoothing) : 0;
  const ranked = rankTopics(state);
  const topics = describeTopics(ranked, dataset, options.words ?? DEFAULT_WORDS);
  ranked.stability?.forEach((stability, id) => topics[id].stability = stability);
  warnings.push(...functionWordWarnings(topics, text?.report));
  const words = restoreWordOrder(ranked.wordTopic, vocabulary, dataset.collection?.firstSeen);
  const mixture = toMixture(ranked);
  const model: TopicModel = {
    method,
    names: topics.map(({ name }) => name),
    origins: topics.map(originOf),
    ...mixture,
    vocabulary: words.map((word) => vocabulary[word]),
    text: text?.settings ?? null,
    history: dataset.collection ? { tokens: 0, smoothing: 0, spread: [] } : estimateHistory(mixture),
  };
  const collection = dataset.collection && MatchedCollection.ofOwn(model, dataset.collection, context.runtime);
  if (dataset.collection) {
    const { statistics: { tf, df }, trimming: { thresholds: { minDf = 1, maxDf = 1 }, statistics: all } } = dataset;
    const score = (): Pausable<Scored[]> => scoreSample(collection!, (word) => df[words[word]] <= minDf);
    let scores: Scored[] | undefined;
    model.history = {
      tokens: sum(tf) + added * cols,
      smoothing: added / tf.filter((count) => count > 0).length,
      spread: words.map((word) => df[word]),
      // A fit that neither lists its documents nor saves its model can do without.
      get scores() {
        return scores ??= finish(score());
      },
      common: dataset.collection.vocabulary.filter((_, word) => all.df[word] / all.lengths.length > maxDf),
      options: wordOptionsOf(options),
    };
    phases.start("documents");
    if (isCheapToCount(collection!) || options.include?.some((part) => part === "documents" || part === "model")) {
      scores = await follow(score(), phases.checkpoint);
    }
  }
  return await finishResult(
    {
      topics,
      model,
      collection,
      wordTopic: ranked.wordTopic,
      meanLength: dataset.statistics && sum(dataset.statistics.tf) / dataset.documentsWithWords,
      readProse: text?.tools.readProse,
      fields: selection && { selection },
      diagnostics: {
        method,
        ...ranOn,
        ...solver,
        converged: solver.converged && isSettled,
        ...passes !== undefined && { passes },
        ...size,
        ...beforeTrimming && { beforeTrimming },
        ...extras.source && { input: extras.source },
        ...text && { text: text.report },
      },
    },
    options,
    context,
    extras,
  );
}

/** Adds what takes the documents, and all that `include` asks for. */
export async function finishResult(
  { topics, model, collection, wordTopic, meanLength, readProse = PLAIN_TOOLS.readProse, fields, diagnostics }: Draft,
  options: FitOptions,
  { runtime: { limits }, phases, warnings }: Context,
  { modelBytes, analyse, tagsLater }: Extras,
): Promise<Mined> {
  const include = new Set(options.include);
  const file = include.has("model") &&
    (await import("../model/model_file.ts")).modelInBase64(model, modelBytes ?? limits.wholeFileLength * 3 / 4);
  const onProgress = collection && phases.start("documents");
  const documents = collection && include.has("documents") ? await follow(collection.list(), onProgress) : undefined;
  const analyses = await analyse?.({ model, collection, listed: documents }, onProgress);
  if (collection) {
    const typical = await follow(
      typicalDocuments(collection, meanLength!, topics.map(cuesOf), readProse),
      phases.checkpoint,
    );
    for (const topic of topics) topic.typicalDocuments = typical[topic.id];
    if (!tagsLater && isCheapToCount(collection)) await follow(collection.countTopics(), phases.checkpoint);
  }
  const result: MineResult = {
    topics,
    ...include.has("matrix") &&
      { vocabulary: model.vocabulary, topicWord: topics.map(({ id }) => columnOf(wordTopic, id)) },
    ...documents && { documents },
    ...file && { model: file },
    ...fields,
    ...analyses,
    diagnostics: { ...diagnostics, timingsMs: phases.timingsMs() },
    warnings,
  };
  const mined = { result, model, collection };
  noteUnsettledShares(mined);
  return mined;
}

/** A user's own list replaces the language's, which is seldom what was meant. */
function functionWordWarnings(topics: Topic[], report?: TextReport): Warning[] {
  if (report?.stopwords !== "own") return [];
  const listed = new Set(report.language.split(",").flatMap(functionWords));
  const heads = topics.flatMap(({ words }) => words.slice(0, DESCRIPTION.headWords)).map(({ word }) => word);
  const found = [...new Set(heads.filter((word) => listed.has(word)))];
  if (found.length === 0) return [];
  const message =
    `Function words such as ${listSome(found)} head the topics, since \`stopwords\` replaces the language's ` +
    "list; set `language` to auto to add your words to that list";
  return [{ code: "function-words", message }];
}

function isCheapToCount({ nonZeros, documents, model: { names } }: MatchedCollection): boolean {
  return nonZeros * names.length <= COUNTED.entriesTimesTopics ||
    (documents !== undefined && nonZeros <= COUNTED.text.entries && names.length <= COUNTED.text.topics);
}

/**
 * Makes a result say what is known of its documents so far: whether any one's shares fell short, and how many have each
 * topic. A caller that works out more of them calls it again.
 */
export function noteUnsettledShares({ result, collection }: Mined): void {
  if (collection?.warnOfUnsettled(result.warnings)) result.diagnostics.converged = false;
  if (!collection?.isCounted) return;
  const { documents, noTopic } = finish(collection.countTopics());
  for (const topic of result.topics) topic.documents = documents[topic.id];
  result.noTopic = noTopic;
}

/** `Array.from` would box every number, at three times the memory. */
function columnOf({ rows, cols, values }: DenseMatrix, col: number): number[] {
  const array = new Array<number>(rows);
  for (let row = 0; row < rows; row++) array[row] = values[row * cols + col];
  return array;
}
