import type { Backend } from "../solvers/backend.ts";
import { EG } from "../solvers/exponentiated_gradient.ts";
import { findAnchors } from "./anchors.ts";
import type { WordRows } from "./cooccurrence.ts";
import type { FitOptions } from "./options.ts";
import type { Phases } from "./phases.ts";
import { recoverTopics, type TopicMatrix } from "./recovery.ts";
import { findWeights, type SolverReport } from "./weights.ts";

/** A fitted model. It holds nothing of the backend that made it. */
export interface Model extends TopicMatrix {
  anchors: number[];
  anchorScores: number[];
  report: SolverReport;
}

/** The classic anchor-word method, from the rows of Q to topics. */
export async function fitClassic(
  backend: Backend,
  rows: WordRows,
  options: FitOptions,
  phases: Phases,
): Promise<Model> {
  const { pivots, scores, coordinates } = await findAnchors(
    backend,
    rows.conditionals,
    options,
    phases.start("anchors"),
  );
  const { solver: choice = "auto", maxIterations = EG.maxIterations } = options;
  const solver = choice !== "auto" ? choice : backend.name === "gpu" ? "eg" : "active-set";
  const onProgress = phases.start("weights");
  const { weights, report } = await findWeights(backend, coordinates, pivots, { solver, maxIterations }, onProgress);
  phases.start("topics");
  return { ...recoverTopics(weights, rows.probabilities), anchors: pivots, anchorScores: scores, report };
}
