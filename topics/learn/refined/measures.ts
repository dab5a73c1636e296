// What the schedule knows of a corpus, and the priors that it works out from that.
import { dot, largestMagnitude, normalize, sum } from "../../../solvers/matrix/dense.ts";
import type { Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { Priors } from "../state.ts";
import { isUsed, type Rows } from "./embedding.ts";

/** All that the schedule knows about a corpus. */
export interface Measures {
  tokens: number;
  /** Those that have any counts. */
  words: number;
  documents: number;
  topics: number;
  misfit: number;
  typicalLength?: number;
}

export function measureRows({ frequencies, used, typicalLength }: Rows, topics: number, misfit: number): Measures {
  return {
    tokens: sum(frequencies),
    words: frequencies.filter(isUsed).length,
    documents: used,
    topics,
    misfit,
    typicalLength,
  };
}

/** From 0 to 1, how far there are tokens enough for priors to overrule some. */
export function plentyOf({ tokens, topics }: Measures, { scarceTokens }: Recipe): number {
  return tokens / (tokens + scarceTokens * topics);
}

/** For a first guess whose topics have `totals` counts. */
export function openingPriors(totals: Float64Array, measures: Measures, recipe: Recipe): Priors {
  const document = new Float64Array(measures.topics).fill(plentyOf(measures, recipe) / measures.topics);
  return { document, word: wordPrior(recipe.wordPrior, totals, measures, recipe) };
}

/** By topic: up to `most` pseudo-counts for each word, and fewer in a small topic. */
export function wordPrior(most: number, totals: Float64Array, measures: Measures, recipe: Recipe): Float64Array {
  const ceiling = most * plentyOf(measures, recipe);
  return totals.map((total) => 1 / (1 / ceiling + measures.words / (recipe.wordPriorRatio * Math.max(total, 1))));
}

/**
 * A Dirichlet prior over a document's topics. Its mean follows each topic's reach. Its strength S comes from how pure
 * the documents are, since their shares θ have E Σθ² = (S Σ mean² + 1) / (S + 1).
 */
export function documentPrior({ totals, reach, purity }: Tallies, recipe: Recipe): Float64Array {
  const { priorStrengthFactor, leastPriorStrength, evenShare } = recipe;
  const tokens = sum(totals);
  const pure = sum(purity) / tokens;
  const mixed = dot(totals, totals) / tokens ** 2;
  const shown = (1 - pure) / Math.max(pure - mixed, 1e-9);
  const strength = Math.min(Math.max(priorStrengthFactor * shown, leastPriorStrength), totals.length);
  const allReach = sum(reach);
  return reach.map((part) => strength * ((1 - evenShare) * part / allReach + evenShare / totals.length));
}

/**
 * How to divide the general share: among the topics that reach unusually many documents. Common words then gather in
 * those, and stop heading every topic. Where all topics reach alike, none gets any.
 */
export function generalTopics(reach: Float64Array, { generalPower }: Recipe): Float64Array {
  const widest = largestMagnitude(reach);
  const parts = reach.map((part) => (part / widest) ** generalPower);
  normalize(parts);
  return parts.map((part) => Math.max(part - 1 / reach.length, 0));
}
