import type { Backend, OnProgress } from "../../../solvers/backend.ts";
import { columnSums, type DenseMatrix, dot, largestMagnitude, normalize, sum } from "../../../solvers/matrix/dense.ts";
import type { Pass, RefinementProblem, Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import { type Embedding, isUsed, type Rows } from "./embedding.ts";

/** The priors change slowly, and setting them costs a GPU a round trip. */
const PASSES_PER_ROUND = 4;
/** About how many follow the opening passes. */
const USUAL_PASSES = 9;
/** Where the model fits, there are this many times as many opening passes. */
const MAX_OPENING_FACTOR = 8;
/** The word prior of the last pass. It is weaker, since that pass measures topics and no longer shapes them. */
const LAST_WORD_PRIOR = 0.05;
/** What a word is given in every topic at the end, in counts, so that none is impossible. */
const SMOOTHING = 0.01;
/** A topic's word prior adds up to at most this many times its own counts. More would starve a small topic. */
const MAX_PRIOR_RATIO = 3;
/**
 * With this many tokens to a topic, half of a token's own vote is left out. With few, it is all the evidence there is.
 */
const SCARCE_TOKENS = 20;
/** Documents this short have no words to spare for a general topic. */
const SHORT_LENGTH = 10;
/** The higher this is, the fewer topics divide the general share. */
const GENERAL_POWER = 4;
/** This share of the prior over topics is even, so that a rare topic can grow. */
const EVEN_SHARE = 0.1;

export interface Refined {
  /** Words by topics. */
  counts: DenseMatrix;
  /** What to add to each word in every topic. */
  smoothing: Float64Array;
  passes: number;
}

/** Shares the counts out among the topics, again and again, until little moves. */
export async function refine(
  backend: Backend,
  problem: RefinementProblem & Rows & Pick<Embedding, "frequencies">,
  misfit: number,
  recipe: Recipe,
  onProgress?: OnProgress,
): Promise<Refined> {
  const { used, frequencies, start } = problem;
  const topics = start.cols;
  const tokens = sum(frequencies);
  let totals = columnSums(start);
  const words = frequencies.filter(isUsed).length;
  const wordPrior = (most: number): Float64Array =>
    totals.map((total) => 1 / (1 / most + words / (MAX_PRIOR_RATIO * Math.max(total, 1))));
  const plenty = tokens / (tokens + SCARCE_TOKENS * topics);
  const tolerance = recipe.tolerance * (1 + misfit) / 2;
  const leaveOut = recipe.leavesOut ? plenty : 0;
  const meanLength = tokens / used;
  const generalShare = recipe.generalShare * misfit * Math.max(1 - SHORT_LENGTH / meanLength, 0);

  const refinement = backend.loadRefinement(problem);
  let passes = 0;
  let pass: Pass = {
    values: "damped",
    holdsColumns: true,
    momentum: 0,
    leaveOut: 0,
    rowPrior: totals.map(() => plenty / topics),
    rowBonus: totals.map(() => 0),
    rowDiscount: 0,
    colPrior: wordPrior(recipe.wordPrior * plenty),
  };
  let done = 0;
  /** `expected` is about how many passes there will be in all. */
  const repeat = (times: number, expected: number): void => {
    for (let left = times; left > 0; left--) {
      refinement.run(pass);
      done += (1 - done) / Math.max(expected - passes++, left + 1);
      onProgress?.(done);
    }
  };

  // The better the anchors' topics already are, the more a rough idea of the documents would spoil them.
  const opening = Math.round(recipe.openingPasses * (1 + (MAX_OPENING_FACTOR - 1) * (1 - Math.sqrt(misfit)) ** 2));
  repeat(opening, opening + USUAL_PASSES);
  for (let round = 0; round < recipe.rounds; round++) {
    const tallies = await refinement.tally();
    const moved = sum(tallies.moved) / (2 * tokens);
    if (round > 0 && moved < tolerance) break;
    totals = tallies.totals;
    pass = {
      values: "damped",
      holdsColumns: false,
      momentum: recipe.momentum,
      leaveOut,
      rowPrior: recipe.learnsPrior ? topicPrior(tallies) : pass.rowPrior,
      rowBonus: generalTopics(tallies.reach).map((part) => part * generalShare),
      rowDiscount: recipe.discount * (1 - misfit) * plenty,
      colPrior: wordPrior(recipe.wordPrior * plenty),
    };
    // Movement falls about as 1 / passes.
    const rounds = Math.min(Math.ceil(round * moved / tolerance), recipe.rounds);
    repeat(PASSES_PER_ROUND, opening + (round === 0 ? USUAL_PASSES : PASSES_PER_ROUND * rounds + 1));
  }
  if (recipe.endsOnCounts) {
    pass = {
      ...pass,
      values: "counts",
      holdsColumns: false,
      momentum: 0,
      colPrior: wordPrior(LAST_WORD_PRIOR * plenty),
    };
    repeat(1, passes);
  }

  const counts = await refinement.read();
  onProgress?.(1);
  return { counts, smoothing: frequencies.map((frequency) => isUsed(frequency) ? SMOOTHING * plenty : 0), passes };
}

/**
 * A Dirichlet prior over a document's topics. Its mean follows each topic's reach. Its strength S comes from how pure
 * the documents are, since their shares θ have E Σθ² = (S Σ mean² + 1) / (S + 1). Estimated shares are less pure than
 * true ones, so that S is halved.
 */
function topicPrior({ totals, reach, purity }: Tallies): Float64Array {
  const tokens = sum(totals);
  const pure = sum(purity) / tokens;
  const mixed = dot(totals, totals) / tokens ** 2;
  const strength = Math.min(Math.max((1 - pure) / Math.max(pure - mixed, 1e-9) / 2, 0.01), totals.length);
  const allReach = sum(reach);
  return reach.map((part) => strength * ((1 - EVEN_SHARE) * part / allReach + EVEN_SHARE / totals.length));
}

/**
 * How to divide the general share: among the topics that reach unusually many documents. Common words then gather in
 * those, and stop heading every topic. Where all topics reach alike, none gets any.
 */
function generalTopics(reach: Float64Array): Float64Array {
  const widest = largestMagnitude(reach);
  const parts = reach.map((part) => (part / widest) ** GENERAL_POWER);
  normalize(parts);
  return parts.map((part) => Math.max(part - 1 / reach.length, 0));
}
