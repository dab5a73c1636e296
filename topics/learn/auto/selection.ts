// The rule by which `topics: "auto"` reads its evidence.
import { plural } from "../../../core/errors.ts";
import { sum } from "../../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../../solvers/matrix/leaders.ts";
import { SELECTION } from "../../recipe.ts";
import type { Selection } from "../../result.ts";

const { cliff, lookAhead } = SELECTION;

/** What one decomposition shows, for every number of topics at once. */
export interface Spectrum {
  /** Falling, and above zero. There are fewer than were asked for only where the data has no more. */
  values: Float64Array;
  /** For each eigenvector, its eigenvalue in held-out documents, on the same scale. */
  heldOut?: Float64Array;
  /** Whether the data is a matrix of just this rank. */
  isExact?: boolean;
}

/** Chooses from `fewest` to `most` topics, out of a spectrum for which `sought` values were asked. */
export function selectTopics(
  { values, heldOut, isExact }: Spectrum,
  sought: number,
  fewest: number,
  most: number,
): Selection {
  const shares = heldOut?.map((value, rank) => value / values[rank]);
  const [found, reason] = isExact
    ? [values.length, `The matrix has rank ${values.length}`]
    : addSmallTopics(choose(values, shares?.map((share) => Math.max(Math.min(share, 1), -1)), sought), values, shares);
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

function choose(values: Float64Array, shares: Float64Array | undefined, sought: number): [number, string] {
  const atCliff = (count: number): [number, string] => [count, `The eigenvalues drop sharply after ${count}`];
  const [sheer, steep, slight] = [cliff.sheer, cliff.steep, cliff.slight].map((ratio) => lastCliff(values, ratio));
  if (shares) {
    const littleFollows = (at: number): boolean =>
      sum(shares.subarray(at, at + lookAhead)) < SELECTION.littleFound * lookAhead;
    if (steep && (steep === sheer || littleFollows(steep))) return atCliff(steep);
    const count = lastFoundAgain(shares, values.length < sought);
    if (count < values.length - lookAhead) {
      return [count, `Held-out documents bear out the first ${count} better than the rest`];
    }
    // With nothing else to go by, it is enough that a drop is larger than all the fall that follows it.
    const last = slight ?? lastCliff(values, cliff.slight, 1);
    return last ? atCliff(last) : [count, `Held-out documents bear out ${count}, with no end in sight`];
  }
  if (slight) return atCliff(slight);
  if (values.length < sought && values.at(-1)! > SELECTION.strong * values[1]) {
    return [values.length, `The data holds no more than ${values.length}`];
  }
  const count = elbow(values);
  return [count, `The eigenvalues have no clear gap, and level off at about ${count}`];
}

/**
 * A theme of a few documents has an eigenvalue far below the others', but still clear of the noise. It counts if it is
 * found again; or, since none of its documents may have been held out, if it is well clear and is not gainsaid.
 */
function addSmallTopics(
  [count, reason]: [number, string],
  values: Float64Array,
  shares?: Float64Array,
): [number, string] {
  const { most, drop: wellClear, gainsaid } = SELECTION.small;
  for (let end = Math.min(count + most, values.length - lookAhead - 1); shares && end > count; end--) {
    const [drop, leastShare] = [values[end - 1] / values[end], Math.min(...shares.subarray(count, end))];
    const isLevelAfter = drop >= values[end] / values[end + lookAhead];
    const isNoiseAfter = sum(shares.subarray(end, end + lookAhead)) <= 0;
    const isClear = leastShare >= SELECTION.littleFound
      ? drop >= (isNoiseAfter ? SELECTION.small.dropIfLast : cliff.slight)
      : leastShare > gainsaid && isLevelAfter && drop >= (leastShare > 0 && isNoiseAfter ? cliff.slight : wellClear);
    if (isClear && values[end - 1] >= SELECTION.faint * values[1]) {
      return [end, `${reason}, and ${plural(end - count, "smaller topic")} beyond those can be told from the noise`];
    }
  }
  return [count, reason];
}

/** The last drop by `ratio` that the eigenvalues level off after. The first is the corpus's mean, and always large. */
function lastCliff(values: Float64Array, ratio: number, steepness = 2): number | undefined {
  for (let count = values.length - 1; count >= 2; count--) {
    const drop = values[count - 1] / values[count];
    const isEnd = drop >= cliff.sheer || drop >= (values[count] / values[count + lookAhead]) ** steepness;
    if (
      drop >= ratio && isEnd && values[count - 1] >= SELECTION.faint * values[1] &&
      (count < values.length - lookAhead || values[count - 1] > SELECTION.strong * values[1])
    ) return count;
  }
}

/**
 * How many directions to keep so that their shares pass a bar by the most in all. In real text even the last ones are
 * partly found again, and the bar is the geometric mean of that floor and 1. Where the shares step down to nothing, it
 * is half the step.
 */
function lastFoundAgain(shares: Float64Array, isWhole: boolean): number {
  const tail = shares.subarray(-Math.ceil(shares.length / SELECTION.tailParts));
  const mean = sum(tail) / tail.length;
  const error = Math.sqrt(sum(tail.map((share) => (share - mean) ** 2))) / tail.length;
  const floor = isWhole ? 0 : Math.max(mean - SELECTION.floorErrors * error, 0);
  const keptAbove = (bar: number): number => {
    let total = 0;
    return 1 + positionsOfLargest(shares.map((share) => total += share - bar), 1)[0];
  };
  const bar = Math.min(Math.max(Math.sqrt(floor), SELECTION.bar.lowest), SELECTION.bar.highest);
  const count = keptAbove(bar);
  const last = shares.subarray(Math.max(count - SELECTION.stepWidth, 1), count);
  return keptAbove(Math.max(bar, sum(last) / last.length / 2 || 0));
}

/** Where the logarithm of the eigenvalues lies furthest below the line from the second to the last. */
function elbow(values: Float64Array): number {
  const logs = values.subarray(1).map(Math.log);
  const slope = (logs.at(-1)! - logs[0]) / (logs.length - 1) || 0;
  return logs.length === 0 ? 1 : 2 + positionsOfLargest(logs.map((log, step) => logs[0] + slope * step - log), 1)[0];
}
