// A model learns from new documents alone: its counts stand in for the old ones.
import { checkLimit } from "../../core/limits.ts";
import { columnSums, rowOf, sum } from "../../solvers/matrix/dense.ts";
import { planAnalyses, withMetadata } from "../ask/analyses.ts";
import { cpuCost, runOnBackend } from "../backends.ts";
import type { Context } from "../context.ts";
import { idWarnings } from "../dataset/collection.ts";
import { type Draft, unsettledWarnings } from "../describe/describe.ts";
import { settledIn, wordingOf } from "../describe/inferred.ts";
import { describeWords, originOf, type Settled } from "../describe/topics.ts";
import { type Extras, type Finished, finishResult } from "../finish.ts";
import { learnBatch, type Learned } from "../learn/incremental/learn.ts";
import { extendSketch } from "../learn/incremental/sketch.ts";
import { topicsFromCounts } from "../learn/recovery.ts";
import { countsOfModel, modelFromCounts } from "../model/counts.ts";
import { hasUsersWork } from "../model/edit.ts";
import { rememberRows, type Rows } from "../model/known_rows.ts";
import { openModel } from "../model/model_file.ts";
import { isYoung, packSketch, unpackSketch } from "../model/stored_sketch.ts";
import { mainTopic, partsOf, sumByTopic, type TopicModel, wordMatrixOf, wordOptionsOf } from "../model/topic_model.ts";
import { SKETCH } from "../recipe.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import { admitFit, checkFitWork } from "../resource_estimates.ts";
import type { Changes } from "../result.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { mixScores, scoreSample } from "../tag/trust/sample.ts";
import { trimmedBelow } from "../tag/trust/simulated.ts";
import { unreadRows } from "../unread_rows.ts";
import { toBatch } from "./batch.ts";
import { estimateTally, findShifts, followFlows } from "./changes.ts";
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
  const { all, unread, known } = unreadRows(given, context.runtime, before.history.rows);
  const request = await withMetadata({ ...given, ...all }, context);
  context.warnings.push(...idWarnings(all.documents ?? all));
  const analyse = await planAnalyses(request.documents as Rows["documents"], request, context);
  const draft = unread
    ? await learnRows(before, unread, known > 0 ? { ...given, ...unread } : request, known, context)
    : keepModel(before, request, known);
  if (known > 0) draft.input = await draft.prepared.read(request, { ...context, warnings: [] });
  return await finishResult({ ...draft, isCounted: true }, request, context, { ...extras, analyse });
}

function keepModel(model: TopicModel, { words = DEFAULT_WORDS }: UpdateRequest, known: number): Draft {
  const ranked = wordMatrixOf(model);
  const changes = { known, newTopics: [], renamed: [], grew: [], faded: [], newWords: [] };
  return {
    prepared: new PreparedModel(model),
    topics: describeWords(ranked, settledIn(model), words, wordingOf(model)).map((topic) => ({
      ...topic,
      isNew: false,
    })),
    wordTopic: ranked.wordTopic,
    conclude: () => ({ fields: { changes } }),
    diagnostics: { method: model.method, backend: "cpu", documents: 0, words: model.vocabulary.length, nonZeros: 0 },
  };
}

async function learnRows(
  before: TopicModel,
  rows: Rows,
  request: UpdateRequest,
  known: number,
  context: Context,
): Promise<Draft> {
  const { runtime, runtime: { limits }, phases } = context;
  const { history: old } = before;
  const options = { ...old.options, ...wordOptionsOf(request) };
  const reading = await readNewDocuments({ ...request, ...options }, before, context);
  phases.start("trim");
  const batch = toBatch(reading, before, options, runtime);
  using _ = batch.counts;
  const { vocabulary } = batch;
  const owners = partsOf(before).topics;
  const size = { documents: batch.counts.rows, words: vocabulary.length, nonZeros: batch.counts.nonZeros };
  checkLimit(size.words, limits.words, "words in the updated model", "; set `maxVocab`, or raise `minDf`");
  const cost = cpuCost(size, owners.length);
  checkFitWork(cost, size, owners.length, request, limits);
  await admitFit(size, owners.length, request, runtime);

  // A word that the model lacks may have been trimmed, or been there before its parts were joined.
  const trimmed = trimmedBelow(old.spread) - 1;
  const past = {
    counts: countsOfModel(before, size.words),
    spread: Float64Array.from(
      vocabulary,
      (word, at) => old.spread[at] ?? Math.max(trimmed, reading.spreadOfTerm(word)),
    ),
    sketch: old.sketch && !hasUsersWork(before) ? unpackSketch(old.sketch.pools, size.words) : undefined,
  };
  const oldSizes = columnSums(past.counts);
  const tokens = sum(oldSizes) + sum(batch.tf);
  const settings = {
    room: Math.min(limits.topics, Math.floor(limits.wordsTimesTopics / size.words)) - owners.length,
    mayPickAnchors: past.sketch !== undefined && tokens >= SKETCH.growth * old.sketch!.picked &&
      size.nonZeros <= runtime.shardSize.entries,
  };
  phases.start("backend");
  const [learned, ranOn] = await runOnBackend(
    request,
    cost,
    context,
    async (backend) => [await learnBatch(batch, past, settings, backend, context), backend] as const,
  );
  const { flows, surges, passes, isSettled } = learned;
  context.warnings.push(...unsettledWarnings(learned));

  phases.start("topics");
  const settled = flows ? namesThatHold(before, learned) : settledIn(before);
  const gains = columnSums(learned.counts).map((size, part) => size - (oldSizes[part] ?? 0));
  const spread = vocabulary.map((_, word) => (old.spread[word] ?? 0) + batch.df[word]);
  const names = Array.from({ length: before.names.length + gains.length - owners.length }, () => "");
  const unnamed = modelFromCounts(
    topicsFromCounts(learned.counts, learned.smoothing),
    { ...before, names, vocabulary, text: reading.settings, history: { spread, common: batch.common, options } },
    owners,
  );
  const collection = new PreparedModel(unnamed).match(
    reading.collection,
    (_, col) => Math.max(reading.known[col], batch.numbers[col]),
  );
  const ranked = wordMatrixOf(unnamed);
  const topics = describeWords(ranked, names.map((_, id) => settled[id] ?? {}), request.words ?? DEFAULT_WORDS, {
    ...wordingOf(unnamed, collection),
    forms: reading.text?.forms,
  }).map((topic) => ({ ...topic, isNew: topic.id >= settled.length }));
  const model = { ...unnamed, names: topics.map(({ name }) => name), origins: topics.map(originOf) };
  const prepared = new PreparedModel(model);
  const pooled = past.sketch?.documents.reduce((a, b) => a + b, size.documents);
  const sketch = pooled && (flows ? isYoung(pooled, tokens, names.length) : tokens <= SKETCH.mostTokens) && {
    picked: flows ? tokens : old.sketch!.picked,
    pools: packSketch(extendSketch(past.sketch, batch.counts.whole(), spread)),
  };

  const news = (word: number): number => batch.df[word] * surges.excess[word];
  const newWords = [...vocabulary.keys()].filter((word) => batch.df[word] > 0 && !old.spread[word])
    .sort((a, b) => news(b) - news(a)).slice(0, MOST_NEW_WORDS).map((word) => vocabulary[word]);
  return {
    prepared,
    topics,
    collection,
    wordTopic: ranked.wordTopic,
    meanLength: sum(batch.tf) / size.documents,
    *score() {
      const scores = yield* scoreSample(
        prepared,
        collection,
        (word) => !old.spread[word] && spread[word] <= batch.minDf,
      );
      return mixScores(old.scores ?? [], scores, sum(batch.tf) / tokens);
    },
    conclude(ofBatch) {
      const fresh = ofBatch!;
      const tally = old.tally ??
        estimateTally(sumByTopic(owners, oldSizes), sumByTopic(partsOf(model).topics, gains), fresh);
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
        rows: rememberRows(rows, old.rows),
        ...sketch && { sketch },
      };
      return { history, fields: { changes } };
    },
    diagnostics: {
      method: model.method,
      backend: ranOn.name,
      ...ranOn.adapter !== undefined && { adapter: ranOn.adapter },
      converged: isSettled,
      passes,
      ...size,
      beforeTrimming: batch.beforeTrimming,
      ...reading.text && { text: reading.text.report },
    },
  };
}

/** Once the anchors have been picked again, a topic keeps its name only if at least half of its terms are still its own. */
function namesThatHold({ names, vocabulary }: TopicModel, { counts }: Learned): Settled[] {
  return names.map((name, topic) => {
    const terms = name.replace(/(?: \(\d+\))+$/, "").split(", ");
    const own = terms.filter((term) => mainTopic(rowOf(counts, vocabulary.indexOf(term))) === topic);
    return 2 * own.length >= terms.length ? { name } : {};
  });
}
