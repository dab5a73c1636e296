import { describe, KedgeError, plural, type Warning } from "../../../core/errors.ts";
import { PERIODS } from "../../../corpus/metadata/calendar.ts";
import { findCategories } from "../../../corpus/metadata/categories.ts";
import {
  type Column,
  columnNames,
  findColumnWith,
  isPlaceholder,
  mapCells,
  unknownColumn,
} from "../../../corpus/metadata/column.ts";
import { ORDERS } from "../../../corpus/metadata/dates.ts";
import { findNumbers, hasMoreThan, toRanges } from "../../../corpus/metadata/numbers.ts";
import { MAX_GROUPS, type Partition } from "../../../corpus/metadata/partition.ts";
import { findTimeline } from "../../../corpus/metadata/timeline.ts";
import type { Documents } from "../../../corpus/text/documents.ts";
import type { Group } from "../../result.ts";

/** Which documents belong together. */
export interface Grouping extends Pick<Partition, "period"> {
  column: string;
  groups: Pick<Group, "value" | "parts" | "within" | "start" | "end">[];
  /** Positions in `groups`: none for a document without a value, and several for one with a list of them. */
  groupsOf(document: number): readonly number[];
  /** For dates: a document's, from 0 to 6. */
  weekdayOf?(document: number): number;
  /** For a column of numbers: each document's, or NaN. */
  numbers?: Float64Array;
  /** For `A+B`. */
  crossed?: Grouping[];
}

/** How many ranges a column of numbers is cut into. */
const RANGES = 10;
/** Each column is held fixed for every other, so the work grows with their square. */
const MAX_COLUMNS = 12;
const MAX_PAIRS = 5 * MAX_GROUPS;

/** What may follow a column's name, after a colon. Of each kind, one. */
const SETTINGS: readonly (readonly string[])[] = [[...PERIODS, "value", "range"], ORDERS];

/**
 * Each of `by` is a column's name, perhaps with settings, as in `date:day-first:week`. One that is no name may be two
 * with a + between them, or several of those with commas.
 */
export function findGroupings(documents: Documents, by: readonly string[], warnings: Warning[]): Grouping[] {
  const [names, known] = [columnNames(documents), new Map<string, Grouping | undefined>()];
  function single(text: string): Grouping | undefined {
    if (known.has(text)) return known.get(text);
    const choice = findColumnWith(SETTINGS, documents, names, text, "by");
    return known.set(text, choice && toGrouping(choice.column, choice.settings, warnings)).get(text);
  }
  function pair(text: string): Grouping {
    // In a URL's query, a + arrives as a space.
    for (const { index } of [...text.matchAll(text.includes("+") ? /\+/g : / /g)].slice(0, MAX_COLUMNS)) {
      const first = single(text.slice(0, index).trim());
      const second = first && single(text.slice(index + 1).trim());
      if (second) return cross(first, second, documents.length);
    }
    const unknown = text.split("+", MAX_COLUMNS).map((part) => part.trim()).find((part) => !single(part));
    if (unknown !== undefined) throw unknownColumn(names, unknown, "by");
    throw new KedgeError("invalid-option", `\`by\` is ${describe(text)}, wanted at most two columns with a +`);
  }
  checkColumnCount(by.length);
  const texts = by.flatMap((text) => single(text) ? text : text.split(",").map((part) => part.trim()));
  checkColumnCount(texts.length);
  return [...new Set(texts)].map((text) => single(text) ?? pair(text));
}

function checkColumnCount(count: number): void {
  if (count <= MAX_COLUMNS) return;
  throw new KedgeError("invalid-option", `\`by\` has ${count} columns, wanted at most ${MAX_COLUMNS}`);
}

function toGrouping(column: Column, settings: string[], warnings: Warning[]): Grouping {
  const [isByValue, isByRange] = ["value", "range"].map((setting) => settings.includes(setting));
  const period = PERIODS.find((period) => settings.includes(period));
  const order = ORDERS.find((order) => settings.includes(order));
  const timeline = isByValue || isByRange ? undefined : findTimeline(column, { period, order }, warnings);
  const numbers = timeline || isByValue ? undefined : findNumbers(column, isByRange, warnings);
  if (isByRange && !numbers) {
    const message = `\`by\` asks for ranges, and the column ${describe(column.name)} does not hold numbers`;
    throw new KedgeError("invalid-option", message);
  }
  const partition = timeline ??
    (numbers && (isByRange || hasMoreThan(MAX_GROUPS, numbers))
      ? inRanges(column, numbers)
      : findCategories(column, warnings));
  if (partition.groups.length === 0) {
    throw new KedgeError("invalid-option", `\`by\` is ${describe(column.name)}, which is empty in every document`);
  }
  const isGap = column.values.map((text, value) =>
    !text || (partition.groupOf(value) === undefined && isPlaceholder(text))
  );
  const empty = column.cells.reduce((count, cell) => count + Number(cell >= 0 && isGap[cell]), 0);
  if (empty > 0) {
    const message = `The groups leave out ${plural(empty, "document")} with no value in ${describe(column.name)}`;
    warnings.push({ code: "missing-values", message });
  }
  const weekdaysOf = partition.weekdayOf && mapCells(column, partition.weekdayOf);
  return {
    column: column.name,
    period: partition.period,
    groups: partition.groups,
    groupsOf: mapCells(column, partition.groupOf),
    weekdayOf: weekdaysOf && ((document) => weekdaysOf(document)[0]),
    numbers,
  };
}

function inRanges({ cells, values }: Column, numbers: Float64Array): Partition {
  const { ranges, rangeOf } = toRanges(numbers, RANGES);
  const byValue = new Float64Array(values.length);
  cells.forEach((value, document) => byValue[value] = numbers[document]);
  return {
    period: null,
    groups: ranges.map(({ low, high }) => ({ value: low === high ? String(low) : `${low} to ${high}` })),
    groupOf: (value) => Number.isNaN(byValue[value]) ? undefined : rangeOf(byValue[value]),
  };
}

/** A group for each pair of values that a document has. If both are dates, the first is the time. */
function cross(first: Grouping, second: Grouping, documents: number): Grouping {
  const [column, width] = [`${first.column}+${second.column}`, second.groups.length];
  const pairsOf = (document: number): number[] => {
    const pairs: number[] = [];
    for (const a of first.groupsOf(document)) for (const b of second.groupsOf(document)) pairs.push(a * width + b);
    return pairs;
  };
  const seen = new Set<number>();
  for (let document = 0; document < documents; document++) for (const pair of pairsOf(document)) seen.add(pair);
  if (seen.size > MAX_PAIRS) {
    const found = `\`by\` is ${describe(column)}, which has ${seen.size} pairs of values`;
    throw new KedgeError(
      "invalid-option",
      `${found}; wanted at most ${MAX_PAIRS}, as with a longer period or \`where\``,
    );
  }
  const pairs = [...seen].sort((a, b) => a - b);
  const places = new Map(pairs.map((pair, place) => [pair, place]));
  const time = first.period ? first : second;
  return {
    column,
    period: time.period,
    groups: pairs.map((pair) => {
      const [a, b] = [first.groups[Math.floor(pair / width)], second.groups[pair % width]];
      const [{ start, end }, other] = time === first ? [a, b] : [b, a];
      return {
        value: `${a.value} / ${b.value}`,
        parts: [a.value, b.value],
        ...start && { within: other.value, start, end },
      };
    }),
    groupsOf: (document) => pairsOf(document).map((pair) => places.get(pair)!),
    weekdayOf: time.weekdayOf,
    crossed: [first, second],
  };
}
