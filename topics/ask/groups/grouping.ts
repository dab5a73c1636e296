import { describe, KedgeError, plural, type Warning } from "../../../core/errors.ts";
import { PERIODS } from "../../../corpus/metadata/calendar.ts";
import { findCategories } from "../../../corpus/metadata/categories.ts";
import { type Column, columnNames, findColumn, isPlaceholder, unknownColumn } from "../../../corpus/metadata/column.ts";
import { ORDERS } from "../../../corpus/metadata/dates.ts";
import { MAX_GROUPS, type Partition } from "../../../corpus/metadata/partition.ts";
import { findTimeline } from "../../../corpus/metadata/timeline.ts";
import type { Documents } from "../../../corpus/text/documents.ts";
import { countDistinct, findNumbers, toRanges } from "./numbers.ts";

/** Which documents belong together. */
export interface Grouping extends Pick<Partition, "period" | "groups"> {
  column: string;
  /** Positions in `groups`: none for a document without a value, and several for one with a list of them. */
  groupsOf(document: number): number[];
  /** For a column of numbers: each document's, or NaN. */
  numbers?: Float64Array;
}

/** How many ranges a column of numbers is cut into. */
const RANGES = 10;
/** Each column is held fixed for every other, so the work grows with their square. */
const MAX_COLUMNS = 12;

/** What may follow a column's name, after a colon. Of each kind, one. */
const SETTINGS: readonly (readonly string[])[] = [[...PERIODS, "value", "range"], ORDERS];

/** A column, and what was said after its name. */
interface Choice {
  column: Column;
  settings: string[];
}

/** One of `by` that is no column's name may be several, with commas between them. */
export function findGroupings(documents: Documents, by: readonly string[], warnings: Warning[]): Grouping[] {
  checkColumnCount(by.length);
  const columns = by.flatMap((text) =>
    !text.includes(",") || resolve(documents, text) ? text : text.split(",").map((part) => part.trim())
  );
  checkColumnCount(columns.length);
  return [...new Set(columns)].map((text) => findGrouping(documents, text, warnings));
}

function checkColumnCount(count: number): void {
  if (count <= MAX_COLUMNS) return;
  throw new KedgeError("invalid-option", `\`by\` has ${count} columns, wanted at most ${MAX_COLUMNS}`);
}

/** `by` is a column's name, perhaps with settings: `date`, `date:month` or `date:day-first:week`. */
export function findGrouping(documents: Documents, by: string, warnings: Warning[]): Grouping {
  const choice = resolve(documents, by);
  if (!choice) throw unknownColumn(columnNames(documents), by);
  const { column, settings } = choice;
  const [isByValue, isByRange] = ["value", "range"].map((setting) => settings.includes(setting));
  const period = PERIODS.find((period) => settings.includes(period));
  const order = ORDERS.find((order) => settings.includes(order));
  const timeline = isByValue || isByRange ? undefined : findTimeline(column, { period, order }, warnings);
  const numbers = timeline || isByValue ? undefined : findNumbers(column, isByRange, warnings);
  if (isByRange && !numbers) {
    const message = `\`by\` asks for ranges, and the column ${describe(column.name)} does not hold numbers`;
    throw new KedgeError("invalid-option", message);
  }
  if (numbers && (isByRange || countDistinct(numbers) > MAX_GROUPS)) {
    warnOfGaps(column, isPlaceholder, warnings);
    return inRanges(column.name, numbers);
  }
  const partition = timeline ?? findCategories(column, warnings);
  if (partition.groups.length === 0) {
    throw new KedgeError("invalid-option", `\`by\` is ${describe(column.name)}, which is empty in every document`);
  }
  warnOfGaps(column, (value) => isPlaceholder(value) && partition.groupOf(value) === undefined, warnings);
  return {
    column: column.name,
    period: partition.period,
    groups: partition.groups,
    groupsOf: (document) => [...new Set(column.values(document).flatMap((value) => partition.groupOf(value) ?? []))],
    numbers,
  };
}

function inRanges(column: string, numbers: Float64Array): Grouping {
  const { ranges, rangeOf } = toRanges(numbers, RANGES);
  return {
    column,
    period: null,
    groups: ranges.map(({ low, high }) => ({ value: low === high ? String(low) : `${low} to ${high}` })),
    groupsOf: (document) => Number.isNaN(numbers[document]) ? [] : [rangeOf(numbers[document])],
    numbers,
  };
}

function warnOfGaps(column: Column, isGap: (value: string) => boolean, warnings: Warning[]): void {
  let empty = 0;
  for (let document = 0; document < column.length; document++) empty += Number(column.values(document).every(isGap));
  if (empty === 0) return;
  const message = `The groups leave out ${plural(empty, "document")} with no value in ${describe(column.name)}`;
  warnings.push({ code: "missing-values", message });
}

/** A name may have colons of its own, so the longest that is a column's wins. */
function resolve(documents: Documents, by: string): Choice | undefined {
  const names = columnNames(documents);
  const parts = by.split(":");
  for (let end = parts.length; end >= Math.max(parts.length - SETTINGS.length, 1); end--) {
    const column = findColumn(documents, names, parts.slice(0, end).join(":"));
    if (!column) continue;
    const settings = parts.slice(end).map((setting) => setting.trim().toLowerCase());
    if (settings.some((setting) => setting.includes(","))) return undefined;
    const kinds = new Set(settings.map((setting) => SETTINGS.findIndex((kind) => kind.includes(setting))));
    if (!kinds.has(-1) && kinds.size === settings.length) return { column, settings };
    const wanted = SETTINGS.map((kind) => `one of ${kind.join(", ")}`).join("; or ");
    throw new KedgeError("invalid-option", `\`by\` is ${describe(by)}; after the column and a colon, wanted ${wanted}`);
  }
}
