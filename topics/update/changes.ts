// What grew and what faded.
import jStat from "jstat";
import { columnSums, sum } from "../../solvers/matrix/dense.ts";
import { sumByTopic } from "../model/topic_model.ts";
import type { Changes, Shift } from "../result.ts";
import { CHANGES } from "./constants.ts";
import type { Sums } from "./pass.ts";
import type { Past } from "./past.ts";

/**
 * Compares each old topic's share of the new documents' words with its share of the earlier ones'. `owners` has the topic
 * of each part, new ones too. Every old topic makes room for a new one, so that alone is no fading.
 */
export function findShifts(past: Past, sums: Sums, owners: number[], names: string[]): Pick<Changes, "grew" | "faded"> {
  const oldOwners = owners.slice(0, past.sizes.length);
  const [earlier, sizes] = [sumByTopic(oldOwners, past.sizes), sumByTopic(owners, columnSums(sums.counts))];
  // Parts of one topic can share documents, and their squares then add up to no more than this.
  const squares = sumByTopic(owners, sums.squares.map(Math.sqrt)).map((root) => root * root);
  const weighted = sumByTopic(owners, sums.weighted);
  const [pastTokens, tokens, lengthSquares] = [sum(earlier), sum(sizes), sum(weighted)];
  const inOld = sum(sizes.subarray(0, earlier.length)) / tokens;
  const bar: number = jStat.normal.inv(1 - CHANGES.chance / 2 / earlier.length, 0, 1);
  // How many documents' worth of evidence there is, where each is of one topic.
  const documents = tokens * tokens / lengthSquares;

  const [grew, faded]: Shift[][] = [[], []];
  earlier.forEach((size, topic) => {
    const [before, now] = [size / pastTokens, sizes[topic] / tokens];
    const shift = { topic, name: names[topic], before, now };
    // A topic that has all but gone shows no spread, so the spread is that of the share that is expected.
    const purity = sizes[topic] > 0 ? Math.max(squares[topic] / weighted[topic], CHANGES.leastPurity) : 1;
    const differsFrom = (expected: number): boolean => {
      const angle = (share: number): number => 2 * Math.asin(Math.sqrt(Math.min(share, 1)));
      const error = CHANGES.doubt * Math.sqrt(purity * (1 + tokens / pastTokens) / documents);
      return Math.abs(angle(now) - angle(expected)) > bar * error;
    };
    if (now >= CHANGES.factor * before && differsFrom(before)) grew.push(shift);
    if (now * CHANGES.factor <= before * inOld && differsFrom(before * inOld)) faded.push(shift);
  });
  const change = ({ before, now }: Shift): number => Math.abs(now - before);
  const byChange = (a: Shift, b: Shift): number => change(b) - change(a);
  return { grew: grew.sort(byChange), faded: faded.sort(byChange) };
}
