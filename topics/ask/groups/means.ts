// Means in groups whose documents may depend on each other: the topics' shares by a column, and a number by topic.
import jStat from "jstat";
import type { Pausable } from "../../../core/progress.ts";
import { sum } from "../../../solvers/matrix/dense.ts";
import type { Group, Groups } from "../../result.ts";
import type { Tagged } from "../tagged.ts";
import { type Comparison, quantilesOf } from "./comparisons.ts";
import { GROUPS } from "./constants.ts";
import type { Grouping } from "./grouping.ts";
import { eachPart } from "./units.ts";

/** What is known of one figure in one group. */
interface Moments {
  documents: number;
  mean: number;
  /** How many ordered pairs of different documents share a unit. */
  pairs: number;
  /** Of the distances from the mean: the sum of their squares, and of their products in those pairs. */
  squares: number;
  products: number;
}

/** Sums of `width` figures in each group. */
class Sums {
  readonly #width: number;
  readonly #documents: Float64Array;
  readonly #pairs: Float64Array;
  /** For each group and figure: the sums of y and of y², and over the pairs, of y·y′ and of y. */
  readonly #sums: Float64Array;

  constructor(groups: number, width: number) {
    [this.#width, this.#sums] = [width, new Float64Array(4 * groups * width)];
    [this.#documents, this.#pairs] = [new Float64Array(groups), new Float64Array(groups)];
  }

  /** One unit's documents in a group. */
  add(group: number, rows: Pick<Tagged, "shares">[]): void {
    const width = this.#width, sums = this.#sums, { length } = rows;
    this.#documents[group] += length;
    this.#pairs[group] += length * (length - 1);
    const start = 4 * group * width;
    for (const { shares } of rows) {
      for (let figure = 0, at = start; figure < width; figure++, at += 4) {
        sums[at] += shares[figure];
        sums[at + 1] += shares[figure] * shares[figure];
      }
    }
    for (let figure = 0, at = start; length > 1 && figure < width; figure++, at += 4) {
      let total = 0;
      for (const { shares } of rows) sums[at + 2] += 2 * total * shares[figure], total += shares[figure];
      sums[at + 3] += (length - 1) * total;
    }
  }

  /** One figure's, by group. */
  moments(figure: number): Moments[] {
    return Array.from(this.#documents, (documents, group) => {
      const [total, squares, products, partners] = this.#sums.subarray(4 * (group * this.#width + figure));
      const [mean, pairs] = [documents && total / documents, this.#pairs[group]];
      const spread = Math.max(squares - total * mean, 0);
      return { documents, mean, pairs, squares: spread, products: products - 2 * mean * partners + mean ** 2 * pairs };
    });
  }
}

const totalOf = (all: Moments[], key: keyof Moments): number => all.reduce((total, one) => total + one[key], 0);

/** How alike two documents of a unit are, from 0 to 1, over all the groups. */
function correlationIn(all: Moments[]): number {
  const covariance = totalOf(all, "products") / totalOf(all, "pairs");
  return Math.min(Math.max(covariance / (totalOf(all, "squares") / totalOf(all, "documents")) || 0, 0), 1);
}

/** As many equal units would tell as much as a group's own do (Kish). */
const unitsIn = ({ documents, pairs }: Moments): number => documents ** 2 / (documents + pairs);

/**
 * An interval for the `mean` of `count` independent shares that have a `variance`.
 *
 * Most documents have next to none of a topic and a few have much, so a small group often shows no spread at all, and a
 * normal interval is then far too short. This is the Bayesian bootstrap, with half a document added at 0 and half at 1
 * for those not yet seen. Its distribution of the mean is taken as the beta with the same mean and variance. Where
 * every share is 0 or 1, that is Jeffreys's interval for a proportion; in a large group, it is the normal one.
 */
export function shareInterval(count: number, mean: number, variance: number): [low: number, high: number] {
  const centre = (count * mean + 0.5) / (count + 1);
  const spread = ((count * (variance + mean ** 2) + 0.5) / (count + 1) - centre ** 2) / (count + 2);
  const size = centre * (1 - centre) / spread - 1;
  const [a, b, tail] = [centre * size, (1 - centre) * size, (1 - GROUPS.level) / 2];
  return [Math.min(jStat.beta.inv(tail, a, b), mean), Math.max(1 - jStat.beta.inv(tail, b, a), mean)];
}

/** Each group's counts and mean shares. */
export function tallyGroups(
  { column, period, groups, groupsOf }: Grouping,
  topics: number,
  documents: number,
): { add(unit: Tagged[]): void; finish(): Pausable<Groups> } {
  const [sums, counts] = [new Sums(groups.length, topics), groups.map(() => new Array<number>(topics).fill(0))];
  let leftOut = documents;
  function keysOf({ document }: Tagged): readonly number[] {
    const keys = groupsOf(document);
    if (keys.length > 0) leftOut--;
    return keys;
  }
  const addPart = (group: number, rows: Tagged[]): void => {
    sums.add(group, rows);
    for (const { topic } of rows) if (topic !== null) counts[group][topic]++;
  };
  return {
    add: (unit) => eachPart(unit, keysOf, addPart),
    *finish() {
      const quantile = quantilesOf(1 - GROUPS.level);
      const values = groups.map((name, at): Group => ({
        ...name,
        documents: 0,
        counts: counts[at],
        shares: [],
        low: [],
        high: [],
      }));
      for (let topic = 0; topic < topics; topic++) {
        const all = sums.moments(topic);
        const correlation = correlationIn(all);
        all.forEach((moments, at) => {
          const [{ documents, mean, pairs, squares, products }, units, group] = [moments, unitsIn(moments), values[at]];
          if (documents === 0) return;
          // Korn and Graubard's effective size, which is never below that of units that are alike throughout.
          const inflation = (1 + Math.max(products / squares || 0, correlation * pairs / documents)) *
            (pairs && (quantile(units - 1) / quantile(documents - 1)) ** 2 || 1);
          const size = units < 2 ? units : Math.max(documents / inflation, units);
          [group.documents, group.shares[topic]] = [documents, mean];
          [group.low[topic], group.high[topic]] = shareInterval(size, mean, squares / documents);
        });
        yield 1;
      }
      return { column, period, level: GROUPS.level, values: values.filter(({ documents }) => documents > 0), leftOut };
    },
  };
}

/** A number's mean over the documents of each topic. Nothing, where too few have a number to show any spread. */
export function tallyNumbers(numbers: Float64Array, topics: number): {
  add(unit: Tagged[]): void;
  finish(): { overall: number; topics: (Comparison & { documents: number })[] } | undefined;
} {
  // The last group has the documents with no topic.
  const [sums, keys] = [new Sums(topics + 1, 1), Array.from({ length: topics + 1 }, (_, topic) => [topic])];
  // Sums are of the distance from this, so that large numbers lose no digits.
  const origin = numbers.find((number) => !Number.isNaN(number))!;
  const keysOf = ({ document, topic }: Tagged): number[] =>
    Number.isNaN(numbers[document]) ? [] : keys[topic ?? topics];
  const addPart = (topic: number, rows: Tagged[]): void =>
    sums.add(topic, rows.map(({ document }) => ({ shares: [numbers[document] - origin] })));
  return {
    add: (unit) => eachPart(unit, keysOf, addPart),
    finish() {
      const all = sums.moments(0);
      const freedom = totalOf(all, "documents") - all.filter(({ documents }) => documents > 0).length;
      if (freedom < 1) return undefined;
      const overall = origin +
        sum(Float64Array.from(all, ({ mean, documents }) => mean * documents)) / totalOf(all, "documents");
      const [pooled, correlation] = [totalOf(all, "squares") / freedom, correlationIn(all)];
      // No mean of stars is above five.
      const bounds: [number, number] = [
        numbers.reduce((a, b) => b < a ? b : a, origin),
        numbers.reduce((a, b) => b > a ? b : a, origin),
      ];
      const means = all.slice(0, topics).flatMap((moments, topic) => {
        const [{ documents, mean, pairs, squares, products }, units] = [moments, unitsIn(moments)];
        // One unit shows no spread of its own, so it gets everyone's, with as little trust in it as there can be.
        const own = units > 1 ? Math.max(squares + products, 0) / documents ** 2 * units / (units - 1) : pooled;
        const errors: Comparison["errors"] = [
          { size: Math.sqrt(own), freedom: units - 1 },
          {
            size: Math.sqrt(pooled * (documents + correlation * pairs)) / documents,
            freedom: Math.min(freedom, units),
          },
        ];
        return documents > 0 ? [{ topic, documents, value: origin + mean, neutral: overall, bounds, errors }] : [];
      });
      return { overall, topics: means };
    },
  };
}
