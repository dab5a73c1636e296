import type { Dataset } from "../../dataset/dataset.ts";
import type { Phases } from "../../phases.ts";
import { DOCUMENT_RECIPE, MATRIX_RECIPE, type Recipe } from "../../recipe.ts";
import { topicsFromCounts } from "../recovery.ts";
import { countMerges } from "../seeds/steering.ts";
import type { Plan } from "../state.ts";
import { documentEvidence } from "./document_evidence.ts";
import { matrixEvidence } from "./matrix_evidence.ts";
import { refine } from "./refinement.ts";
import { findStart, type RefinedOptions } from "./start.ts";

/** The refined method: anchors among the words in k dimensions, and then passes over the counts. */
export function planRefined(
  dataset: Dataset,
  options: RefinedOptions,
  phases: Phases,
  changes?: Partial<Recipe>,
): Plan {
  const { wanted, needed, seeded = [] } = options;
  const recipe = { ...dataset.counts ? DOCUMENT_RECIPE : MATRIX_RECIPE, ...changes };
  return {
    method: "refined",
    size: dataset.size,
    async fit(backend) {
      phases.start("cooccurrence");
      const evidence = dataset.counts
        ? documentEvidence(dataset.counts, dataset.statistics.tf, recipe)
        : matrixEvidence(dataset.cooccurrence, Math.max(needed, 1), recipe);
      const onEmbedding = phases.start("embedding");
      let embedding = await evidence.embed(backend, wanted, onEmbedding);
      const spare = Math.min(countMerges(embedding, seeded), wanted - seeded.length);
      if (spare > 0) embedding = await evidence.embed(backend, wanted + spare, onEmbedding);
      const { rows, anchors, anchorScores, report, ...problem } = await findStart(
        backend,
        embedding,
        options,
        recipe,
        phases,
      );
      const refined = rows &&
        await refine(backend, { ...rows, ...problem }, embedding.misfit, recipe, phases.start("refinement"));
      phases.start("topics");
      const { order, ...topics } = topicsFromCounts(refined?.counts ?? problem.start, {
        smoothing: refined?.smoothing,
        isSorted: true,
      });
      return {
        ...topics,
        anchors: order.map((topic) => anchors[topic]),
        anchorScores: order.map((topic) => anchorScores[topic]),
        seeded: order.map((topic) => seeded[topic]),
        report: { ...report, passes: refined?.passes ?? 0 },
      };
    },
  };
}
