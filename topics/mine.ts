import type { Warning } from "../core/errors.ts";
import { checkLimit, LIMITS } from "../core/limits.ts";
import type { Scratch } from "../core/scratch.ts";
import type { Input } from "../corpus/input.ts";
import { type DenseMatrix, sum } from "../solvers/matrix/dense.ts";
import { cpuCost, runOnBackend } from "./backends.ts";
import { MatchedCollection } from "./dataset/collection.ts";
import { prepareDataset } from "./dataset/dataset.ts";
import { describeTopics } from "./describe/topics.ts";
import { typicalDocuments } from "./describe/typical.ts";
import { anchorWarnings } from "./fit/anchors.ts";
import { planClassic } from "./fit/classic/classic.ts";
import { planRefined } from "./fit/refined/refined.ts";
import { matchSeeds } from "./fit/seeds/matching.ts";
import { chooseTopicCount, countTopics } from "./fit/topic_count.ts";
import { listDocuments } from "./infer.ts";
import { saveModel, toBase64 } from "./model/model_file.ts";
import { type TopicModel, toTopicModel } from "./model/topic_model.ts";
import { Phases, type Progress } from "./phases.ts";
import type { Recipe } from "./recipe.ts";
import { DEFAULT_WORDS } from "./request/options.ts";
import { type MineRequest, parseRequest } from "./request/request.ts";
import { type Admit, admitFit, checkFitWork } from "./resource_estimates.ts";
import type { MineResult } from "./result.ts";

// For the command line, which knows nothing of `solvers`.
export type { ScratchFile } from "../core/scratch.ts";

/** How to run a fit. None of it changes the topics. */
export interface MineSettings {
  /** The most threads to use on the CPU. Default: one for each core. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
  /** Where a large corpus's counts wait between passes. Without it, they stay in memory. */
  scratch?: Scratch;
}

/** What only Kedge's own command line, service and benchmark know about a fit. */
export interface CallerSettings extends MineSettings {
  /** When the caller began reading the input, by `performance.now()`. */
  startedAt?: number;
  /** Whether the process ends after this fit. */
  isOnlyFit?: boolean;
  /** Changes to the refined method, by which the benchmark weighs its steps. */
  recipe?: Partial<Recipe>;
  /** How the request was read from files. */
  input?: Pick<Input, "source" | "warnings">;
  /** The most bytes in a model that the result includes. */
  modelBytes?: number;
  admit?: Admit;
}

/** A result, and what it takes to write more of it. */
export interface Fit {
  result: MineResult;
  model: TopicModel;
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
}

/** The base64 of a larger model would be longer than a string may be. */
const MAX_MODEL_BYTES = LIMITS.wholeFileLength * 3 / 4;

/**
 * Finds the topics in a co-occurrence matrix, a matrix of counts, or documents. Throws a `KedgeError` for a request
 * that it cannot serve.
 */
export async function mine(
  request: MineRequest,
  { threads, onProgress, scratch }: MineSettings = {},
): Promise<MineResult> {
  using files = new DisposableStack();
  return await mineUntyped(request, { threads, onProgress, scratch: scratch && (() => files.use(scratch())) });
}

/** `mine`, for a request of any shape. */
export async function mineUntyped(value: unknown, settings: CallerSettings): Promise<MineResult> {
  return (await fit(value, settings)).result;
}

export async function fit(value: unknown, settings: CallerSettings): Promise<Fit> {
  const phases = new Phases(settings.onProgress, settings.startedAt);
  const request = parseRequest(value);
  const warnings: Warning[] = [...settings.input?.warnings ?? []];
  const include = new Set(request.include);
  const dataset = prepareDataset(request, phases, warnings, {
    column: settings.input?.source.textColumn,
    scratch: settings.scratch,
  });
  // Few fits need the code for groups and dates, and loading it would slow the start of all.
  const grouping = request.by !== undefined &&
    (await import("./groups/grouping.ts")).findGrouping(dataset.collection!.documents!, request.by, warnings);
  const seeded = request.seeds?.length ? matchSeeds(request.seeds, dataset, warnings) : [];
  const placement = { ...settings, backend: request.backend };
  const topicCount = request.topics === "auto"
    ? await chooseTopicCount(dataset, seeded.length, placement, phases, warnings)
    : countTopics(request, dataset, seeded.length);
  const { wanted: count, selection } = topicCount;
  await admitFit(dataset.size, count, request, settings.admit);

  const plan = request.method === "classic"
    ? planClassic(dataset, { ...request, ...topicCount }, phases)
    : planRefined(dataset, { ...request, ...topicCount, seeded }, phases, settings.recipe);
  const cost = cpuCost(plan, count);
  checkFitWork(cost, dataset.size, count, request);
  phases.start("backend");
  const { model, ranOn } = await runOnBackend(
    placement,
    cost,
    warnings,
    async (backend, adapter) => ({
      model: await plan.fit(backend),
      ranOn: { backend: backend.name, ...adapter !== undefined && { adapter } },
    }),
  );
  warnings.push(...anchorWarnings(model, request));
  if (!model.report.converged) {
    warnings.push({ code: "not-converged", message: "Some words' weights fall short of the solver's tolerance" });
  }

  const topics = describeTopics(model, dataset, request.words ?? DEFAULT_WORDS);
  const { vocabulary, size, beforeTrimming, text } = dataset;
  const { method } = plan;
  const labels = topics.map(({ label }) => label);
  const kept = toTopicModel(model, { method, labels, vocabulary, text: text?.settings ?? null });
  const file = include.has("model") && saveModel(kept);
  if (file) {
    const advice = "; lower `maxVocab` or `topics`, or save it from the command line";
    checkLimit(file.length, settings.modelBytes ?? MAX_MODEL_BYTES, "bytes in the model", advice);
  }

  let collection: MatchedCollection | undefined;
  let documents: MineResult["documents"];
  let groups: MineResult["groups"];
  if (dataset.collection) {
    const onProgress = phases.start("documents");
    collection = MatchedCollection.ofOwn(kept, dataset.collection);
    typicalDocuments(collection, sum(dataset.statistics.tf) / dataset.documentsWithWords).forEach((documents, id) =>
      topics[id].typicalDocuments = documents
    );
    if (include.has("documents")) documents = listDocuments(collection, onProgress);
    if (grouping) {
      groups = (await import("./groups/groups.ts")).sharesByGroup(grouping, collection, documents, onProgress);
    }
  }
  const result: MineResult = {
    topics,
    ...include.has("matrix") &&
      { vocabulary, topicWord: topics.map(({ id }) => columnOf(model.wordTopic, id)) },
    ...documents && { documents },
    ...file && { model: toBase64(file) },
    // All the documents can support fewer topics than most of them did.
    ...selection && { selection: { ...selection, topics: topics.length } },
    ...groups && { groups },
    diagnostics: {
      method,
      ...ranOn,
      ...model.report,
      ...size,
      ...beforeTrimming && { beforeTrimming },
      ...settings.input && { input: settings.input.source },
      ...text && { text: text.report },
      timingsMs: phases.timingsMs(),
    },
    warnings,
  };
  return { result, model: kept, collection };
}

/** `Array.from` would box every number, at three times the memory. */
function columnOf({ rows, cols, values }: DenseMatrix, col: number): number[] {
  const array = new Array<number>(rows);
  for (let row = 0; row < rows; row++) array[row] = values[row * cols + col];
  return array;
}
