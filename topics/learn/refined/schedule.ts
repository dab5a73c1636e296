// Which passes refinement runs, and when it stops. These functions are pure: they see sums, and never a backend.
import { sum } from "../../../solvers/matrix/dense.ts";
import type { ClusterPass, Pass, Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { Priors } from "../state.ts";
import { clusterPass, isClustered, looseningPass, looseningPasses } from "./clustering.ts";
import { documentPrior, generalTopics, type Measures, plentyOf, wordPrior } from "./measures.ts";

/** About how many passes follow the opening ones. Only the progress bar goes by it. */
const USUAL_PASSES = 9;

/** One pass, to be run some times. The opening step is followed by rounds, and those by a last step. */
export interface Step {
  pass: Pass | ClusterPass;
  times: number;
  /** How many rounds are done once it has run. */
  round: number;
  /** Those of the latest round, which a later refinement opens with. */
  priors: Priors;
  /** The topics' sizes that the latest round's priors were set from. */
  totals?: Float64Array;
  /** About how many passes there will be in all. */
  expectedPasses: number;
  /** On the last step: why the rounds ended. */
  ending?: "settled" | "capped";
}

/** Finds the documents' topics while the words' stay as they are. */
export function openingStep(priors: Priors, measures: Measures, recipe: Recipe): Step {
  const pass: Pass = {
    values: "damped",
    holdsColumns: true,
    momentum: 0,
    leaveOut: 0,
    rowPrior: priors.document,
    rowBonus: new Float64Array(measures.topics),
    rowDiscount: 0,
    colPrior: priors.word,
  };
  const times = openingPasses(measures, recipe);
  const later = isClustered(measures, recipe) ? clusteredPasses(measures, recipe) : USUAL_PASSES;
  return { pass, times, round: 0, priors, expectedPasses: times + later };
}

/** What follows `previous`, which has left these `tallies`. */
export function nextStep(previous: Step, tallies: Tallies, measures: Measures, recipe: Recipe): Step {
  if (isClustered(measures, recipe)) return nextClusteredStep(previous, tallies, measures, recipe);
  const { tokens, documents, misfit, topics } = measures;
  const { fromTopics, part, partIfFitting } = recipe.traces;
  const { round } = previous;
  const moved = sum(tallies.moved) / (2 * tokens);
  const tolerance = recipe.tolerance * (1 + misfit) / 2;
  // Nothing moves in the opening passes, so they say nothing of the end.
  if (round > 0 && moved < tolerance) return lastStep(previous, tallies, "settled", measures, recipe);
  if (round >= recipe.rounds) return lastStep(previous, tallies, "capped", measures, recipe);

  const plenty = plentyOf(measures, recipe);
  const priors = {
    document: recipe.learnsPrior ? documentPrior(tallies, recipe) : previous.priors.document,
    word: wordPrior(recipe.wordPrior, tallies.totals, measures, recipe),
  };
  const generalShare = recipe.generalShare * misfit * Math.max(1 - recipe.shortLength / (tokens / documents), 0);
  const pass: Pass = {
    values: "damped",
    holdsColumns: false,
    momentum: recipe.momentum,
    leaveOut: recipe.leavesOut ? plenty : 0,
    rowPrior: priors.document,
    rowBonus: generalTopics(tallies.reach, recipe).map((part) => part * generalShare),
    rowDiscount: recipe.discount * (1 - misfit) * plenty,
    colPrior: priors.word,
    ...topics >= fromTopics && { trace: (misfit * part + (1 - misfit) * partIfFitting) / topics },
  };
  // Movement falls about as 1 / passes.
  const rounds = Math.min(Math.ceil(round * moved / tolerance), recipe.rounds);
  const expectedPasses = openingPasses(measures, recipe) +
    (round === 0 ? USUAL_PASSES : recipe.passesPerRound * rounds + 1);
  return { pass, times: recipe.passesPerRound, round: round + 1, priors, totals: tallies.totals, expectedPasses };
}

/** For short documents: rounds that give each a single topic, and then one that lets its words part again. */
function nextClusteredStep(previous: Step, tallies: Tallies, measures: Measures, recipe: Recipe): Step {
  const next = { ...previous, round: previous.round + 1, totals: tallies.totals };
  const isClustering = "trust" in previous.pass;
  if (previous.round > 0 && !isClustering) {
    const pass: Pass = { ...previous.pass as Pass, values: "counts" };
    return { ...previous, pass, times: Number(recipe.endsOnCounts), expectedPasses: 0, ending: "settled" };
  }
  if (previous.round < recipe.clustering.rounds.length) {
    return { ...next, pass: clusterPass(previous.round, tallies, measures, recipe), times: recipe.passesPerRound };
  }
  const pass = looseningPass(tallies, measures, recipe);
  const priors = { document: documentPrior(tallies, recipe), word: pass.colPrior };
  return { ...next, pass, times: looseningPasses(measures, recipe), priors };
}

function clusteredPasses(measures: Measures, recipe: Recipe): number {
  return recipe.clustering.rounds.length * recipe.passesPerRound + looseningPasses(measures, recipe) + 1;
}

/** Divides the real counts once. */
function lastStep(previous: Step, tallies: Tallies, ending: Step["ending"], measures: Measures, recipe: Recipe): Step {
  const colPrior = wordPrior(recipe.lastWordPrior, previous.totals ?? tallies.totals, measures, recipe);
  const pass: Pass = { ...previous.pass as Pass, values: "counts", holdsColumns: false, momentum: 0, colPrior };
  return { ...previous, pass, times: Number(recipe.endsOnCounts), expectedPasses: 0, ending };
}

function openingPasses(measures: Measures, recipe: Recipe): number {
  const { openingPasses, openingFactor } = recipe;
  if (isClustered(measures, recipe)) return Math.min(openingPasses, 1);
  return Math.round(openingPasses * (1 + (openingFactor - 1) * (1 - Math.sqrt(measures.misfit)) ** 2));
}
