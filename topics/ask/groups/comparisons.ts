// From standard errors to intervals that all hold at once.
import jStat from "jstat";
import type { Estimate } from "../../result.ts";

/**
 * The chance of any false finding that the intervals of one result are built for. It is half of the 5% that is
 * promised, since shares are far from normal and the tails of their sums are only near those of Student's t.
 */
const FALSE_FINDINGS = 0.025;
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
  /** By how much it may be too high, or if negative too low. One end of the interval is stretched by that. */
  bias?: number;
  /** No interval goes beyond these. */
  bounds?: [lowest: number, highest: number];
  /**
   * The interval is the wider of two. One from the spread of the documents concerned is too short where they happen to
   * lack a topic, and one from the spread of all documents is too short where they happen to have it.
   */
  errors: [own: StandardError, pooled: StandardError];
}

/** Bonferroni's intervals, for a result that has `count` comparisons in all. */
export function intervalsAmong(count: number): (comparison: Comparison) => Estimate {
  const quantiles = new Map<number, number>();
  const reach = ({ size, freedom }: StandardError): number => {
    const whole = Math.min(Math.max(Math.floor(freedom), 1), MOST_FREEDOM);
    if (!quantiles.has(whole)) quantiles.set(whole, -jStat.studentt.inv(FALSE_FINDINGS / 2 / count, whole));
    return size * quantiles.get(whole)!;
  };
  return ({ topic, value, neutral, errors, bias = 0, bounds = [-Infinity, Infinity] }) => {
    const margin = Math.max(...errors.map(reach), ROUNDING * Math.abs(neutral));
    const [low, high] = [
      Math.max(value - margin - Math.max(bias, 0), Math.min(bounds[0], value)),
      Math.min(value + margin - Math.min(bias, 0), Math.max(bounds[1], value)),
    ];
    return { topic, value, low, high, direction: low > neutral ? "higher" : high < neutral ? "lower" : null };
  };
}
