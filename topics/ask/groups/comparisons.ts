// From standard errors to intervals that all hold at once.
import jStat from "jstat";
import type { Estimate } from "../../result.ts";
import { GROUPS } from "./constants.ts";

/** Rounding makes a difference of this size, relative to the figures, where there is none. */
const ROUNDING = 1e-9;
/** With more degrees of freedom, t is as good as normal, and its quantile is slow and inexact to work out. */
const MOST_FREEDOM = 10_000;

export interface StandardError {
  size: number;
  /** Degrees of freedom. */
  freedom: number;
}

/** A figure for one topic, before it is known how many others it is reported with. */
export interface Comparison {
  topic: number;
  value: number;
  /** What the figure would be if there were no difference. */
  neutral: number;
  /** How much of it could come of a difference in the documents' lengths. */
  bias?: number;
  /** No interval goes beyond these. */
  bounds?: [lowest: number, highest: number];
  /**
   * The interval is the wider of two. One from the spread of the documents concerned is too short where they happen to
   * lack a topic, and one from the spread of all documents is too short where they happen to have it.
   */
  errors: [own: StandardError, pooled: StandardError];
}

/** By degrees of freedom: how many standard errors Student's t exceeds on either side with a `chance`. */
export function quantilesOf(chance: number): (freedom: number) => number {
  const known = new Map<number, number>();
  return (freedom) => {
    const whole = Math.min(Math.max(Math.floor(freedom + ROUNDING), 1), MOST_FREEDOM);
    return known.get(whole) ?? known.set(whole, -jStat.studentt.inv(chance / 2, whole)).get(whole)!;
  };
}

/** Bonferroni's intervals, for a result that has `count` comparisons in all. */
export function intervalsAmong(count: number): (comparison: Comparison) => Estimate {
  const quantile = quantilesOf(GROUPS.falseFindings.estimates / count);
  return ({ topic, value, neutral, errors, bias = 0, bounds = [-Infinity, Infinity] }) => {
    const margin = Math.max(
      ...errors.map(({ size, freedom }) => size * quantile(freedom)),
      ROUNDING * Math.abs(neutral),
    );
    const low = Math.max(value - margin, Math.min(bounds[0], value));
    const high = Math.min(value + margin, Math.max(bounds[1], value));
    const direction = low > neutral + Math.max(bias, 0)
      ? "higher"
      : high < neutral + Math.min(bias, 0)
      ? "lower"
      : null;
    return { topic, value, low, high, error: errors[0].size, direction };
  };
}
