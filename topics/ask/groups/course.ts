// One topic's course over time, from counts. The log odds that a document has the topic are a level, perhaps one for each
// weekday, plus a line or a step; and some runs of periods have levels of their own. Each of those parts has a price in
// deviance that chance would seldom pay, and the cheapest account wins.
import jStat from "jstat";
import { GROUPS } from "./constants.ts";

const COURSE = {
  /** A run lasts at most this long, and a third of the periods. A longer spike is made of several. */
  longestRun: 60,
  mostRuns: 20,
  /** A period with under this part of the mean number of documents shows no usual level. */
  thin: 0.05,
  /** Each level of a step lasts for this many periods and this part of them all, and it fits so much better than a line. */
  step: { periods: 3, part: 0.1, price: 5 },
  /** However many places a step could have, they overlap so much that they count as no more tests than this. */
  stepTests: 25,
  /** Akaike's price for six more levels. */
  rhythmPrice: 12,
  /** With fewer changes from period to period, a spike cannot be told from a restless topic. */
  fewestChanges: 7,
  /** Up to this dispersion, the counts need only bear out a trend of the shares, by this many standard errors. */
  calm: { dispersion: 1.3, errors: 2 },
};

/** The documents of one period and weekday, and how many of them have the topic. */
export type Cell = Record<"period" | "weekday" | "documents" | "count", number>;
/** The periods from one to another. */
export type Span = { first: number; last: number };
/** With the deviance that setting them apart `gains`, and the least that it had to. */
export type Run = Span & { gains: number; price: number };

export interface Course {
  /** By cell: the usual chance that a document has the topic, and the same if there were no line or step. */
  rates: number[];
  levels: number[];
  /** Where the topic is away from its usual level, above or below. */
  runs: Run[];
  /** The periods at the new level. */
  step?: Run;
  /** 1 or −1 where a line rises or falls outside the runs, and else 0. */
  trend: number;
}

export const isIn = ({ first, last }: Span, period: number): boolean => first <= period && period <= last;

export function sumOver(
  cells: Cell[],
  rates: number[],
  span: Span,
): Record<"count" | "documents" | "expected", number> {
  let [count, documents, expected] = [0, 0, 0];
  cells.forEach((cell, at) => {
    if (isIn(span, cell.period)) {
      count += cell.count, documents += cell.documents, expected += cell.documents * rates[at];
    }
  });
  return { count, documents, expected };
}

const term = (found: number, mean: number): number => found > 0 ? found * Math.log(found / Math.max(mean, 1e-12)) : 0;
const deviance = (count: number, of: number, mean: number): number =>
  2 * (term(count, mean) + term(of - count, of - mean));
/** The deviance that chance exceeds, in one direction, so seldom. */
const priceOf = (chance: number): number => jStat.normal.inv(chance, 0, 1) ** 2;

/** Logistic regression on a level and each period's `shape`, over the `kept` cells, by Newton's method. */
function regress(cells: Cell[], kept: Cell[], shape: number[], hasRhythm: boolean): { rates: number[]; slope: number } {
  const [size, levels] = [kept.reduce((total, { documents }) => total + documents, 0), new Float64Array(7)];
  const levelOf = ({ weekday }: Cell): number => hasRhythm ? weekday : 0;
  const rateOf = (cell: Cell): number => 1 / (1 + Math.exp(-levels[levelOf(cell)] - slope * shape[cell.period]));
  const limit = (move: number): number => Math.min(Math.max(move || 0, -2), 2);
  let slope = 0;
  for (let round = 0, moved = 1; round < 25 && moved > 1e-4; round++) {
    const [weights, moments, errors] = [0, 1, 2].map(() => new Float64Array(7));
    let [score, information] = [0, 0];
    for (const cell of kept) {
      const rate = rateOf(cell), x = shape[cell.period], level = levelOf(cell);
      // One more document, half of it the topic's, is spread over the cells, so that no rate is 0 or 1.
      const error = cell.count - cell.documents * (rate + (rate - 0.5) / size);
      const weight = cell.documents * (1 + 1 / size) * rate * (1 - rate);
      weights[level] += weight, moments[level] += weight * x, errors[level] += error;
      score += error * x, information += weight * x * x;
    }
    weights.forEach((weight, level) => {
      if (weight > 0) score -= moments[level] * errors[level] / weight, information -= moments[level] ** 2 / weight;
    });
    const move = information > 1e-6 ? limit(score / information) : 0;
    const moves = weights.map((weight, level) => limit((errors[level] - moments[level] * move) / weight));
    moves.forEach((move, level) => levels[level] += move);
    [slope, moved] = [slope + move, Math.max(Math.abs(move), ...moves.map(Math.abs))];
  }
  return { rates: cells.map(rateOf), slope };
}

/** Running totals by period, from 0 before the first. */
function runningTotals(cells: Cell[], periods: number, valueOf: (cell: Cell, at: number) => number): Float64Array {
  const sums = new Float64Array(periods + 1);
  cells.forEach((cell, at) => sums[cell.period + 1] += valueOf(cell, at));
  let total = 0;
  return sums.map((sum) => total += sum);
}

/** What a level of their own would gain for some periods; or 0, if they are under two standard errors from their `rates`. */
function scanner(cells: Cell[], rates: number[], isApart: boolean[]): (first: number, last: number) => number {
  const [counts, sizes, means] = [0, 1, 2].map((sum) =>
    runningTotals(
      cells,
      isApart.length,
      ({ period, count, documents }, at) => isApart[period] ? 0 : [count, documents, documents * rates[at]][sum],
    )
  );
  return (first, last) => {
    const count = counts[last + 1] - counts[first],
      size = sizes[last + 1] - sizes[first],
      mean = means[last + 1] - means[first];
    if (!((count - mean) ** 2 > 4 * mean * (1 - mean / size) * (1 - size / sizes.at(-1)!))) return 0;
    return deviance(count, size, mean) + deviance(counts.at(-1)! - count, sizes.at(-1)! - size, means.at(-1)! - mean);
  };
}

/** How many times as much as chance allows the counts vary from one period to the next, or to that of a week later. */
function dispersionOf(counts: number[], sizes: number[]): number {
  const estimates = [1, 7].filter((lag) => sizes.length - lag >= COURSE.fewestChanges).map((lag) => {
    const squares = sizes.slice(lag).map((size, at) => {
      const [both, count] = [size + sizes[at], counts[at] + counts[at + lag]];
      const excess = Math.max(Math.abs(counts[at] - count * sizes[at] / both) - 0.25, 0);
      return excess && excess ** 2 / (count * (1 - count / both) * size * sizes[at] / both ** 2);
    });
    // The median of χ² is 0.455. What chance could add to this estimate is taken off.
    return jStat.median(squares) / 0.455 / (1 + 2 / Math.sqrt(squares.length));
  });
  return estimates.length > 0 ? Math.max(Math.min(...estimates), 1) : 1;
}

/** `places` are the periods' in time. `tests` is the number of courses, which share the chance of a false finding. */
export function findCourse(cells: Cell[], places: number[], hasWeeks: boolean, tests: number): Course {
  const [periods, chances, counts, sizes] = [
    places.length,
    GROUPS.falseFindings,
    places.map(() => 0),
    places.map(() => 0),
  ];
  for (const { period, count, documents } of cells) counts[period] += count, sizes[period] += documents;
  const dispersion = dispersionOf(counts, sizes);
  const filled = sizes.filter((size) => size >= COURSE.thin * jStat.mean(sizes)).length;
  // Longer runs overlap more, and get less of the chance.
  const runPrices = Array.from(
    { length: Math.min(Math.ceil(filled / 3), COURSE.longestRun) },
    (_, at) => priceOf(chances.spikes / tests / periods / (2 * (at + 1) ** 1.5)),
  );
  // Busy periods get more, since a spike adds documents. That is fair, because every test takes the totals as given.
  const busiest = sizes.toSorted((a, b) => b - a);
  const favours = sizes.map((size) => 1 / (busiest.lastIndexOf(size) + 1));
  const favour = favours.reduce((a, b) => a + b) / periods;
  const linePrice = priceOf(chances.estimates / tests / 2);
  const stepPrice = dispersion * priceOf(chances.steps / tests / 2 / Math.min(periods, COURSE.stepTests));
  const shortest = Math.max(COURSE.step.periods, Math.ceil(COURSE.step.part * periods));

  function account(form: string, hasRhythm: boolean, runs: Run[]) {
    const isApart = places.map((_, period) => runs.some((run) => isIn(run, period)));
    const kept = cells.filter(({ period }) => !isApart[period]);
    const level = regress(cells, kept, places.map(() => 0), hasRhythm);
    const gainOf = form === "step" && scanner(cells, level.rates, isApart);
    let step: Run | undefined;
    for (let first = shortest; gainOf && first <= periods - shortest; first++) {
      const gains = isApart[first] ? 0 : gainOf(first, periods - 1);
      if (gains > (step?.gains ?? stepPrice)) step = { first, last: periods - 1, gains, price: stepPrice };
    }
    const shape = form === "line" ? places : step && places.map((_, period) => Number(period >= step.first));
    const { rates, slope } = shape ? regress(cells, kept, shape, hasRhythm) : level;
    let cost = dispersion *
      ((shape ? linePrice : 0) + (step ? COURSE.step.price : 0) + (hasRhythm ? COURSE.rhythmPrice : 0));
    let [misfit, gains] = [0, 0];
    cells.forEach(({ period, count, documents }, at) => {
      const own = deviance(count, documents, documents * rates[at]);
      cost += own;
      if (!isApart[period]) misfit += own, gains += deviance(count, documents, documents * level.rates[at]) - own;
    });
    for (const run of runs) {
      const { count, documents, expected } = sumOver(cells, rates, run);
      cost += run.price - deviance(count, documents, expected);
    }
    const spread = Math.max(misfit / Math.max(kept.length - (hasRhythm ? 8 : 2), COURSE.fewestChanges), dispersion);
    return { rates, levels: level.rates, runs, step, slope, gains, spread, cost, isApart, hasRhythm };
  }

  /** Sets runs apart, the most unusual first, for as long as they pay their price. */
  function withRuns(form: string, hasRhythm: boolean): ReturnType<typeof account> {
    for (let now = account(form, hasRhythm, []);;) {
      const gainOf = scanner(cells, now.rates, now.isApart);
      const longest = Math.min(runPrices.length, filled / 2 - 1 - now.isApart.filter(Boolean).length);
      let best: Run | undefined;
      for (let first = 0; first < periods && now.runs.length < COURSE.mostRuns; first++) {
        for (let last = first, own = 0; last - first < longest && now.isApart[last] === false; last++) {
          own += favours[last];
          const gains = gainOf(first, last);
          const price = gains &&
            dispersion * (runPrices[last - first] - 2 * Math.log(own / (last - first + 1) / favour));
          if (gains > 0 && (!best || gains - price > best.gains - best.price)) best = { first, last, gains, price };
        }
      }
      // The fit has leant toward the run, so only a new one tells what it gains.
      const next = best && best.gains > best.price / 3 && account(form, hasRhythm, [...now.runs, best]);
      if (!next || next.cost >= now.cost) return now;
      [best!.gains, now] = [now.cost - next.cost + best!.price, next];
    }
  }

  const rhythms = hasWeeks && account("flat", true, []).cost < account("flat", false, []).cost
    ? [false, true]
    : [false];
  const { rates, levels, runs, step, hasRhythm, spread } = rhythms
    .flatMap((hasRhythm) => ["flat", "line", "step"].map((form) => withRuns(form, hasRhythm)))
    .reduce((a, b) => b.cost < a.cost ? b : a);
  const line = account("line", hasRhythm, runs);
  const isCalm = runs.length === 0 && !hasRhythm && line.spread <= COURSE.calm.dispersion;
  const trend = line.gains / line.spread >= (isCalm ? COURSE.calm.errors ** 2 : linePrice) ? Math.sign(line.slope) : 0;
  return { rates, levels, runs, step: step && { ...step, price: step.price * spread / dispersion }, trend };
}
