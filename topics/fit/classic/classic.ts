import { checkLimit, LIMITS } from "../../../core/limits.ts";
import { scaleRows } from "../../../solvers/matrix/dense.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import type { Phases } from "../../phases.ts";
import type { FitOptions } from "../../request/options.ts";
import { findAnchors } from "../anchors.ts";
import { topicsFromCounts } from "../recovery.ts";
import type { Plan } from "../state.ts";
import type { TopicCount } from "../topic_count.ts";
import { findWeights } from "../weights.ts";
import { rowsFromCounts, rowsFromMatrix } from "./cooccurrence.ts";

/** The classic anchor-word method. It uses up a dense co-occurrence matrix. */
export function planClassic({ counts, cooccurrence }: Dataset, options: FitOptions & TopicCount, phases: Phases): Plan {
  if (counts) checkLimit(counts.nonZeros, LIMITS.nonZeros, "entries", " for the classic method, which holds them all");
  phases.start("cooccurrence");
  const { conditionals, probabilities } = counts ? rowsFromCounts(counts.whole()) : rowsFromMatrix(cooccurrence);
  return {
    method: "classic",
    matrix: conditionals,
    async fit(backend) {
      const { pivots, scores, coordinates } = await findAnchors(
        backend,
        conditionals,
        options,
        phases.start("anchors"),
      );
      const { weights, report } = await findWeights(backend, coordinates, pivots, options, phases.start("weights"));
      phases.start("topics");
      // The weights are the backend's.
      const { wordTopic, prevalence } = topicsFromCounts(
        scaleRows({ ...weights, values: weights.values.slice() }, probabilities),
      );
      return { wordTopic, prevalence, anchors: pivots, anchorScores: scores, report };
    },
  };
}
