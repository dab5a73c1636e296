import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import type { Phases } from "../../context.ts";
import { SPARES } from "../../recipe.ts";
import type { FitState } from "../state.ts";
import type { Evidence } from "./subspace.ts";
import { initialize, type RefinedOptions } from "./initialize.ts";
import { type Part, scaleToWhole, showsEveryTopic } from "./large_corpus.ts";
import { mergeDown } from "./merging.ts";
import { refine } from "./refine.ts";

type Options = RefinedOptions & { spares: number; isText: boolean };

/** The stages of the refined method. The `spares` are fitted besides the topics that are wanted, and merged away. */
export async function fitRefined(
  evidence: Evidence,
  options: Options,
  backend: Backend,
  phases: Phases,
): Promise<FitState> {
  const all = { ...options, wanted: options.wanted + options.spares };
  const start = isSplit(evidence, options) &&
      await (await import("./splitting.ts")).startBySplitting(evidence, all, backend, phases) ||
    await initialize(evidence, all, backend, phases);
  return start.refinement ? await refineAndMerge(evidence, start, options, backend, phases.start("refinement")) : start;
}

/** Only documents can be divided among broad topics, and seeds need a place among all the anchors. */
function isSplit(evidence: Evidence, { wanted, seeded }: Options): boolean {
  const { aboveTopics, mostEntriesPerTopic } = evidence.recipe.splitting;
  return wanted > aboveTopics && "part" in evidence && seeded.length === 0 &&
    evidence.rows().shards.nonZeros <= mostEntriesPerTopic * wanted;
}

/** The same on a part of a large corpus, and then a few passes over the whole. Nothing, if the part is too small. */
export async function fitFromPart(
  whole: Evidence,
  part: Part,
  options: Options,
  backend: Backend,
  phases: Phases,
): Promise<FitState | undefined> {
  const { evidence, share } = part;
  const wanted = options.wanted + options.spares;
  const start = await initialize(evidence, { ...options, wanted, needed: 0 }, backend, phases);
  if (start.counts.cols < options.wanted) return undefined;
  if (!await showsEveryTopic(part, start, backend, phases.checkpoint)) return undefined;
  const onProgress = phases.start("refinement");
  const early = share / (share + whole.recipe.large.passesOnWhole);
  const found = await refineAndMerge(evidence, start, options, backend, (done) => onProgress(early * done));
  const scaled = scaleToWhole(found, whole.rows().frequencies, share);
  const measured = await refine(whole, scaled, backend, (done) => onProgress(early + (1 - early) * done));
  return { ...measured, refinement: { ...measured.refinement!, recipe: whole.recipe } };
}

async function refineAndMerge(
  evidence: Evidence,
  start: FitState,
  { wanted, seeded, isText }: Options,
  backend: Backend,
  onProgress: OnProgress,
): Promise<FitState> {
  // Seeds pull the first guess away from the data, and a second refinement settles it further.
  const isRefinedOnce = start.counts.cols <= wanted && !(isText && seeded.length > 0);
  if (isRefinedOnce) return await refine(evidence, start, backend, onProgress);
  const { progress } = SPARES;
  const merged = mergeDown(await refine(evidence, start, backend, (share) => onProgress(progress * share)), wanted);
  return await refine(evidence, merged, backend, (share) => onProgress(progress + (1 - progress) * share));
}
