// The passes for short documents. Dividing each word on its own leaves them near their start, since a document's few
// words hold one another in place. Weighing all of them together moves whole documents.
import { normalize } from "../../../solvers/matrix/dense.ts";
import type { ClusterPass, Pass, Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import { type Measures, plentyOf } from "./measures.ts";

/** Where a mix of topics explains the documents well, there is nothing to gain. */
export function isClustered(
  { typicalLength = Infinity, documents, misfit }: Measures,
  { clustering, rounds }: Recipe,
): boolean {
  return rounds > 0 && typicalLength <= clustering.longest && misfit >= clustering.leastMisfit &&
    documents >= clustering.fewestDocuments;
}

export function clusterPass(round: number, tallies: Tallies, measures: Measures, recipe: Recipe): ClusterPass {
  const { momentum, trust, rounds } = recipe.clustering;
  const { sizePower, leaveOut } = rounds[round];
  return {
    momentum,
    leaveOut: recipe.leavesOut ? leaveOut * plentyOf(measures, recipe) : 0,
    trust,
    rowPrior: sizesOf(tallies, sizePower),
    colPrior: wordPrior(measures, recipe),
  };
}

/** An ordinary pass, whose strong prior lets a word go to another topic than its document's. */
export function looseningPass(tallies: Tallies, measures: Measures, recipe: Recipe): Pass {
  const { loosening } = recipe.clustering;
  const plenty = plentyOf(measures, recipe);
  const strength = plenty * Math.min(loosening.strength, loosening.mostForTopic * measures.topics);
  return {
    values: "damped",
    holdsColumns: false,
    momentum: 0,
    leaveOut: recipe.leavesOut ? loosening.leaveOut * plenty : 0,
    rowPrior: sizesOf(tallies, 1).map((size) => strength * size),
    rowBonus: new Float64Array(measures.topics),
    rowDiscount: 0,
    colPrior: wordPrior(measures, recipe),
  };
}

export function looseningPasses({ tokens, documents }: Measures, { clustering }: Recipe): number {
  return Math.max(Math.round(clustering.loosening.passesPerToken * tokens / documents) - 1, 1);
}

/** The topics' shares of the corpus, drawn towards one another so that a small topic can grow. */
function sizesOf({ totals }: Tallies, power: number): Float64Array {
  const sizes = totals.map((total) => (total + 1) ** power);
  normalize(sizes);
  return sizes;
}

function wordPrior(measures: Measures, recipe: Recipe): Float64Array {
  const { topics } = measures;
  return new Float64Array(topics).fill(recipe.clustering.wordPrior * plentyOf(measures, recipe) / topics);
}
