import { checkLimit, type Limits } from "../../../core/limits.ts";
import type { Backend } from "../../../solvers/backend.ts";
import type { Phases } from "../../context.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import type { FitOptions } from "../../request/options.ts";
import { checkEnoughTopics, findAnchors } from "../anchors.ts";
import { countsFromWeights } from "../recovery.ts";
import type { FitState } from "../state.ts";
import type { TopicCount } from "../topic_count.ts";
import { findWeights } from "../weights.ts";
import { rowsFromCounts, rowsFromMatrix, type WordRows } from "./cooccurrence.ts";

/** The rows that the classic method works on. A dense co-occurrence matrix is used up. */
export function classicRows({ counts, cooccurrence }: Dataset, limits: Limits): WordRows {
  if (!counts) return rowsFromMatrix(cooccurrence);
  checkLimit(counts.nonZeros, limits.nonZeros, "entries", " for the classic method, which holds them all");
  return rowsFromCounts(counts.whole());
}

/** The anchor-word method as published. It leaves nothing to refine. */
export async function initializeClassic(
  { conditionals, probabilities }: WordRows,
  options: FitOptions & TopicCount,
  backend: Backend,
  phases: Phases,
): Promise<FitState> {
  const { pivots, scores, coordinates } = await findAnchors(
    backend,
    conditionals,
    options.wanted,
    options,
    phases.start("anchors"),
  );
  using points = coordinates;
  checkEnoughTopics(pivots.length, options.wanted, options, backend);
  const { weights, report } = await findWeights(backend, points, pivots, options, phases.start("weights"));
  return {
    method: "classic",
    counts: countsFromWeights(weights, probabilities),
    anchors: pivots,
    anchorScores: scores,
    seeded: [],
    solver: report,
    isSettled: true,
  };
}
