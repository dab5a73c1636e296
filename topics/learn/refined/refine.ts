// The one refinement loop.
import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { columnSums, type DenseMatrix, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import { creditSeeds, emphasizeSeeds } from "../seeds/steering.ts";
import type { Division } from "../state.ts";
import { priorWeight, schedule } from "./schedule.ts";
import { type Evidence, isUsed } from "./subspace.ts";

/** About how many passes there are. Only the progress bar goes by it. */
const USUAL_PASSES = 20;

/**
 * Divides the counts among the topics, again and again, until little moves. `state` may be a first guess, or one that
 * has been refined before, on any backend. `earlier` counts have a say in every pass, and are part of the state's.
 */
export async function refine<State extends Division>(
  evidence: Evidence,
  state: State,
  backend: Backend,
  onProgress: OnProgress,
  earlier?: DenseMatrix,
): Promise<State> {
  if (!state.refinement) return state;
  const { counts: start, seeded } = state;
  const { recipe, misfit, scaling } = state.refinement;
  const { shards, frequencies, used, typicalLength = Infinity } = emphasizeSeeds(
    evidence.rows(scaling),
    start.cols,
    seeded,
    recipe,
  );
  const uses = earlier ? frequencies.map((frequency, word) => frequency + sum(rowOf(earlier, word))) : frequencies;
  const tokens = sum(frequencies);
  const isShort = typicalLength <= recipe.clustering.longest && (earlier || used >= recipe.clustering.fewestDocuments);
  const corpus = {
    sizes: columnSums(start),
    words: uses.filter(isUsed).length,
    tokens,
    misfit,
    ...isShort && { shortLength: tokens / used },
  };
  const seedCredits = creditSeeds(frequencies, seeded, recipe);
  using refinement = backend.loadRefinement({ shards, earlier, start, seedCredits });
  let begun = 0;
  const onPass = (): Promise<void> | void => onProgress(Math.tanh(1.5 * ++begun / USUAL_PASSES));
  const { counts, passes, isSettled } = await refinement.follow(schedule(corpus, recipe), onPass);
  await onProgress(1);
  const smoothing = recipe.smoothing * priorWeight(corpus, recipe);
  return { ...state, counts, smoothing, passes: (state.passes ?? 0) + passes, isSettled };
}
