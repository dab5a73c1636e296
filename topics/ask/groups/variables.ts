// A column as features of a regression.
import type { Effect } from "../../result.ts";
import type { Grouping } from "./grouping.ts";
import { toRanges } from "./numbers.ts";
import type { Features } from "./regression.ts";

/** Dates and numbers are held fixed by a line and up to this many steps, so that a curve or a season is held too. */
const STEPS = 36;
/** A number stands at the mean of one of this many ranges, which leaves a slope unbiased and the cells few. */
const POINTS = 250;

export interface Variable {
  column: string;
  kind: Effect["kind"];
  /** How many features it has. For dates and numbers, the first is the line and the others are steps. */
  size: number;
  /** A document's features, numbered from 0; or none, if it has no value. */
  featuresOf(document: number): Features;
  /** For categories: the value of each feature. Any feature after those stands for all the rarer values. */
  values: string[];
  /** How far the line moves for one unit of the effect. */
  unit: number;
}

/** A column of categories gets features for its `mostValues` commonest. Dates get no more steps than that either. */
export function toVariable(grouping: Grouping, documents: number, mostValues: number): Variable {
  const { column, groups, groupsOf, period, numbers } = grouping;
  if (numbers) {
    const { ranges, rangeOf } = toRanges(numbers, POINTS);
    const points = (document: number): number[] => Number.isNaN(numbers[document]) ? [] : [rangeOf(numbers[document])];
    const { span, ...line } = toLine(ranges.map(({ mean }) => mean), points, mostValues);
    return { column, kind: "number", ...line, unit: 1 / span };
  }
  if (period) {
    const { span: _, ...line } = toLine(
      groups.map(({ start }) => Date.parse(start!)),
      groupsOf,
      mostValues,
    );
    return { column, kind: "date", ...line, unit: 1 };
  }

  const sizes = new Float64Array(groups.length);
  for (let document = 0; document < documents; document++) {
    for (const group of groupsOf(document)) sizes[group]++;
  }
  const kept = [...groups.keys()].sort((a, b) => sizes[b] - sizes[a]).slice(0, mostValues).sort((a, b) => a - b);
  const features = new Map(kept.map((group, feature) => [group, feature]));
  return {
    column,
    kind: "category",
    size: Math.min(groups.length, kept.length + 1),
    featuresOf: (document) =>
      [...new Set(groupsOf(document).map((group) => features.get(group) ?? kept.length))].sort((a, b) => a - b).map((
        at,
      ) => [at, 1]),
    values: kept.map((group) => groups[group].value),
    unit: 1,
  };
}

/** The line runs from −½ at the first of the rising `places` to ½ at the last. */
function toLine(
  places: number[],
  pointsOf: (document: number) => number[],
  mostSteps: number,
): Pick<Variable, "size" | "featuresOf" | "values"> & { span: number } {
  const span = places.at(-1)! - places[0] || 1;
  const steps = Math.min(places.length, STEPS, mostSteps);
  return {
    span,
    size: 1 + steps,
    values: [],
    featuresOf(document) {
      const points = pointsOf(document);
      if (points.length === 0) return [];
      // A document with a list of dates stands at the middle one.
      const point = points.toSorted((a, b) => a - b)[points.length >> 1];
      return [[0, (places[point] - places[0]) / span - 0.5], [1 + Math.floor(point * steps / places.length), 1]];
    },
  };
}
