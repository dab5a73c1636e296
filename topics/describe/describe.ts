// The last stage: from a fit's state to a result.
import { listSome, type Warning } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import { follow, type Pausable } from "../../core/progress.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { type DenseMatrix, sum } from "../../solvers/matrix/dense.ts";
import type { Context } from "../context.ts";
import { PLAIN_TOOLS } from "../dataset/lookup.ts";
import { anchorWarnings } from "../fit/anchors.ts";
import type { Fitted } from "../fit/fit.ts";
import { MatchedCollection } from "../model/matched_collection.ts";
import { type TopicModel, toTopicModel } from "../model/topic_model.ts";
import { DESCRIPTION } from "../recipe.ts";
import { DEFAULT_WORDS, type FitOptions } from "../request/options.ts";
import type { DocumentTopics, Groups, MineResult, TextReport, Topic } from "../result.ts";
import { cuesOf } from "./passage.ts";
import { describeTopics, rankTopics } from "./topics.ts";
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
  /** Gives the topics' shares in each group. */
  sharesByGroup?(collection: MatchedCollection, listed?: DocumentTopics[]): Pausable<Groups>;
}

export async function describeFit(
  { problem: { dataset }, state, ranOn, selection }: Fitted,
  options: FitOptions,
  { runtime: { limits }, phases, warnings }: Context,
  { source, modelBytes, sharesByGroup }: Extras = {},
): Promise<Mined> {
  phases.start("topics");
  const { vocabulary, size, beforeTrimming, text } = dataset;
  const { method, convergence: { solver, passes, isSettled } } = state;
  const include = new Set(options.include);
  warnings.push(...anchorWarnings(state, options));
  if (!solver.converged) {
    warnings.push({ code: "not-converged", message: "Some words' weights fall short of the solver's tolerance" });
  }
  if (!isSettled) {
    const message = `The topics were still changing when refinement reached its cap, after ${passes} passes`;
    warnings.push({ code: "not-converged", message });
  }

  const ranked = rankTopics(state);
  const topics = describeTopics(ranked, dataset, options.words ?? DEFAULT_WORDS);
  const [labels, names] = [topics.map(({ label }) => label), topics.map(({ name }) => name)];
  warnings.push(...functionWordWarnings(topics, text?.report));
  const model = toTopicModel(ranked, { method, labels, names, vocabulary, text: text?.settings ?? null });
  const file = include.has("model") && await modelInBase64(model, limits, modelBytes);

  let collection: MatchedCollection | undefined;
  let documents: MineResult["documents"];
  let groups: MineResult["groups"];
  if (dataset.collection) {
    const onProgress = phases.start("documents");
    collection = MatchedCollection.ofOwn(model, dataset.collection);
    const meanLength = sum(dataset.statistics.tf) / dataset.documentsWithWords;
    const typical = await follow(
      typicalDocuments(collection, meanLength, topics.map(cuesOf), (text?.tools ?? PLAIN_TOOLS).readProse),
      phases.checkpoint,
    );
    for (const topic of topics) topic.typicalDocuments = typical[topic.id];
    if (include.has("documents")) documents = await follow(collection.list(limits), onProgress);
    if (sharesByGroup) groups = await follow(sharesByGroup(collection, documents), onProgress);
  }
  const result: MineResult = {
    topics,
    ...include.has("matrix") && { vocabulary, topicWord: topics.map(({ id }) => columnOf(ranked.wordTopic, id)) },
    ...documents && { documents },
    ...file && { model: file },
    ...selection && { selection },
    ...groups && { groups },
    diagnostics: {
      method,
      ...ranOn,
      ...solver,
      converged: solver.converged && isSettled,
      ...passes !== undefined && { passes },
      ...size,
      ...beforeTrimming && { beforeTrimming },
      ...source && { input: source },
      ...text && { text: text.report },
      timingsMs: phases.timingsMs(),
    },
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

/** Makes a result say so if any document's shares fell short. A caller that works out more of them calls it again. */
export function noteUnsettledShares({ result, collection }: Mined): void {
  if (collection?.warnOfUnsettled(result.warnings)) result.diagnostics.converged = false;
}

/** By default, the largest whose base64 is no longer than a string may be. */
async function modelInBase64(
  model: TopicModel,
  limits: Limits,
  most = limits.wholeFileLength * 3 / 4,
): Promise<string> {
  const { encodeModel, toBase64 } = await import("../model/model_file.ts");
  const file = encodeModel(model);
  checkLimit(
    file.length,
    most,
    "bytes in the model",
    "; lower `maxVocab` or `topics`, or save it from the command line",
  );
  return toBase64(file);
}

/** `Array.from` would box every number, at three times the memory. */
function columnOf({ rows, cols, values }: DenseMatrix, col: number): number[] {
  const array = new Array<number>(rows);
  for (let row = 0; row < rows; row++) array[row] = values[row * cols + col];
  return array;
}
