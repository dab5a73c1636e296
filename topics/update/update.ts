// A model learns from new documents alone: its counts stand in for the old ones.
import type { Warning } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { follow } from "../../core/progress.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import { planAnalyses, withMetadata } from "../ask/analyses.ts";
import type { Context } from "../context.ts";
import { idWarnings } from "../dataset/collection.ts";
import { settledIn, wordingOf } from "../describe/inferred.ts";
import { describeWords, originOf } from "../describe/topics.ts";
import { type Extras, type Finished, finishResult } from "../finish.ts";
import { fingerprintsOf, lowest, overlap } from "../model/fingerprints.ts";
import { openModel } from "../model/model_file.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { joinParts, partsOf, type TopicModel, wordMatrixOf, wordOptionsOf } from "../model/topic_model.ts";
import { trimmedBelow } from "../tag/trust/simulated.ts";
import { scoreSample } from "../tag/trust/sample.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import { admitFit, checkWork, inferenceWork } from "../resource_estimates.ts";
import { type Batch, toBatch } from "./batch.ts";
import { proposeTopics } from "./candidates.ts";
import { findShifts } from "./changes.ts";
import { CHANGES, NEW_TOPICS, REPEATS } from "./constants.ts";
import { learn, passesFor } from "./learning.ts";
import { groupNewTopics, regroup, withProposed } from "./new_topics.ts";
import { addCounts, mixScores } from "./next_model.ts";
import type { Sums } from "./pass.ts";
import { type Past, pastOf } from "./past.ts";
import { readNewDocuments } from "./reading.ts";
import type { UpdateRequest } from "./request.ts";
import { findSurges, type Surges, type Uncounted } from "./surges.ts";

/** An update's passes take about this many times the work of inferring its documents. */
const WORK_FACTOR = 3;

/** Runs the stages of an update on a checked request. */
export async function updateTopics(
  given: UpdateRequest,
  context: Context,
  extras: Omit<Extras, "analyse"> = {},
): Promise<Finished> {
  const { runtime, phases, warnings } = context;
  const before = openModel(given.model, runtime.limits);
  const options = { ...before.history.options, ...wordOptionsOf(given) };
  const request = { ...await withMetadata(given, context), ...options };
  const reading = await readNewDocuments(request, before, context);
  warnings.push(...idWarnings(reading.collection));
  const analyse = await planAnalyses(reading.collection.documents, request, context);

  phases.start("trim");
  const oldParts = partsOf(before);
  const oldHistory = { ...before.history, options };
  const past = pastOf(oldParts, oldHistory);
  const batch = toBatch(reading, before.vocabulary, oldHistory, past, runtime);
  using _ = batch.counts;
  const size = { documents: batch.counts.rows, words: batch.vocabulary.length, nonZeros: batch.counts.nonZeros };
  checkLimit(size.words, runtime.limits.words, "words in the updated model", "; set `maxVocab`, or raise `minDf`");
  checkWork(
    WORK_FACTOR * inferenceWork(size.nonZeros, past.sizes.length),
    runtime.limits,
    "; send fewer documents at a time",
  );
  await admitFit(size, past.sizes.length, request, runtime);

  const { sums, surges, passes } = await divide(batch, past, request, context, {
    documents: Math.max(trimmedBelow(oldHistory.spread) - 1, 0),
    usesOf(term) {
      const uses = reading.partsOfTerm(term).map((word) => past.frequencies[word] ?? 0);
      // A negator is a stop word, which the model has no count of.
      return uses.length > 0 ? (term.includes(" ") && uses[0] === 0 ? uses[1] : Math.min(...uses)) : 0;
    },
  });

  phases.start("topics");
  const { parts, history } = addCounts(oldParts, oldHistory, past, batch, sums.counts);
  const [earlier, fresh] = [oldHistory.fingerprints ?? [], fingerprintsOf(reading.collection.documents)];
  warnings.push(...repeatWarnings(earlier, fresh));
  history.fingerprints = lowest([...earlier, ...fresh]);
  const mixture = joinParts(parts);
  const model: TopicModel = {
    method: before.method,
    ...before.isNamed && { isNamed: true },
    names: mixture.prior.map(() => ""),
    origins: [],
    ...mixture,
    vocabulary: batch.vocabulary,
    text: reading.settings,
    history,
  };
  const numbers = new Map(
    batch.vocabulary.slice(before.vocabulary.length).map((word, at) => [word, before.vocabulary.length + at]),
  );
  const prepared = new PreparedModel(model);
  const collection = prepared.match(
    reading.collection,
    (word, col) => reading.known[col] >= 0 ? reading.known[col] : numbers.get(word) ?? -1,
  );
  const ranked = wordMatrixOf(model);
  const kept = settledIn(before);
  const topics = describeWords(
    ranked,
    model.names.map((_, topic) => kept[topic] ?? {}),
    request.words ?? DEFAULT_WORDS,
    { ...wordingOf(model, collection), forms: reading.text?.forms },
  ).map((topic) => ({ ...topic, isNew: topic.id >= kept.length }));
  model.names = topics.map(({ name }) => name);
  model.origins = topics.map(originOf);

  phases.start("documents");
  const isLost = (word: number): boolean => !past.frequencies[word] && history.spread[word] <= batch.minDf;
  const tokens = sum(batch.tf);
  const scores = await follow(scoreSample(prepared, collection, isLost), phases.checkpoint);
  history.scores = mixScores(oldHistory.scores ?? [], scores, tokens / (tokens + sum(past.sizes)));
  const changes = {
    newTopics: topics.filter(({ isNew }) => isNew).map(({ id }) => id),
    ...findShifts(past, sums, parts.topics, model.names),
    newWords: newWords(batch, past, surges),
  };
  const diagnostics = {
    method: model.method,
    ...NO_SOLVER,
    passes,
    ...size,
    beforeTrimming: batch.beforeTrimming,
    ...reading.text && { text: reading.text.report },
  };
  return await finishResult(
    {
      topics,
      prepared,
      collection,
      wordTopic: ranked.wordTopic,
      meanLength: batch.meanLength,
      isCounted: true,
      fields: { changes },
      diagnostics,
    },
    request,
    context,
    { ...extras, analyse },
  );
}

/** Running a month's update twice is an easy slip, and so is a file that has the earlier months too. */
function repeatWarnings(earlier: number[], fresh: number[]): Warning[] {
  const { sampled, found } = overlap(earlier, fresh);
  if (found < Math.max(REPEATS.share * sampled, REPEATS.fewestFound)) return [];
  const part = found === sampled ? "these documents" : `about ${Math.round(100 * found / sampled)}% of these documents`;
  const message = `The model had already learned from ${part}, so they now count twice and hide what is new; ` +
    "update with new documents only, and use infer to tag any others";
  return [{ code: "repeated-documents", message }];
}

/** An update's own passes solve no simplex problems. */
const NO_SOLVER = {
  backend: "cpu",
  solver: "none",
  converged: true,
  iterations: 0,
  finishedByActiveSet: 0,
  maxSimplexError: 0,
  maxGap: 0,
};

/** Divides the batch among the old topics, and any new ones that it needs. */
async function divide(
  batch: Batch,
  past: Past,
  { backend }: UpdateRequest,
  context: Context,
  uncounted: Uncounted,
): Promise<{ sums: Sums; surges: Surges; passes: number }> {
  const { runtime: { limits }, phases } = context;
  const old = past.sizes.length;
  let { counts: divided } = await follow(learn(batch, past, 1), phases.start("cooccurrence"));
  const surges = findSurges(batch, past, divided, uncounted);
  const onProposing = phases.start("embedding");
  const room = Math.min(limits.topics, Math.floor(limits.wordsTimesTopics / batch.vocabulary.length)) - old;
  const proposed = await proposeTopics(batch, surges, { room, usualSize: sum(past.sizes) / old, backend }, context);
  if (proposed) {
    const tried = await follow(
      learn(batch, past, NEW_TOPICS.passes, withProposed(divided, proposed, batch)),
      onProposing,
    );
    const groups = groupNewTopics(tried, batch, past, surges);
    if (groups.length > 0) divided = regroup(tried.counts, old, groups);
  }
  const passes = passesFor(batch, divided.cols);
  const sums = await follow(learn(batch, past, passes, divided), phases.start("refinement"));
  return { sums, surges, passes: 1 + passes + (proposed ? NEW_TOPICS.passes : 0) };
}

/** A phrase of words that the model knew is less of a novelty than a word that it lacked. */
function newWords({ words, tf, df, vocabulary }: Batch, past: Past, { expected }: Surges): string[] {
  const news = df.map((documents, col) => documents * (1 - expected[col] / tf[col]));
  return [...words.keys()].filter((col) => !past.frequencies[words[col]]).sort((a, b) => news[b] - news[a])
    .slice(0, CHANGES.words).map((col) => vocabulary[words[col]]);
}
