// A model learns from new documents alone: its counts stand in for the old ones.
import { toDocuments } from "../../corpus/text/documents.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import { planAnalyses, withMetadata } from "../ask/analyses.ts";
import type { Context } from "../context.ts";
import { idWarnings } from "../dataset/collection.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import { type Draft, unsettledWarnings } from "../describe/describe.ts";
import { namesThatHold, settledIn, wordingOf } from "../describe/inferred.ts";
import { describeWords } from "../describe/topics.ts";
import { type Extras, type Finished, finishResult } from "../finish.ts";
import { topicsFromCounts } from "../learn/recovery.ts";
import { modelFromCounts } from "../model/counts.ts";
import { rememberRows, type Rows } from "../model/known_rows.ts";
import { openModel } from "../model/model_file.ts";
import { partsOf, sumByTopic, type TopicModel, wordMatrixOf, wordOptionsOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import type { Changes } from "../result.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { mixScores, scoreSample } from "../tag/trust/sample.ts";
import { unreadRows } from "../unread_rows.ts";
import { toBatch } from "./batch.ts";
import { estimateTally, findShifts, followFlows } from "./changes.ts";
import { learnOnTop } from "./learning.ts";
import { readNewDocuments } from "./reading.ts";
import type { UpdateRequest } from "./request.ts";

const MOST_NEW_WORDS = 100;

/** Runs the stages of an update on a checked request. Every row is tagged, and only those that are new are learned. */
export async function updateTopics(
  given: UpdateRequest,
  context: Context,
  extras: Omit<Extras, "analyse"> = {},
): Promise<Finished> {
  const before = openModel(given.model, context.runtime.limits);
  const documents = given.documents && toDocuments(given.documents, context.runtime.limits);
  const joined = await withMetadata({ ...given, documents }, context);
  const own = { ...given, documents: joined.documents?.unjoined };
  const { all, unread, known } = unreadRows(own, context.runtime, before.history.rows);
  const request = documents ? joined : { ...given, ...all };
  context.warnings.push(...idWarnings(all.documents ?? all));
  const analyse = await planAnalyses(request.documents as Rows["documents"], request, context);
  const draft = unread
    ? await learnRows(before, unread, known > 0 ? { ...given, ...unread } : request, known, context)
    : keepModel(before, request, known);
  return await finishResult({ ...draft, isCounted: true, skipsRows: known > 0 }, request, context, {
    ...extras,
    analyse,
  });
}

function keepModel(model: TopicModel, { words = DEFAULT_WORDS }: UpdateRequest, known: number): Draft {
  const ranked = wordMatrixOf(model);
  const changes = { known, newTopics: [], renamed: [], grew: [], faded: [], newWords: [] };
  return {
    prepared: new PreparedModel(model),
    topics: describeWords(ranked, settledIn(model), words, wordingOf(model)).topics.map((topic) => ({
      ...topic,
      isNew: false,
    })),
    wordTopic: ranked.wordTopic,
    conclude: () => ({ fields: { changes } }),
    diagnostics: { method: model.method, backend: "cpu", documents: 0, words: model.vocabulary.length, nonZeros: 0 },
  };
}

function pickLessons({ taught, confidence }: TopicModel["history"]): object {
  return { ...taught && { taught }, ...confidence && { confidence } };
}

async function learnRows(
  before: TopicModel,
  rows: Rows,
  request: UpdateRequest,
  known: number,
  context: Context,
): Promise<Draft> {
  const [{ history: old }, owners] = [before, partsOf(before).topics];
  const options = { ...old.options, ...wordOptionsOf(request) };
  const reading = await readNewDocuments({ ...request, ...options }, before, context);
  context.phases.start("trim");
  const batch = toBatch(reading, before, options, context.runtime);
  using _ = batch.counts;
  const learned = await learnOnTop(before, batch, reading, request, context);
  const [{ vocabulary }, { flows, surges, spread, sketch, sizes, gains }] = [batch, learned];
  context.warnings.push(...unsettledWarnings(learned));

  const names = Array.from({ length: before.names.length + gains.length - owners.length }, () => "");
  const unnamed = modelFromCounts(
    topicsFromCounts(learned.counts, learned.smoothing),
    {
      ...before,
      names,
      vocabulary,
      text: reading.settings,
      meaning: reading.meaning,
      history: { spread, common: batch.common, options, ...pickLessons(old) },
    },
    owners,
  );
  const collection = new PreparedModel(unnamed).match(
    reading.collection,
    (_, col) => Math.max(reading.known[col], batch.numbers[col]),
  );
  const ranked = wordMatrixOf(unnamed);
  // Topics that were found anew keep only their names, and only those that still fit.
  const settled = flows
    ? namesThatHold(before, unnamed).map(({ name, naming }) => ({ name, naming }))
    : settledIn(before);
  const { origins, terms, ...described } = describeWords(
    ranked,
    names.map((_, id) => settled[id] ?? {}),
    request.words ?? DEFAULT_WORDS,
    {
      ...wordingOf(unnamed, collection),
      forms: reading.text?.forms,
    },
  );
  const topics = described.topics.map((topic) => ({ ...topic, isNew: topic.id >= settled.length }));
  const model = { ...unnamed, names: topics.map(({ name }) => name), origins };
  const prepared = new PreparedModel(model);

  const news = (word: number): number => batch.df[word] * surges.excess[word];
  const newWords = [...vocabulary.keys()].filter((word) =>
    batch.df[word] > 0 && !old.spread[word] && !isLandmark(vocabulary[word])
  )
    .sort((a, b) => news(b) - news(a)).slice(0, MOST_NEW_WORDS).map((word) => vocabulary[word]);
  return {
    prepared,
    topics,
    terms,
    collection,
    wordTopic: ranked.wordTopic,
    meanLength: sum(batch.tf) / batch.counts.rows,
    *score() {
      const isLost = (word: number): boolean => !old.spread[word] && spread[word] <= batch.minDf;
      const share = sum(gains) / (sum(sizes) + sum(gains));
      return mixScores(old.scores ?? [], yield* scoreSample(prepared, collection, isLost), share);
    },
    conclude(ofBatch, isKept) {
      const fresh = ofBatch!;
      const tally = old.tally ??
        estimateTally(sumByTopic(owners, sizes), sumByTopic(partsOf(model).topics, gains), fresh);
      const earlier = flows ? followFlows(tally, flows) : tally;
      const changes: Changes = {
        known,
        newTopics: topics.filter(({ isNew }) => isNew).map(({ id }) => id),
        renamed: before.names.flatMap((was, topic) =>
          was === model.names[topic] ? [] : { topic, name: model.names[topic], was }
        ),
        ...findShifts(earlier, fresh, model.names),
        newWords,
      };
      const counts = fresh.topics.map((count, topic) => Math.round(count + (earlier.topics[topic] ?? 0)));
      const history = {
        tally: { topics: counts, rows: Math.round(earlier.rows + fresh.rows) },
        ...isKept && { rows: rememberRows(rows, old.rows) },
        ...sketch && { sketch },
      };
      return { history, fields: { changes } };
    },
    diagnostics: { method: model.method, ...learned.diagnostics, ...reading.text && { text: reading.text.report } },
  };
}
