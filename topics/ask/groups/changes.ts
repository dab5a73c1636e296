// The spikes, steps and steady trends of a column of dates, for each value of any column that it is crossed with.
import { groupBy } from "../../../core/portable.ts";
import type { Pausable } from "../../../core/progress.ts";
import { DAY_MS } from "../../../corpus/metadata/calendar.ts";
import type { Episode, Estimate, Groups, Trend } from "../../result.ts";
import type { Tagged } from "../tagged.ts";
import type { Comparison } from "./comparisons.ts";
import { GROUPS } from "./constants.ts";
import { type Cell, findCourse, isIn, type Run, type Span, sumOver } from "./course.ts";
import type { Grouping } from "./grouping.ts";
import type { TellNews } from "./news.ts";
import { tallyRegression } from "./regression.ts";
import { eachPart } from "./units.ts";

/** In a spike, a topic has at least this many times its usual number of documents for each of the others. */
const SPIKE_ODDS = 2;
/** Each weekday comes twice in this time. */
const TWO_WEEKS = 13 * DAY_MS;

type Changes = Required<Pick<Groups, "trends" | "spikes" | "steps" | "rising" | "falling">>;

/** The periods of one value of the other column, or all of them. */
interface Timeline {
  groups: Grouping["groups"];
  /** By period, from 0 to 1. */
  places: number[];
  /** 7 · period + weekday. A document with a list of dates stands at its first. */
  keyOf(document: number): number;
  regression: ReturnType<typeof tallyRegression>;
  /** By topic, and last for none: the documents that have it. */
  documents: number[][];
  /** The units that have several documents here. */
  units: { key: number; topic: number | null }[][];
  slopes?: Comparison[];
}

/** `ask` says how many timelines have a trend, as one period has none. */
export function tallyChanges({ groups: all, groupsOf, weekdayOf }: Grouping, topics: number, shortness: Float32Array): {
  add(unit: Tagged[]): void;
  ask(): number;
  finish(toEstimate: (comparison: Comparison) => Estimate, courses: number, tell: TellNews): Pausable<Changes>;
} {
  const [owners, periods] = [[] as number[][], [] as number[]];
  const timelines = [...groupBy([...all.keys()], (group) => all[group].within).values()].map(
    (members, at): Timeline => {
      members.forEach((group, period) => [owners[group], periods[group]] = [[at], period]);
      const days = members.map((group) => Date.parse(all[group].start!));
      const places = days.map((day) => (day - days[0]) / (days.at(-1)! - days[0] || 1));
      const periodOf = (document: number): number =>
        periods[groupsOf(document).find((group) => owners[group][0] === at)!];
      return {
        groups: members.map((group) => all[group]),
        places,
        keyOf: (document) => 7 * periodOf(document) + weekdayOf!(document),
        regression: tallyRegression(2, topics, shortness, (document) => [0, 1, 1, places[periodOf(document)] - 0.5]),
        documents: Array.from({ length: topics + 1 }, () => []),
        units: [],
      };
    },
  );
  const keysOf = ({ document }: Tagged): readonly number[] => {
    const groups = groupsOf(document);
    return groups.length === 1 ? owners[groups[0]] : [...new Set(groups.flatMap((group) => owners[group]))];
  };
  function addPart(at: number, rows: Tagged[]): void {
    const { regression, documents, units, keyOf } = timelines[at];
    regression.add(rows);
    for (const { document, topic } of rows) documents[topic ?? topics].push(document);
    if (rows.length > 1) units.push(rows.map(({ document, topic }) => ({ key: keyOf(document), topic })));
  }
  return {
    add: (unit) => eachPart(unit, keysOf, addPart),
    ask: () => timelines.filter((one) => one.slopes = one.regression.finish()?.holding([0])(1, 1)).length,
    *finish(toEstimate, courses, tell) {
      const found = { trends: [] as Trend[], spikes: [] as Episode[], steps: [] as Episode[] };
      for (const one of timelines) {
        if (one.slopes) yield* addChanges(found, one, one.slopes.map(toEstimate), courses, tell);
      }
      const excessOf = ({ documents, expected }: Episode): number => Math.abs(documents - expected);
      for (const episodes of [found.spikes, found.steps]) episodes.sort((a, b) => excessOf(b) - excessOf(a));
      const steady = found.trends.filter(({ steady }) => steady).sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
      const [rising, falling] = [1, -1].map((sign) =>
        new Set(steady.flatMap(({ value, topic }) => sign * value > 0 ? topic : []))
      );
      return { ...found, rising: [...rising], falling: [...falling] };
    },
  };
}

/** `slopes` are by topic, and `count` is the number of courses in the result. */
function* addChanges(
  { trends, spikes, steps }: Omit<Changes, "rising" | "falling">,
  { groups, places, keyOf, documents, units }: Timeline,
  slopes: Estimate[],
  count: number,
  tell: TellNews,
): Pausable<void> {
  const [sizes, within] = [new Uint32Array(7 * places.length), groups[0].within && { within: groups[0].within }];
  for (const own of documents) for (const document of own) sizes[keyOf(document)]++;
  const keys = [...sizes.keys()].filter((key) => sizes[key] > 0);
  const cellAt = new Map(keys.map((key, at) => [key, at]));
  const hasWeeks = Date.parse(groups.at(-1)!.end!) - Date.parse(groups[0].start!) >= TWO_WEEKS;
  const newsIn = (topic: number, run: Span, isInside: boolean): ReturnType<TellNews> =>
    tell(documents[topic], (document) => isIn(run, Math.floor(keyOf(document) / 7)) === isInside);

  /** Whether a run pays its price when a unit's errors are added up before they are squared. */
  function isWitnessed(topic: number, cells: Cell[], rates: number[], run: Run, outside: number): boolean {
    const weights = cells.map(({ period }) => isIn(run, period) ? 1 : outside);
    const squares = cells.reduce(
      (sum, { count, documents }, at) =>
        sum + weights[at] ** 2 * (count * (1 - 2 * rates[at]) + documents * rates[at] ** 2),
      0,
    );
    const products = units.reduce((sum, unit) => {
      const errors = unit.map((row) =>
        weights[cellAt.get(row.key)!] * (Number(row.topic === topic) - rates[cellAt.get(row.key)!])
      );
      return sum + errors.reduce((a, b) => a + b) ** 2 - errors.reduce((a, b) => a + b * b, 0);
    }, 0);
    return run.gains >= run.price * Math.max(1 + products / squares, 1);
  }
  function toEpisode(topic: number, cells: Cell[], rates: number[], run: Run): Episode {
    const { count, documents: total, expected } = sumOver(cells, rates, run);
    const [from, to] = [groups[run.first].value, groups[run.last].value];
    return { topic, ...within, from, to, documents: count, total, expected, ...newsIn(topic, run, count > expected) };
  }

  const fits = [];
  for (const { topic } of slopes) {
    const cells = keys.map((key) => ({
      period: Math.floor(key / 7),
      weekday: key % 7,
      documents: sizes[key],
      count: 0,
    }));
    for (const document of documents[topic]) cells[cellAt.get(keyOf(document))!].count++;
    const course = findCourse(cells, places, hasWeeks, count), { rates } = course;
    const high = course.runs.filter((run) => {
      const { count, documents, expected } = sumOver(cells, rates, run);
      const isHigh = count > expected && count * (documents - expected) >= SPIKE_ODDS * expected * (documents - count);
      return isHigh && count >= GROUPS.fewestForPeak && isWitnessed(topic, cells, rates, run, 0);
    }).sort((a, b) => a.first - b.first);
    // Runs that touch are one spike, unless it is only on the way to a higher level.
    const ends = high.filter(({ last }, at) => high[at + 1]?.first !== last + 1);
    high.filter(({ first }, at) => high[at - 1]?.last !== first - 1).forEach((run, at) => {
      const [{ first }, { last }] = [run, ends[at]];
      const [before, own, after] = [-1, 0, 1].map((side) => side * (last - first + 1))
        .map((shift) => sumOver(cells, course.levels, { first: first + shift, last: last + shift }))
        .map(({ count, expected }) => count / expected || 0);
      if (own > Math.max(before, after)) spikes.push(toEpisode(topic, cells, rates, { ...run, last }));
    });
    const added = cells.map(({ period, count, documents }, at) =>
      high.some((run) => isIn(run, period)) ? Math.max(count - (documents - count) * rates[at] / (1 - rates[at]), 0) : 0
    );
    fits.push({ cells, course, added });
    yield 1;
  }

  const allAdded = fits.reduce((sums, { added }) => sums.map((sum, at) => sum + added[at]), keys.map(() => 0));
  for (const [topic, { cells, course, added }] of fits.entries()) {
    const [slope, { step, levels }] = [slopes[topic], course];
    // One topic's spike makes the others seem to dip, so a change must also show without the documents that it added.
    const calm = cells.map((cell, at) => ({
      ...cell,
      documents: Math.max(cell.documents - allAdded[at] + added[at], cell.count, 1),
    }));
    const again = step || slope.direction ? findCourse(calm, places, hasWeeks, count) : course;
    const before = step && sumOver(cells, course.rates, { first: 0, last: step.first - 1 });
    const isStep = before && again.step &&
      isWitnessed(topic, cells, levels, step, -sumOver(cells, levels, step).documents / before.documents);
    if (isStep) steps.push(toEpisode(topic, cells, cells.map(() => before.expected / before.documents), step));
    const isSteady = slope.direction && !isStep && [course, again].every(({ trend }) => trend * slope.value > 0);
    const thirds = isSteady ? thirdsOf(cells) : [];
    const [first, last] = thirds.map((third) => sumOver(cells, levels, third)).map(({ count, documents }) =>
      count / documents
    );
    const steady = isSteady && { first, last, ...newsIn(topic, thirds[Number(slope.value > 0)], true) };
    trends.push({
      ...slope,
      ...within,
      direction: isSteady || isStep ? slope.direction : null,
      ...steady && { steady },
    });
    yield 1;
  }
}

/** The periods that have the earliest third of the documents, and those that have the latest. */
function thirdsOf(cells: Cell[]): Span[] {
  const [third, end] = [cells.reduce((total, { documents }) => total + documents, 0) / 3, cells.at(-1)!.period];
  const [early, late] = [cells, cells.toReversed()].map((list) => {
    let passed = 0;
    return list.find(({ documents }) => (passed += documents) >= third)!.period;
  });
  return [{ first: 0, last: Math.min(early, end - 1) }, { first: Math.max(late, Math.min(early + 1, end)), last: end }];
}
