import type { Warning } from "../corpus/errors.ts";
import { checkLimit, LIMITS } from "../corpus/limits.ts";
import { rowOf } from "../solvers/dense.ts";
import { anchorsWanted, anchorWarnings } from "./anchors.ts";
import { runOnBackend } from "./backends.ts";
import { planClassic } from "./classic.ts";
import { prepareDataset } from "./dataset.ts";
import { describeTopics } from "./describe.ts";
import { DEFAULT_WORDS } from "./options.ts";
import { Phases, type Progress } from "./phases.ts";
import type { Recipe } from "./recipe.ts";
import { planRefined } from "./refined.ts";
import { type MineRequest, parseRequest } from "./request.ts";
import type { MineResult } from "./result.ts";

/** How to run a fit. None of it changes the topics. */
export interface MineSettings {
  /** The most threads to use on the CPU. Default: one for each core. */
  threads?: number;
  onProgress?: (progress: Progress) => void;
}

/** What only Kedge's own command line, service and benchmark know about a fit. */
export interface CallerSettings extends MineSettings {
  /** When the caller began reading the input, by `performance.now()`. */
  startedAt?: number;
  /** Whether the process ends after this fit. */
  isOnlyFit?: boolean;
  /** Changes to the refined method, by which the benchmark weighs its steps. */
  recipe?: Partial<Recipe>;
}

/**
 * Finds the topics in a co-occurrence matrix, a matrix of counts, or documents. Throws a `KedgeError` for a request
 * that it cannot serve.
 */
export function mine(request: MineRequest, { threads, onProgress }: MineSettings = {}): Promise<MineResult> {
  return mineUntyped(request, { threads, onProgress });
}

/** `mine`, for a request of any shape. */
export async function mineUntyped(value: unknown, settings: CallerSettings): Promise<MineResult> {
  const phases = new Phases(settings.onProgress, settings.startedAt);
  const request = parseRequest(value);
  const warnings: Warning[] = [];
  const dataset = prepareDataset(request, phases, warnings);
  const { words } = dataset.size;
  const count = anchorsWanted(request, words);
  checkLimit(words * count, LIMITS.wordsTimesTopics, "words × topics", "; lower `maxVocab` or `topics`");
  const isClassic = request.method === "classic";
  if (isClassic && request.anchorQr === "full") {
    const advice =
      " for the full QR, which holds words × words numbers; set `anchorQr` to partial for the same anchors";
    checkLimit(words, LIMITS.fullQrWords, "words", advice);
  }

  const plan = isClassic
    ? planClassic(dataset, request, phases)
    : planRefined(dataset, request, phases, settings.recipe);
  phases.start("backend");
  const onlyJob = settings.isOnlyFit ? { ...plan, topics: count } : undefined;
  const { model, ranOn } = await runOnBackend(
    { backend: request.backend, threads: settings.threads, onlyJob },
    warnings,
    async (backend, adapter) => ({
      model: await plan.fit(backend),
      ranOn: { backend: backend.name, ...adapter !== undefined && { adapter } },
    }),
  );
  warnings.push(...anchorWarnings(model.anchorScores, request));
  if (!model.report.converged) {
    warnings.push({ code: "not-converged", message: "Some words' weights fall short of the solver's tolerance" });
  }

  const topics = describeTopics(model, dataset, request.words ?? DEFAULT_WORDS);
  const { vocabulary, size, beforeTrimming } = dataset;
  return {
    topics,
    ...request.include?.includes("matrix") &&
      { vocabulary, topicWord: topics.map(({ id }) => Array.from(rowOf(model.topicWord, id))) },
    diagnostics: {
      method: plan.method,
      ...ranOn,
      ...model.report,
      ...size,
      ...beforeTrimming && { beforeTrimming },
      timingsMs: phases.timingsMs(),
    },
    warnings,
  };
}
