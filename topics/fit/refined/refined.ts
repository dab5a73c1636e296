import type { Backend } from "../../../solvers/backend.ts";
import type { Phases } from "../../context.ts";
import { SPARES } from "../../recipe.ts";
import type { FitState } from "../state.ts";
import type { Evidence } from "./embedding.ts";
import { initialize, type RefinedOptions } from "./initialize.ts";
import { mergeDown } from "./merging.ts";
import { refine } from "./refine.ts";

/** The stages of the refined method. The `spares` are fitted besides the topics that are wanted, and merged away. */
export async function fitRefined(
  evidence: Evidence,
  options: RefinedOptions & { spares: number; isText: boolean },
  backend: Backend,
  phases: Phases,
): Promise<FitState> {
  const { wanted, spares, seeded, isText } = options;
  const start = await initialize(evidence, { ...options, wanted: wanted + spares }, backend, phases);
  if (!start.refinement) return start;
  const onProgress = phases.start("refinement");
  // Seeds pull the first guess away from the data, and a second refinement settles it further.
  const isRefinedOnce = start.counts.cols <= wanted && !(isText && seeded.length > 0);
  if (isRefinedOnce) return await refine(evidence, start, backend, onProgress);
  const { progress } = SPARES;
  const merged = mergeDown(await refine(evidence, start, backend, (share) => onProgress(progress * share)), wanted);
  return await refine(evidence, merged, backend, (share) => onProgress(progress + (1 - progress) * share));
}
