// From a fit's state to a model and its topics.
import { listSome, type Warning } from "../../core/errors.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { type DenseMatrix, sum } from "../../solvers/matrix/dense.ts";
import type { Context } from "../context.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { anchorWarnings } from "../learn/anchors.ts";
import type { Fitted } from "../learn/fit.ts";
import type { FitState } from "../learn/state.ts";
import { restoreWordOrder } from "../learn/word_order.ts";
import { estimateHistory } from "../model/estimated_history.ts";
import { type History, toMixture, wordOptionsOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS, type FitOptions } from "../request/options.ts";
import type { Diagnostics, MineResult, TextReport, Topic } from "../result.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { DESCRIPTION } from "./constants.ts";
import { describeTopics, originOf, rankTopics } from "./topics.ts";

/** A model and its topics, before its documents have been gone over. */
export interface Draft {
  prepared: PreparedModel;
  topics: Topic[];
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
  /** The model's weights, before they were rounded. */
  wordTopic: DenseMatrix;
  /** Of the documents, in known words. */
  meanLength?: number;
  /** For a model that has yet to score its documents: the words that it would lack if one document fewer had them. */
  isLost?(word: number): boolean;
  /** Whether the result must count each topic's documents, however many they are. */
  isCounted?: boolean;
  fields?: Pick<MineResult, "selection" | "changes">;
  diagnostics: Omit<Diagnostics, "timingsMs">;
}

export function describeFit(
  { problem: { dataset }, state, ranOn, selection }: Fitted,
  options: FitOptions,
  { phases, warnings }: Context,
): Draft {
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

  const ranked = rankTopics(state);
  const topics = describeTopics(ranked, dataset, options.words ?? DEFAULT_WORDS);
  ranked.stability?.forEach((stability, id) => topics[id].stability = stability);
  warnings.push(...functionWordWarnings(topics, text?.report));
  const words = restoreWordOrder(ranked.wordTopic, vocabulary, dataset.collection?.firstSeen);
  const mixture = toMixture(ranked);
  const history = historyOf(dataset, state, words, options) ?? estimateHistory(mixture);
  const prepared = new PreparedModel({
    method,
    names: topics.map(({ name }) => name),
    origins: topics.map(originOf),
    ...mixture,
    vocabulary: words.map((word) => vocabulary[word]),
    text: text?.settings ?? null,
    history,
  });
  return {
    prepared,
    topics,
    wordTopic: ranked.wordTopic,
    ...dataset.collection && {
      collection: prepared.match(dataset.collection),
      meanLength: sum(dataset.statistics.tf) / dataset.documentsWithWords,
      isLost: (word) => history.spread[word] <= (dataset.trimming.thresholds.minDf ?? 1),
    },
    fields: selection && { selection },
    diagnostics: {
      method,
      ...ranOn,
      ...solver,
      converged: solver.converged && isSettled,
      ...passes !== undefined && { passes },
      ...size,
      ...beforeTrimming && { beforeTrimming },
      ...text && { text: text.report },
    },
  };
}

/** `words` has the dataset's number for each of the model's. A co-occurrence matrix has no documents to tell of. */
function historyOf(
  dataset: Dataset,
  { counts, smoothing }: FitState,
  words: number[],
  options: FitOptions,
): History | undefined {
  if (!dataset.collection) return undefined;
  const { statistics: { tf, df }, trimming: { thresholds: { maxDf = 1 }, statistics: all } } = dataset;
  const added = smoothing ? sum(smoothing) : 0;
  return {
    tokens: sum(tf) + added * counts.cols,
    smoothing: added / tf.filter((count) => count > 0).length,
    spread: words.map((word) => df[word]),
    common: dataset.collection.vocabulary.filter((_, word) => all.df[word] / all.lengths.length > maxDf),
    options: wordOptionsOf(options),
  };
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
