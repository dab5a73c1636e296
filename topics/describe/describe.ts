// From a fit's state to a model and its topics.
import { listSome, type Warning } from "../../core/errors.ts";
import type { Pausable } from "../../core/progress.ts";
import { functionWords } from "../../corpus/text/stop_lists/lists.ts";
import { type DenseMatrix, sum } from "../../solvers/matrix/dense.ts";
import type { Shards } from "../../solvers/matrix/shards.ts";
import { reorderColumns } from "../../solvers/matrix/sparse.ts";
import type { Context } from "../context.ts";
import type { Collection } from "../dataset/collection.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { anchorWarnings } from "../learn/anchors.ts";
import type { Fitted } from "../learn/fit.ts";
import { extendSketch } from "../learn/incremental/sketch.ts";
import type { Division } from "../learn/state.ts";
import { restoreWordOrder } from "../learn/word_order.ts";
import { modelFromCounts } from "../model/counts.ts";
import { rememberRows, type Rows } from "../model/known_rows.ts";
import { isYoung, packSketch } from "../model/stored_sketch.ts";
import { type History, type Scored, type Tally, wordOptionsOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS, type FitOptions } from "../request/options.ts";
import type { Diagnostics, MineResult, TextReport, Topic } from "../result.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { scoreSample } from "../tag/trust/sample.ts";
import { DESCRIPTION } from "./constants.ts";
import type { Term } from "./names/terms.ts";
import { describeTopics, rankTopics } from "./topics.ts";

/** A model and its topics, before its documents have been gone over. */
export interface Draft {
  prepared: PreparedModel;
  topics: Topic[];
  /** For the topics whose names are still to be sought in the text. */
  terms?: Term[][];
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
  /** Whether the collection lacks some of the request's rows, which are to be tagged all the same. */
  skipsRows?: boolean;
  /** The model's weights, before they were rounded. */
  wordTopic: DenseMatrix;
  /** Of the documents, in known words. */
  meanLength?: number;
  /** For a model that has yet to score its documents. */
  score?(): Pausable<Scored[]>;
  /** What the `tally` of its documents adds to the result, and to the history of a model that `isKept`. */
  conclude(tally: Tally | undefined, isKept: boolean): Conclusion;
  /** Whether the result must count each topic's documents, however many they are. */
  isCounted?: boolean;
  diagnostics: Omit<Diagnostics, "timingsMs" | "version" | "settings">;
}

type Conclusion = { history?: Partial<History>; fields?: Pick<MineResult, "selection" | "changes" | "lessons"> };

/** `rows` is the input that was fitted, where its documents differ from the dataset's. */
export function describeFit(
  { problem: { dataset }, state, ranOn, selection }: Fitted,
  options: FitOptions,
  { phases, warnings }: Context,
  rows?: Rows,
): Draft {
  phases.start("topics");
  const { vocabulary, size, beforeTrimming, text } = dataset;
  const { method, solver, passes, isSettled } = state;
  warnings.push(...anchorWarnings(state, options));
  if (!solver.converged) {
    warnings.push({ code: "not-converged", message: "Some words' weights fall short of the solver's tolerance" });
  }
  warnings.push(...unsettledWarnings(state));

  const ranked = rankTopics(state);
  const { topics, origins, terms } = describeTopics(ranked, dataset, options.words ?? DEFAULT_WORDS);
  ranked.stability?.forEach((stability, id) => topics[id].stability = stability);
  warnings.push(...functionWordWarnings(topics, text?.report));
  const words = restoreWordOrder(ranked.wordTopic, vocabulary, dataset.collection?.firstSeen);
  const model = modelFromCounts(ranked, {
    method,
    names: topics.map(({ name }) => name),
    origins,
    vocabulary: words.map((word) => vocabulary[word]),
    text: text?.settings ?? null,
    meaning: dataset.meaning,
    history: historyOf(dataset, words, options),
  });
  const [prepared, { spread }] = [new PreparedModel(model), model.history];
  const collection = dataset.collection && prepared.match(dataset.collection);
  const remember = (given: Collection, counts: Shards, tally?: Tally): Partial<History> => {
    const tokens = sum(dataset.statistics!.tf);
    const history = { ...tally && { tally }, rows: rememberRows(rows ?? given as Rows) };
    const isPlain = method === "refined" && !options.tfidf && !dataset.meaning && state.seeded.length === 0;
    if (!isPlain || !isYoung(counts.rows, tokens, topics.length)) return history;
    const places = new Int32Array(words.length);
    words.forEach((word, place) => places[word] = place);
    const pools = packSketch(extendSketch(undefined, reorderColumns(counts.whole(), places, words.length), spread));
    return { ...history, sketch: { picked: tokens, pools } };
  };
  return {
    prepared,
    topics,
    terms,
    collection,
    wordTopic: ranked.wordTopic,
    ...dataset.collection && {
      meanLength: sum(dataset.statistics.tf) / dataset.documentsWithWords,
      score: () =>
        scoreSample(prepared, collection!, (word) => spread[word] <= (dataset.trimming.thresholds.minDf ?? 1)),
    },
    conclude: (tally, isKept) => ({
      history: isKept ? dataset.collection && remember(dataset.collection, dataset.counts, tally) : undefined,
      fields: selection && { selection },
    }),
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
  words: number[],
  options: FitOptions,
): Pick<History, "spread" | "common" | "options"> | undefined {
  if (!dataset.collection) return undefined;
  const { statistics: { df }, trimming: { thresholds: { maxDf = 1 }, statistics: all } } = dataset;
  return {
    spread: words.map((word) => df[word]),
    common: dataset.collection.vocabulary.filter((_, word) => all.df[word] / all.lengths.length > maxDf),
    options: wordOptionsOf(options),
  };
}

export function unsettledWarnings({ isSettled, passes }: Division): Warning[] {
  const message = `The topics were still changing when refinement reached its cap, after ${passes} passes`;
  return isSettled ? [] : [{ code: "not-converged", message }];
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
