// Which rows meet conditions such as `rating<=2`. A condition is only ever compared with cells.
import { describe, KedgeError, listSome, plural, type Warning } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import type { Documents } from "../text/documents.ts";
import { firstDay, isoDate, periodOf } from "./calendar.ts";
import { keyOf } from "./categories.ts";
import { type Column, columnNames, findColumnWith, isPlaceholder, mapCells, unknownColumn } from "./column.ts";
import { ORDERS, readDate, type WrittenDate } from "./dates.ts";
import { findNumbers, readTypedNumber } from "./numbers.ts";
import { findDates } from "./timeline.ts";

const MAX = { conditions: 50, values: 1000, signs: 4 };
const SIGN = /[=!<>]=|<>|=[<>]|[=<>≠≤≥]/g;
const SPELLINGS: Record<string, string> = {
  "==": "=",
  "<>": "!=",
  "≠": "!=",
  "≤": "<=",
  "≥": ">=",
  "=<": "<=",
  "=>": ">=",
};
const VERSION = /^v?\d+(?:\.\d+)*$/i;

/** A number is a point, and a date is all the days of its period. */
type Span = readonly [first: number, last: number];

const HOLDS: Record<string, (cell: Span, asked: Span) => boolean> = {
  "=": (cell, asked) => cell[0] >= asked[0] && cell[1] <= asked[1],
  "<": (cell, asked) => cell[1] < asked[0],
  "<=": (cell, asked) => cell[1] <= asked[1],
  ">": (cell, asked) => cell[0] > asked[1],
  ">=": (cell, asked) => cell[0] >= asked[0],
};

/** A column's values in an order. */
interface Scale {
  /** By position in the column's `values`. */
  spans: (Span | undefined)[];
  /** Undefined for a text that is not on it. */
  read(text: string): Span | undefined;
  wanted: string;
  spell(place: number): string;
}

/** The positions of the rows that meet them all. Throws where there are none. */
export function rowsWhere(documents: Documents, conditions: readonly string[], warnings: Warning[]): number[] {
  checkLimit(conditions.length, MAX.conditions, "conditions in `where`");
  const names = columnNames(documents);
  const all = [...documents.ids.keys()];
  return conditions.reduce((rows, condition) => {
    const { column, scale, isMet } = readCondition(documents, names, condition, warnings);
    const kept = rows.filter(isMet);
    if (kept.length > 0) return kept;
    const among = rows.length < all.length
      ? ` of the ${plural(rows.length, "row")} that the conditions before it leave`
      : " row";
    const found = `there, ${describe(column.name)} ${describeCells(column, scale, rows)}`;
    throw refuse(condition, `which no${rows.length < all.length ? "ne" : ""}${among} meets; ${found}`);
  }, all);
}

function refuse(condition: string, problem: string): KedgeError {
  return new KedgeError("invalid-option", `\`where\` has ${describe(condition)}, ${problem}`);
}

function readCondition(
  documents: Documents,
  names: string[],
  condition: string,
  warnings: Warning[],
): { column: Column; scale?: Scale; isMet(row: number): boolean } {
  // A column's name may have a sign of its own.
  const signs = [...condition.matchAll(SIGN)].slice(0, MAX.signs);
  for (const { 0: typed, index } of signs) {
    const choice = findColumnWith([ORDERS], documents, names, condition.slice(0, index).trim(), "where");
    if (!choice) continue;
    const [{ column, settings }, sign] = [choice, SPELLINGS[typed] ?? typed];
    const text = condition.slice(index + typed.length).trim();
    const scale = scaleOf(column, settings, text, warnings);
    if (sign === "=" || sign === "!=") {
      const isListed = equalsAny(column, scale, text, condition, warnings);
      return { column, scale, isMet: (row) => isListed(row) === (sign === "=") };
    }
    const asked = scale?.read(unquoted(text));
    if (!asked) {
      const found = `${describe(column.name)} ${describeCells(column, scale, documents.ids.keys())}`;
      throw refuse(condition, `but ${found}; wanted ${scale?.wanted ?? "= or !=, or a column of numbers or dates"}`);
    }
    const meeting = mapCells(
      column,
      (value) => scale!.spans[value] && HOLDS[sign](scale!.spans[value], asked) ? 0 : undefined,
    );
    return { column, scale, isMet: (row) => meeting(row).length > 0 };
  }
  throw unknownColumn(names, condition.slice(0, signs[0]?.index).trim(), "where");
}

const unquoted = (text: string): string => text.trim().replace(/^(["'])(.*)\1$/s, "$2");

/** Commas part several values, unless the whole is one that the column has. An empty one stands for an empty cell. */
function equalsAny(
  column: Column,
  scale: Scale | undefined,
  text: string,
  condition: string,
  warnings: Warning[],
): (row: number) => boolean {
  const byKey = new Map<string, number[]>();
  column.values.forEach((value, at) => {
    const key = keyOf(scale && !scale.spans[at] && isPlaceholder(value) ? "" : value);
    for (const one of new Set([key, keyOf(value)])) if (!byKey.get(one)?.push(at)) byKey.set(one, [at]);
  });
  const matchesOf = (item: string): number[] => {
    const asked = scale?.read(item);
    if (!asked) return byKey.get(keyOf(item)) ?? [];
    return [...column.values.keys()].filter((value) => scale!.spans[value] && HOLDS["="](scale!.spans[value], asked));
  };
  const isOne = matchesOf(unquoted(text)).length > 0;
  const items = (isOne ? [text] : text.match(/\s*"[^"]*"\s*|[^,]+/g) ?? []).map(unquoted);
  checkLimit(items.length, MAX.values, "values in a condition of `where`");
  const matches = items.map(matchesOf);
  const absent = items.filter((_, at) => matches[at].length === 0);
  if (absent.length > 0) {
    const found = `it ${describeCells(column, scale, column.cells.keys())}`;
    const message = `\`where\` has ${describe(condition)}, but no row has ${listSome(absent)} in that column; ${found}`;
    warnings.push({ code: "unmatched-values", message });
  }
  const listed = new Set(matches.flat());
  const meeting = mapCells(column, (value) => listed.has(value) ? 0 : undefined);
  return (row) => meeting(row).length > 0 || (column.cells[row] === 0 && listed.has(0));
}

/** Dates, numbers or versions; or nothing, for other values. `text` is what the condition compares them with. */
function scaleOf(column: Column, settings: string[], text: string, warnings: Warning[]): Scale | undefined {
  const dates = findDates(column, { order: ORDERS.find((order) => settings.includes(order)) }, warnings);
  // Amounts can look like years.
  if (dates && (readDate(text) || dates.real.some(({ precision }) => precision !== "year"))) {
    const spanOf = ({ precision }: WrittenDate, day: number): Span => {
      const number = periodOf(day, precision);
      return [firstDay(number, precision), firstDay(number + 1, precision) - 1];
    };
    const spans = new Map(dates.real.map((date) => [date, spanOf(date, dates.dayIn(date))]));
    return {
      spans: column.values.map((_, value) => spans.get(dates.dateOf(value)!)),
      read(text) {
        // Kedge knows only days, and must not seem to compare hours.
        const date = /\d[:h]\d\d|\d ?[ap]\.?m\b|\d{4} \d\d?\.\d\d/i.test(text)
          ? undefined
          : readDate(text, { years: true });
        const { "year-first": _, ...usual } = date?.days ?? {};
        const days = new Set(Object.values(usual));
        const day = date?.day ?? date?.days?.[dates.order!] ?? (days.size === 1 ? [...days][0] : undefined);
        return day === undefined ? undefined : spanOf(date!, day);
      },
      wanted: "a date such as 2025, 2025-03 or 2025-03-31, with no time of day",
      spell: isoDate,
    };
  }
  const point = (number?: number): Span | undefined =>
    number === undefined || isNaN(number) ? undefined : [number, number];
  const numbers = findNumbers(column, false, warnings);
  if (numbers) {
    const spans: Scale["spans"] = [];
    numbers.forEach((number, row) => spans[column.cells[row]] ??= point(number));
    return { spans, read: (text) => point(readTypedNumber(text)), wanted: "a number", spell: String };
  }
  // 1.10 comes after 1.9. Ids and other codes have this order too.
  const codes = column.values.filter((value) => value && !isPlaceholder(value));
  if (codes.length === 0 || !codes.every((value) => VERSION.test(value))) return undefined;
  const bare = (code: string): string => keyOf(code).replace(/^v/, "");
  const { compare } = new Intl.Collator("en", { numeric: true });
  const ordered = [...new Set([...codes, unquoted(text)].map(bare))].sort(compare);
  const places = new Map(ordered.map((code, place) => [code, place]));
  const read = (code: string): Span | undefined => VERSION.test(code) ? point(places.get(bare(code))) : undefined;
  return { spans: column.values.map(read), read, wanted: "a number such as 2.1", spell: (place) => ordered[place] };
}

/** What some rows have in a column, to follow its name. */
function describeCells(column: Column, scale: Scale | undefined, rows: Iterable<number>): string {
  const counts = new Map<string, number>();
  let [first, last] = [Infinity, -Infinity];
  for (const row of rows) {
    for (const value of column.lists[-1 - column.cells[row]] ?? [column.cells[row]]) {
      const [span, text] = [scale?.spans[value], column.values[value]];
      if (span) [first, last] = [Math.min(first, span[0]), Math.max(last, span[1])];
      else if (text) counts.set(text, (counts.get(text) ?? 0) + 1);
    }
  }
  if (first <= last) return `runs from ${scale!.spell(first)} to ${scale!.spell(last)}`;
  const commonest = [...counts].sort((a, b) => b[1] - a[1]).map(([text]) => text);
  return counts.size > 0 ? `has ${listSome(commonest, 20)}` : "is empty";
}
