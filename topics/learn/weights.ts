import type { OnProgress } from "../../core/progress.ts";
import type { Backend, Points } from "../../solvers/backend.ts";
import { type DenseMatrix, largestMagnitude, rowOf, selectRows, sum } from "../../solvers/matrix/dense.ts";
import { EG } from "../../solvers/simplex/exponentiated_gradient.ts";
import type { SolverSettings } from "../../solvers/simplex/mixtures.ts";
import type { FitOptions } from "../request/options.ts";
import type { Diagnostics } from "../result.ts";

export type SolverReport = Required<
  Pick<Diagnostics, "solver" | "converged" | "iterations" | "finishedByActiveSet" | "maxSimplexError" | "maxGap">
>;

/**
 * Explains every word as a convex mix of the anchors: row i of `weights` is P(topic | word i). The active set finishes
 * any word that exponentiated gradient leaves unconverged. The weights last only as long as `points` does.
 */
export async function findWeights(
  backend: Backend,
  points: Points,
  anchors: number[],
  { solver = "auto", maxIterations = EG.maxIterations }: FitOptions,
  onProgress?: OnProgress,
): Promise<{ weights: DenseMatrix; report: SolverReport }> {
  const settings: SolverSettings = { solver: solver === "auto" ? backend.defaultSolver : solver, maxIterations };
  const { weights, gaps, iterations, converged } = await points.mix(anchors, settings, onProgress);
  const unfinished = settings.solver === "eg" ? [...converged.keys()].filter((word) => !converged[word]) : [];
  if (unfinished.length > 0) {
    using subset = backend.loadPoints(selectRows(await points.read(), [...anchors, ...unfinished]));
    const finished = await subset.mix([...anchors.keys()], { ...settings, solver: "active-set" });
    unfinished.forEach((word, position) => {
      const row = anchors.length + position;
      rowOf(weights, word).set(rowOf(finished.weights, row));
      gaps[word] = finished.gaps[row];
      iterations[word] += finished.iterations[row];
      converged[word] = finished.converged[row];
    });
  }
  // An anchor is exactly its own topic. A solver's trace of a frequent anchor could outweigh the whole of a rare topic.
  anchors.forEach((anchor, topic) => rowOf(weights, anchor).fill(0)[topic] = 1);
  const report = {
    solver: settings.solver,
    converged: converged.every(Boolean),
    iterations: sum(iterations),
    finishedByActiveSet: unfinished.length,
    maxSimplexError: largestMagnitude(gaps.map((_, word) => sum(rowOf(weights, word)) - 1)),
    maxGap: largestMagnitude(gaps),
  };
  return { weights, report };
}
