// What grew and what faded, by the rows that have each topic.
import jStat from "jstat";
import { type DenseMatrix, rowOf } from "../../solvers/matrix/dense.ts";
import type { Tally } from "../model/topic_model.ts";
import type { Changes, Shift } from "../result.ts";

/** A topic has grown or faded if its share has changed by this factor, and by more than chance explains. */
const FACTOR = 1.25;
/** The chance that any topic of a batch like the earlier documents is said to have. */
const CHANCE = 0.05;
/** A topic's bounds shift as it learns, which widens the error of its share by about this factor. */
const DOUBT = 1.3;

/** `fresh` may have more topics. Every old topic makes room for a new one, so that alone is no fading. */
export function findShifts(earlier: Tally, fresh: Tally, names: string[]): Pick<Changes, "grew" | "faded"> {
  const inOld = 1 - fresh.topics.slice(earlier.topics.length).reduce((a, b) => a + b, 0) / fresh.rows;
  const error = DOUBT * Math.sqrt(1 / earlier.rows + 1 / fresh.rows);
  const bar = error * jStat.normal.inv(1 - CHANCE / 2 / earlier.topics.length, 0, 1);
  // This angle has the same error at every share.
  const angle = (share: number): number => 2 * Math.asin(Math.sqrt(share));
  const exceeds = (high: number, low: number): boolean => high >= FACTOR * low && angle(high) - angle(low) > bar;
  const change = ({ before, now }: Shift): number => Math.abs(now - before);
  const shifts = earlier.topics
    .map((rows, topic) => ({
      topic,
      name: names[topic],
      before: rows / earlier.rows,
      now: fresh.topics[topic] / fresh.rows,
    }))
    .sort((a, b) => change(b) - change(a));
  return {
    grew: shifts.filter(({ before, now }) => exceeds(now, before)),
    faded: shifts.filter(({ before, now }) => exceeds(before * inOld, now)),
  };
}

/**
 * For a model that never counted its rows. Its topics have `sizes` words and the batch adds `gains`, and each topic's
 * earlier rows are taken to have been as long as its fresh ones.
 */
export function estimateTally(sizes: Float64Array, gains: Float64Array, fresh: Tally): Tally {
  const perWord = fresh.rows / gains.reduce((a, b) => a + b);
  const topics = Array.from(
    sizes,
    (size, topic) => size * (fresh.topics[topic] + 1) / (Math.max(gains[topic], 0) + 1 / perWord),
  );
  const tagged = fresh.topics.reduce((a, b) => a + b, 1) / (fresh.rows + 1);
  return { topics, rows: topics.reduce((a, b) => a + b) / tagged };
}

/** Moves each topic's rows as its words have moved. */
export function followFlows({ topics, rows }: Tally, flows: DenseMatrix): Tally {
  return {
    topics: topics.map((_, to) => topics.reduce((all, count, from) => all + count * rowOf(flows, from)[to], 0)),
    rows,
  };
}
