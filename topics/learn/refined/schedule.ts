// Which passes refinement runs, and when it stops. A schedule sees sums, and never a backend.
import { largestMagnitude, normalize, sum } from "../../../solvers/matrix/dense.ts";
import type { ClusterPass, Pass, Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";

/** All that a schedule knows of a corpus. */
export interface CorpusSummary {
  /** By topic, at the start, with any earlier counts. */
  sizes: Float64Array;
  /** How many words have any counts. */
  words: number;
  /** Those of the rows that are being divided. */
  tokens: number;
  misfit: number;
  /** For short documents, of which each is first taken to have one topic: their mean length. */
  shortLength?: number;
}

/** Yields each pass with the number of times to run it, and is then told the tallies. Returns whether it settled. */
export type Schedule = Generator<[pass: Pass | ClusterPass, times: number], boolean, Tallies>;

/** From 0 to 1: the force of the priors and of leaving out. A few tokens are all the evidence there is. */
export function priorWeight({ sizes }: Pick<CorpusSummary, "sizes">, { scarceTokens }: Recipe): number {
  return 1 / (1 + scarceTokens * sizes.length / sum(sizes));
}

export function* schedule(corpus: CorpusSummary, recipe: Recipe): Schedule {
  const { sizes, words, tokens, misfit } = corpus;
  const [topics, weight] = [sizes.length, priorWeight(corpus, recipe)];
  const wordPrior = (totals: Float64Array, most = recipe.wordPrior): Float64Array =>
    totals.map((total) => 1 / (1 / (weight * most) + words / (recipe.wordPriorRatio * Math.max(total, 1))));
  // The opening finds the documents' topics while the words' stay as they are.
  let pass: Pass = {
    values: "damped",
    holdsColumns: true,
    momentum: 0,
    leaveOut: 0,
    rowPrior: new Float64Array(topics).fill(weight * recipe.documentPrior / topics),
    rowBonus: new Float64Array(topics),
    rowDiscount: 0,
    colPrior: wordPrior(sizes),
  };
  const isClustered = corpus.shortLength !== undefined && recipe.rounds > 0;
  let tallies = yield [pass, isClustered ? Math.min(recipe.openingPasses, 1) : recipe.openingPasses];
  if (isClustered) pass = yield* cluster(pass, tallies, corpus, recipe);

  const { fromTopics, part, partIfFitting } = recipe.traces;
  // Clustering takes the place of the rounds.
  let isSettled = isClustered;
  for (let round = 0; round < recipe.rounds && !isSettled; round++) {
    pass = {
      ...pass,
      holdsColumns: false,
      momentum: recipe.momentum,
      leaveOut: recipe.leavesOut ? weight : 0,
      rowBonus: generalShares(tallies.reach, recipe).map((share) => misfit * share),
      rowDiscount: recipe.discount * (1 - misfit) * weight,
      colPrior: wordPrior(tallies.totals),
      ...topics >= fromTopics && { trace: (misfit * part + (1 - misfit) * partIfFitting) / topics },
    };
    tallies = yield [pass, recipe.passesPerRound];
    isSettled = sum(tallies.moved) / (2 * tokens) < recipe.tolerance * (1 + misfit) / 2;
  }
  const colPrior = corpus.shortLength === undefined ? wordPrior(tallies.totals, recipe.lastWordPrior) : pass.colPrior;
  if (recipe.endsOnCounts) yield [{ ...pass, values: "counts", holdsColumns: false, momentum: 0, colPrior }, 1];
  return isSettled;
}

/**
 * Dividing each word of a short document on its own leaves it near its start, since its few words hold one another in
 * place. So whole documents are moved first, and ordinary passes then let their words part again. Returns that pass.
 */
function* cluster(
  opening: Pass,
  tallies: Tallies,
  corpus: CorpusSummary,
  recipe: Recipe,
): Generator<[Pass | ClusterPass, number], Pass, Tallies> {
  const { rounds, momentum, trust, wordPrior, loosening } = recipe.clustering;
  const weight = priorWeight(corpus, recipe);
  const force = recipe.leavesOut ? weight : 0;
  const colPrior = corpus.sizes.map(() => wordPrior * weight / corpus.sizes.length);
  const sharesBy = (power: number): Float64Array => normalized(tallies.totals.map((total) => (total + 1) ** power));
  for (const { sizePower, leaveOut } of rounds) {
    const pass = { momentum, trust, leaveOut: force * leaveOut, rowPrior: sharesBy(sizePower), colPrior };
    tallies = yield [pass, recipe.passesPerRound];
  }
  const rowPrior = sharesBy(1).map((share) => weight * loosening.strength * share);
  const pass = { ...opening, holdsColumns: false, leaveOut: force * loosening.leaveOut, rowPrior, colPrior };
  yield [pass, Math.max(Math.round(loosening.passesPerToken * corpus.shortLength!) - 1, 1)];
  return pass;
}

/**
 * The share of each document that is credited to the topics that reach unusually many. Common words then gather in those,
 * and stop heading every topic. Where all topics reach alike, none gets any.
 */
function generalShares(reach: Float64Array, { generalShare, generalPower }: Recipe): Float64Array {
  const widest = largestMagnitude(reach);
  const parts = normalized(reach.map((part) => (part / widest) ** generalPower));
  return parts.map((part) => generalShare * Math.max(part - 1 / reach.length, 0));
}

function normalized(weights: Float64Array): Float64Array {
  normalize(weights);
  return weights;
}
