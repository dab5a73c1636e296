// From a dataset to a fit's last state: how many topics, by which method, and on which backend.
import type { Warning } from "../../core/errors.ts";
import { lazy } from "../../core/lazy.ts";
import type { Resources } from "../../core/resources.ts";
import type { Backend } from "../../solvers/backend.ts";
import { cpuCost, type RanOn, runOnBackend } from "../backends.ts";
import { type Context, Phases } from "../context.ts";
import { type Dataset, isTrimmedFor } from "../dataset/dataset.ts";
import { DOCUMENT_RECIPE, MEANING_CHANGES, type Recipe } from "../recipe.ts";
import type { FitOptions } from "../request/options.ts";
import { admitFit, checkFitWork } from "../resource_estimates.ts";
import type { Selection } from "../result.ts";
import { chooseTopicCount } from "./auto/choose.ts";
import { classicRows, initializeClassic } from "./classic/classic.ts";
import type { WordRows } from "./classic/cooccurrence.ts";
import type { DocumentEvidence } from "./refined/document_evidence.ts";
import type { Evidence } from "./refined/subspace.ts";
import { gatherEvidence } from "./refined/evidence.ts";
import { type Part, startingPart } from "./refined/large_corpus.ts";
import { sparesFor } from "./refined/merging.ts";
import { fitFromPart, fitRefined } from "./refined/refined.ts";
import { matchSeeds } from "./seeds/matching.ts";
import type { FitState, SeededTopic } from "./state.ts";
import { countTopics, TooManyTopics, type TopicCount } from "./topic_count.ts";

const FEWEST_SEED_USES = 10;

/** A dataset, and what the methods make of it. Each of those is worked out once, however many fits are tried. */
export interface FitProblem {
  dataset: Dataset;
  seeded: SeededTopic[];
  /** Those of the dataset and of the seeds. */
  warnings: Warning[];
  evidence(): Evidence | DocumentEvidence;
  /** For a large corpus. */
  partFor(topics: number, scale: number): Part | undefined;
  wordRows(): WordRows;
}

export interface Fitted {
  problem: FitProblem;
  state: FitState;
  ranOn: RanOn;
  selection?: Selection;
}

export function poseProblem(
  dataset: Dataset,
  { seeds = [] }: FitOptions,
  resources: Resources,
  changes?: Partial<Recipe>,
): FitProblem {
  const recipe = { ...dataset.meaning && MEANING_CHANGES, ...changes };
  const warnings = [...dataset.warnings];
  return {
    dataset,
    seeded: seeds.length > 0 ? matchSeeds(seeds, dataset, resources, warnings) : [],
    warnings,
    evidence: lazy(() => gatherEvidence(dataset, recipe)),
    partFor: (topics, scale) => startingPart(dataset, topics, { ...DOCUMENT_RECIPE, ...recipe }, resources, scale),
    wordRows: lazy(() => classicRows(dataset, resources.limits)),
  };
}

/** Fits `topics`, or the default number. */
export async function fitTopics(
  problem: FitProblem,
  topics: number | undefined,
  options: FitOptions,
  context: Context,
): Promise<Fitted> {
  const { runtime, phases } = context;
  const { dataset: { size }, seeded } = problem;
  const count = countTopics(topics, size, seeded.length, runtime.limits);
  const fitted = count.wanted + sparesFor(problem.dataset, options, count.wanted, DOCUMENT_RECIPE);
  admitFit(size, fitted, options, runtime);
  const isClassic = options.method === "classic";
  if (isClassic) phases.start("cooccurrence");
  const cost = cpuCost(isClassic ? problem.wordRows().conditionals : size, fitted);
  checkFitWork(cost, size, count.wanted, options, runtime.limits);
  phases.start("backend");
  return await runOnBackend(options, cost, context, async (backend, ranOn) => {
    const state = await runMethod(problem, { ...options, ...count }, backend, phases);
    if (options.include?.includes("stability")) {
      state.stability = await refitParts(problem, state, options, backend, context);
    }
    return { problem, state, ranOn };
  });
}

async function refitParts(
  { dataset, seeded }: FitProblem,
  state: FitState,
  options: FitOptions,
  backend: Backend,
  { runtime, phases }: Context,
): Promise<number[] | undefined> {
  if (!dataset.counts) return undefined;
  const onProgress = phases.start("stability");
  const { measureStability } = await import("./stability.ts");
  return await measureStability(
    state,
    dataset,
    (part) => {
      const present = seeded.map((topic) => ({
        ...topic,
        words: topic.words.filter((word) => part.statistics.tf[word] > 0),
      }));
      const problem = {
        ...poseProblem(part, {}, runtime, state.refinement?.recipe),
        seeded: present.filter(({ words }) => words.length > 0),
      };
      // A part may support fewer topics, and those that it lacks have not come back.
      return runMethod(problem, { ...options, wanted: state.counts.cols, needed: 0 }, backend, new Phases(runtime));
    },
    runtime,
    onProgress,
  );
}

/** The stages of a method, on one backend. */
export async function runMethod(
  problem: FitProblem,
  options: FitOptions & TopicCount,
  backend: Backend,
  phases: Phases,
): Promise<FitState> {
  if (options.method === "classic") return await initializeClassic(problem.wordRows(), options, backend, phases);
  phases.start("cooccurrence");
  const evidence = problem.evidence();
  const { dataset, seeded, warnings } = problem;
  const spares = sparesFor(dataset, options, options.wanted, evidence.recipe);
  const fit = async (seeded: SeededTopic[]): Promise<FitState> => {
    const all = { ...options, seeded, spares, isText: dataset.text !== undefined };
    for (let scale = 1;; scale *= evidence.recipe.large.check.growth) {
      using part = problem.partFor(options.wanted, scale);
      if (!part) return await fitRefined(evidence, all, backend, phases);
      // A rare seed needs enough of its uses.
      const isShown = seeded.every(({ words }) => words.every((word) => part.tf[word] >= FEWEST_SEED_USES));
      const state = isShown && await fitFromPart(evidence, part, all, backend, phases);
      if (state) return state;
    }
  };
  if (seeded.length === 0 || !dataset.counts) return await fit(seeded);
  const { placeSeeds } = await import("./seeds/placing.ts");
  return await placeSeeds(seeded, dataset, options.wanted, fit, warnings);
}

/**
 * For `topics: "auto"`: chooses a number on the `first` problem, and then runs the very fit that asking for that number
 * gives. `poseFor` trims the corpus for a number.
 */
export async function fitChosenTopics(
  first: FitProblem,
  poseFor: (topics: number) => FitProblem,
  options: FitOptions,
  context: Context,
  mayFitFirst: boolean,
): Promise<Fitted> {
  const selection = await chooseTopicCount(first.evidence, first.dataset.size, first.seeded.length, options, context);
  for (let topics = selection.topics, fewest = 1;;) {
    const problem = mayFitFirst && isTrimmedFor(first.dataset, { ...options, topics }) ? first : poseFor(topics);
    // With more words, more of the seeds may be known.
    fewest = Math.max(fewest, problem.seeded.length);
    if (topics < fewest) {
      topics = fewest;
      continue;
    }
    try {
      return { ...await fitTopics(problem, topics, options, context), selection: { ...selection, topics } };
    } catch (error) {
      // All the documents can support fewer topics than most of them did.
      if (!(error instanceof TooManyTopics) || topics === fewest) throw error;
      topics = Math.max(error.supported, fewest);
    }
  }
}
