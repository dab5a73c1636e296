// The rule by which `topics: "auto"` reads its evidence. `docs/method.md` gives the reasons.
import { positionsOfLargest, sum } from "../../../solvers/matrix/dense.ts";
import type { Selection } from "../../result.ts";

/** The most topics that are chosen. */
export const MOST_TOPICS = 100;
/** The eigenpairs beyond those show what noise looks like. */
export const SURVEYED = 122;

/** By how many times the eigenvalues must drop: to end the topics whatever follows, if little does, or if all else fails. */
const CLIFF = { sheer: 6, steep: 3, slight: 1.5 };
/** Under this share of the second eigenvalue, the spectrum is running out, and its drops mean nothing. */
const FAINT = 0.02;
/** The bounds on the share of an eigenvalue that must be found again. */
const BAR = { lowest: 0.08, highest: 0.75 };

/** What one decomposition shows, for every number of topics at once. */
export interface Spectrum {
  /** Falling, and above zero. There are fewer than were asked for only where the data has no more. */
  values: Float64Array;
  /** For each eigenvector, its eigenvalue in held-out documents, on the same scale. */
  heldOut?: Float64Array;
  /** Whether the data is a matrix of just this rank. */
  isExact?: boolean;
}

/** Chooses from `fewest` to `most` topics, out of a survey of `surveyed`. */
export function selectTopics(
  { values, heldOut, isExact }: Spectrum,
  surveyed: number,
  fewest: number,
  most: number,
): Selection {
  const shares = heldOut?.map((value, rank) => value / values[rank]);
  const [found, reason] = isExact
    ? [values.length, `The matrix has rank ${values.length}`]
    : choose(values, shares?.map((share) => Math.max(Math.min(share, 1), -1)), surveyed);
  const topics = Math.max(Math.min(found, most), Math.min(fewest, values.length), 1);
  const bound = topics < found
    ? `, but no more than ${topics} are chosen`
    : topics > found
    ? `; ${topics} is the fewest`
    : "";
  return {
    topics,
    reason: `${reason}${bound}.`,
    curve: Array.from(values, (value, rank) => ({
      topics: rank + 1,
      eigenvalue: value / values[0],
      heldOut: shares?.[rank] ?? null,
    })),
  };
}

function choose(values: Float64Array, shares: Float64Array | undefined, surveyed: number): [number, string] {
  const atCliff = (count: number): [number, string] => [count, `The eigenvalues drop sharply after ${count}`];
  const [sheer, steep, slight] = [CLIFF.sheer, CLIFF.steep, CLIFF.slight].map((ratio) => lastCliff(values, ratio));
  if (shares) {
    if (steep && (steep === sheer || sum(shares.subarray(steep, steep + 3)) < 1.5)) return atCliff(steep);
    const count = lastFoundAgain(shares, values.length < surveyed);
    if (count < values.length - 3) {
      return [count, `Held-out documents bear out the first ${count} better than the rest`];
    }
    return slight ? atCliff(slight) : [count, `Held-out documents bear out ${count}, with no end in sight`];
  }
  if (slight) return atCliff(slight);
  if (values.length < surveyed && values.at(-1)! > values[1] / 4) {
    return [values.length, `The data holds no more than ${values.length}`];
  }
  const count = elbow(values);
  return [count, `The eigenvalues have no clear gap, and level off at about ${count}`];
}

/** The last drop by `ratio` that the eigenvalues level off after. The first is the corpus's mean, and always large. */
function lastCliff(values: Float64Array, ratio: number): number | undefined {
  for (let count = values.length - 1; count >= 2; count--) {
    const drop = values[count - 1] / values[count];
    const isEnd = drop >= CLIFF.sheer || drop >= (values[count] / values[count + 3]) ** 2;
    if (
      drop >= ratio && isEnd && values[count - 1] >= FAINT * values[1] &&
      (count < values.length - 3 || values[count - 1] > values[1] / 4)
    ) return count;
  }
}

/**
 * How many directions to keep so that their shares pass a bar by the most in all. In real text even the last ones are
 * partly found again, and the bar is the geometric mean of that floor and 1. Where the shares step down to nothing, it
 * is half the step.
 */
function lastFoundAgain(shares: Float64Array, isWhole: boolean): number {
  const tail = shares.subarray(-Math.ceil(shares.length / 6));
  const mean = sum(tail) / tail.length;
  const error = Math.sqrt(sum(tail.map((share) => (share - mean) ** 2))) / tail.length;
  const floor = isWhole ? 0 : Math.max(mean - 2 * error, 0);
  const keptAbove = (bar: number): number => {
    let total = 0;
    return 1 + positionsOfLargest(shares.map((share) => total += share - bar), 1)[0];
  };
  const bar = Math.min(Math.max(Math.sqrt(floor), BAR.lowest), BAR.highest);
  const count = keptAbove(bar);
  const last = shares.subarray(Math.max(count - 5, 1), count);
  return keptAbove(Math.max(bar, sum(last) / last.length / 2 || 0));
}

/** Where the logarithm of the eigenvalues lies furthest below the line from the second to the last. */
function elbow(values: Float64Array): number {
  const logs = values.subarray(1).map(Math.log);
  const slope = (logs.at(-1)! - logs[0]) / (logs.length - 1) || 0;
  return logs.length === 0 ? 1 : 2 + positionsOfLargest(logs.map((log, step) => logs[0] + slope * step - log), 1)[0];
}
