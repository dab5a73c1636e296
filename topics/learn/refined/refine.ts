import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { creditSeeds, emphasizeSeeds } from "../seeds/steering.ts";
import type { FitState } from "../state.ts";
import { type Evidence, isUsed } from "./embedding.ts";
import { measureRows, plentyOf } from "./measures.ts";
import { nextStep, openingStep } from "./schedule.ts";

/**
 * Divides the counts among the topics, again and again, until little moves. `state` may be a first guess, or one that
 * has been refined before, on any backend. The evidence must have its words and its recipe.
 */
export async function refine(
  evidence: Evidence,
  state: FitState,
  backend: Backend,
  onProgress: OnProgress,
): Promise<FitState> {
  if (!state.refinement) return state;
  const { counts: start, seeded, convergence } = state;
  const { recipe, misfit, scaling } = state.refinement;
  const rows = emphasizeSeeds(evidence.rows(scaling), start.cols, seeded, recipe);
  const measures = measureRows(rows, start.cols, misfit);
  const seedCredits = creditSeeds(rows.frequencies, seeded, recipe);
  using refinement = backend.loadRefinement({ shards: rows.shards, start, seedCredits });

  let [passes, done] = [0, 0];
  let step = openingStep(state.refinement.priors, measures, recipe);
  while (true) {
    for (let left = step.times; left > 0; left--) {
      if ("trust" in step.pass) refinement.cluster(step.pass);
      else refinement.run(step.pass);
      done += (1 - done) / Math.max(step.expectedPasses - passes++, left + 1);
      await onProgress(done);
    }
    if (step.ending) break;
    step = nextStep(step, await refinement.tally(), measures, recipe);
  }

  const counts = await refinement.read();
  await onProgress(1);
  const smoothing = recipe.smoothing * plentyOf(measures, recipe);
  return {
    ...state,
    counts,
    smoothing: rows.frequencies.map((frequency) => isUsed(frequency) ? smoothing : 0),
    refinement: { ...state.refinement, priors: step.priors },
    convergence: { ...convergence, passes: convergence.passes! + passes, isSettled: step.ending === "settled" },
  };
}
