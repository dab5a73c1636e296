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
  const [tokens, earlierSizes] = [sum(frequencies), earlier && columnSums(earlier)];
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

  const steps = schedule(corpus, recipe);
  let [step, passes] = [steps.next(), 0];
  while (!step.done) {
    const [pass, times] = step.value;
    for (let left = times; left > 0; left--) {
      if ("trust" in pass) refinement.cluster(pass);
      else refinement.run(pass);
      await onProgress(Math.tanh(1.5 * ++passes / USUAL_PASSES));
    }
    // Nothing follows the pass over the real counts, and a tally costs a GPU a round trip.
    const tallies = "values" in pass && pass.values === "counts" ? undefined : await refinement.tally();
    if (tallies) earlierSizes?.forEach((size, topic) => tallies.totals[topic] += size);
    step = steps.next(tallies!);
  }
  const counts = await refinement.read();
  await onProgress(1);
  const smoothing = recipe.smoothing * priorWeight(corpus, recipe);
  return { ...state, counts, smoothing, passes: (state.passes ?? 0) + passes, isSettled: step.value };
}
