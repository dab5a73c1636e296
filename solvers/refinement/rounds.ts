// Passes in rounds, as plain data. What depends on the tallies is a rule, so a backend can go on without being read.
import { columnSums, type DenseMatrix, largestMagnitude, normalize, sum } from "../matrix/dense.ts";
import type { ClusterPass, Pass, Passes, Tallies } from "./pass.ts";

export type Priors = Pick<Pass, "colPrior" | "rowPrior" | "rowBonus">;

/** Priors that follow from the tallies, whose totals here include the earlier counts. */
export interface Rules {
  /** It approaches `most`, and its sum over so many `cols` stays under `ratio` times the topic's total. */
  colPrior?: { most: number; cols: number; ratio: number };
  /** `strength`, divided among the topics by a `power` of their totals. */
  rowPrior?: { strength: number; power: number };
  /** `scale` · `share`, divided by a `power` of the reach, less an even part. Where all reach alike, none gets any. */
  rowBonus?: { scale: number; share: number; power: number };
}

/** One pass, some times over. A prior that is neither given nor ruled stays as it was, and the first round gives all. */
export interface Round {
  pass: Omit<Pass, keyof Priors> | Omit<ClusterPass, keyof Priors>;
  times: number;
  given?: Partial<Priors>;
  rules?: Rules;
  /** If less than this has `moved` after the round, the counts have settled, and later rounds that have a bar are left out. */
  bar?: number;
}

export interface Refined {
  /** N, as `read` gives it. */
  counts: DenseMatrix;
  passes: number;
  /** Whether a bar was met. */
  isSettled: boolean;
}

export interface Refinement extends Passes {
  /** `onPass` is awaited after each pass, or after it has been queued. */
  follow(rounds: Round[], onPass: () => Promise<void> | void): Promise<Refined>;
}

export function colPriorOf(totals: Float64Array, { most, cols, ratio }: Required<Rules>["colPrior"]): Float64Array {
  return totals.map((total) => 1 / (1 / most + cols / (ratio * Math.max(total, 1))));
}

function applyRules({ colPrior, rowPrior, rowBonus }: Rules, { totals, reach }: Tallies): Partial<Priors> {
  const priors: Partial<Priors> = {};
  if (colPrior) priors.colPrior = colPriorOf(totals, colPrior);
  if (rowPrior) {
    const parts = totals.map((total) => (total + 1) ** rowPrior.power);
    normalize(parts);
    priors.rowPrior = parts.map((part) => rowPrior.strength * part);
  }
  if (rowBonus) {
    const widest = largestMagnitude(reach);
    const parts = reach.map((part) => (part / widest) ** rowBonus.power);
    normalize(parts);
    priors.rowBonus = parts.map((part) => rowBonus.scale * (rowBonus.share * Math.max(part - 1 / reach.length, 0)));
  }
  return priors;
}

/** For a backend whose tallies are at hand. */
export function withRounds(own: Passes, earlier?: DenseMatrix): Refinement {
  const earlierSizes = earlier && columnSums(earlier);
  async function tally(): Promise<Tallies> {
    const tallies = await own.tally();
    earlierSizes?.forEach((size, topic) => tallies.totals[topic] += size);
    return tallies;
  }
  return {
    ...own,
    async follow(rounds, onPass) {
      let [priors, passes, isSettled] = [{} as Priors, 0, false];
      let tallies: Tallies | undefined;
      for (const { pass, times, given, rules, bar } of rounds) {
        if (isSettled && bar !== undefined) continue;
        priors = { ...priors, ...given, ...rules && applyRules(rules, tallies ?? await tally()) };
        for (let left = times; left > 0; left--, passes++) {
          if ("trust" in pass) own.cluster({ ...pass, ...priors });
          else own.run({ ...pass, ...priors });
          await onPass();
        }
        tallies = bar === undefined ? undefined : await tally();
        if (tallies) isSettled = sum(tallies.moved) < bar!;
      }
      return { counts: await own.read(), passes, isSettled };
    },
  };
}
