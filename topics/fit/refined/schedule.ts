// Which passes refinement runs, and when it stops. These functions are pure: they see sums, and never a backend.
import { dot, largestMagnitude, normalize, sum } from "../../../solvers/matrix/dense.ts";
import type { Pass, Tallies } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { Priors } from "../state.ts";
import { isUsed, type Rows } from "./embedding.ts";

/** About how many passes follow the opening ones. Only the progress bar goes by it. */
const USUAL_PASSES = 9;

/** All that the schedule knows about a corpus. */
export interface Measures {
  tokens: number;
  /** Those that have any counts. */
  words: number;
  documents: number;
  topics: number;
  misfit: number;
}

/** One pass, to be run some times. The opening step is followed by rounds, and those by a last step. */
export interface Step {
  pass: Pass;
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

export function measureRows({ frequencies, used }: Rows, topics: number, misfit: number): Measures {
  return { tokens: sum(frequencies), words: frequencies.filter(isUsed).length, documents: used, topics, misfit };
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
  return { pass, times, round: 0, priors, expectedPasses: times + USUAL_PASSES };
}

/** What follows `previous`, which has left these `tallies`. */
export function nextStep(previous: Step, tallies: Tallies, measures: Measures, recipe: Recipe): Step {
  const { tokens, documents, misfit } = measures;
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
  };
  // Movement falls about as 1 / passes.
  const rounds = Math.min(Math.ceil(round * moved / tolerance), recipe.rounds);
  const expectedPasses = openingPasses(measures, recipe) +
    (round === 0 ? USUAL_PASSES : recipe.passesPerRound * rounds + 1);
  return { pass, times: recipe.passesPerRound, round: round + 1, priors, totals: tallies.totals, expectedPasses };
}

/** Divides the real counts once. */
function lastStep(previous: Step, tallies: Tallies, ending: Step["ending"], measures: Measures, recipe: Recipe): Step {
  const colPrior = wordPrior(recipe.lastWordPrior, previous.totals ?? tallies.totals, measures, recipe);
  const pass: Pass = { ...previous.pass, values: "counts", holdsColumns: false, momentum: 0, colPrior };
  return { ...previous, pass, times: Number(recipe.endsOnCounts), expectedPasses: 0, ending };
}

function openingPasses({ misfit }: Measures, { openingPasses, openingFactor }: Recipe): number {
  return Math.round(openingPasses * (1 + (openingFactor - 1) * (1 - Math.sqrt(misfit)) ** 2));
}

/** By topic: up to `most` pseudo-counts for each word, and fewer in a small topic. */
function wordPrior(most: number, totals: Float64Array, measures: Measures, recipe: Recipe): Float64Array {
  const ceiling = most * plentyOf(measures, recipe);
  return totals.map((total) => 1 / (1 / ceiling + measures.words / (recipe.wordPriorRatio * Math.max(total, 1))));
}

/**
 * A Dirichlet prior over a document's topics. Its mean follows each topic's reach. Its strength S comes from how pure
 * the documents are, since their shares θ have E Σθ² = (S Σ mean² + 1) / (S + 1).
 */
function documentPrior({ totals, reach, purity }: Tallies, recipe: Recipe): Float64Array {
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
function generalTopics(reach: Float64Array, { generalPower }: Recipe): Float64Array {
  const widest = largestMagnitude(reach);
  const parts = reach.map((part) => (part / widest) ** generalPower);
  normalize(parts);
  return parts.map((part) => Math.max(part - 1 / reach.length, 0));
}
