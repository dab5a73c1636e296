// A column of dates, cut into periods.
import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import { groupBy } from "../../core/portable.ts";
import { plainName } from "../formats/columns.ts";
import { firstDay, isLonger, isoDate, type Period, periodName, periodOf, PERIODS } from "./calendar.ts";
import { type Column, isPlaceholder } from "./column.ts";
import { type SeenDate, settleOrder } from "./date_order.ts";
import { type NumberHints, type Order, readDate, type WrittenDate } from "./dates.ts";
import { MAX_GROUPS, type Partition, tooManyGroups } from "./partition.ts";

/** What the user has said about the dates. Either makes the column one of dates. */
export interface DateOptions {
  period?: Period;
  order?: Order;
}

/** A column is of dates if this share of its values are, and is not if fewer than `doubtful` are. */
const DATED = { sure: 0.8, doubtful: 0.5 };
/** A period is chosen so that a plot can show them all, and so that the usual one has enough documents to mean much. */
const TREND = { mostPeriods: 60, fewestPeriods: 4, documentsEach: 20 };
/** Up to this share of dates may be left out for being too vague, as 2024 is among days. */
const VAGUE = 0.05;
/** What programs store for "no date". It is believed only within ten years of another date. */
const EPOCHS = ["1601-01-01", "1753-01-01", "1899-12-30", "1899-12-31", "1900-01-01", "1904-01-01", "1970-01-01"];
const EPOCH_DISTANCE = 3652;
/** With no date among this many values, a column has none, and one of a million names is refused at once. */
const MAX_LEADING_STRAYS = 10_000;
const CACHED_VALUES = 50_000;

const YEAR_NAME = /\b(?:years?|yr|jahr|ann[ée]e|año|anno?|jaar)\b/;
const DATE_NAME = /date\b|\b(?:day|month|period|time|timestamp|ts|created|updated|published|posted|datum|fecha)\b| at$/;
/** 1.2.10 is no date, and neither is build 2024. */
const CODE_NAME = /(?:version|\b(?:ver|build|firmware|id|code|zip|postcode|sku|price|amount|count|score))$/;

/** Undefined for a column that does not hold dates. */
export function findTimeline(column: Column, asked: DateOptions, warnings: Warning[]): Partition | undefined {
  const name = plainName(column.name);
  const isAsked = Boolean(asked.period ?? asked.order);
  if (!isAsked && CODE_NAME.test(name)) return undefined;
  const read = dateReader({ years: isAsked || YEAR_NAME.test(name), counts: isAsked || DATE_NAME.test(name) });
  const { dates, strays } = gatherDates(column, read);
  const subject = `The column ${describe(column.name)}`;
  const share = countOf(dates) / (countOf(dates) + strays.count);

  if (isAsked && dates.length === 0) {
    const message = `\`by\` asks for dates, and the column ${describe(column.name)} has ${strays.first ?? "none"}`;
    throw new KedgeError("invalid-option", `${message}; wanted dates such as 2024-01-31`);
  }
  if (!isAsked && (dates.length === 0 || share < DATED.sure || areSeasons(dates))) {
    // Some amounts look like years by chance, and so do the seasons 2010-11 and 2011-12 among later ones.
    const hasRealDates = !areSeasons(dates) && dates.some(({ value }) => !/^[\d,]+(?:\.\d+)?$/.test(value));
    if (share >= DATED.doubtful && hasRealDates) {
      const [asDates, asValues] = ["month", "value"].map((way) => describe(`${column.name}:${way}`));
      const message = `${subject} has dates, and ${plural(strays.count, "other value")} such as ${strays.first}; ` +
        `mend those, or set \`by\` to ${asDates} to leave them out, or to ${asValues} for a group for each value`;
      throw new KedgeError("ambiguous-input", message);
    }
    if (strays.first && (/date\b|datum|fecha/.test(name) || YEAR_NAME.test(name))) {
      const message = `${subject} has ${strays.first}, which is no date that Kedge reads, so each value is a group`;
      warnings.push({ code: "not-dates", message });
    }
    return undefined;
  }

  const order = settleOrder(column, dates, asked.order);
  const dayIn = (date: WrittenDate): number => date.day ?? date.days![order!]!;
  const epochs = falseEpochs(dates.map(dayIn));
  const real = dates.filter((date) => !epochs.has(dayIn(date)));
  const period = asked.period ?? choosePeriod(real, dayIn);
  const isPlaced = (date: WrittenDate): boolean => !isLonger(date.precision, period) && !epochs.has(dayIn(date));
  const numbers = [...new Set(dates.filter(isPlaced).map((date) => periodOf(dayIn(date), period)))].sort((a, b) =>
    a - b
  );
  const quoteFirst = ([{ value, document }]: SeenDate[]): string => column.quote(value, document);
  if (numbers.length === 0) {
    const message = `\`by\` asks for each ${period}, and the column ${describe(column.name)} has ${quoteFirst(real)}`;
    throw new KedgeError("invalid-option", `${message}; wanted a longer period`);
  }
  if (numbers.length > MAX_GROUPS) throw tooManyGroups(column, `${period}s`, "ask for a longer period");

  const leaveOut = (count: number, why: string, example: string): void => {
    const message = `${subject} has ${plural(count, "value")} ${why}, left out of the trend; the first is ${example}`;
    warnings.push({ code: "stray-dates", message });
  };
  if (strays.first) leaveOut(strays.count, "that cannot be read as a date", strays.first);
  const unplaced = [
    [real.filter((date) => !isPlaced(date)), `too vague to name a ${period}`],
    [dates.filter((date) => epochs.has(dayIn(date))), "that programs store for no date"],
  ] as const;
  for (const [left, why] of unplaced) if (left.length > 0) leaveOut(countOf(left), why, quoteFirst(left));
  for (const [assumed, [date]] of groupBy(dates, ({ assumed }) => assumed)) {
    if (assumed === undefined) continue;
    const message = `${subject} was read with ${assumed}: ${quoteFirst([date])} is ${
      periodName(periodOf(dayIn(date), date.precision), date.precision)
    }`;
    warnings.push({ code: "assumed-dates", message });
  }

  const groups = new Map(numbers.map((number, group) => [number, group]));
  return {
    period,
    groups: numbers.map((number) => ({
      value: periodName(number, period),
      start: isoDate(firstDay(number, period)),
      end: isoDate(firstDay(number + 1, period) - 1),
    })),
    groupOf(value) {
      const date = read(value);
      return date && isPlaced(date) ? groups.get(periodOf(dayIn(date), period)) : undefined;
    },
  };
}

/** Remembers values, since most columns repeat them, but not so many that timestamps would fill the memory. */
function dateReader(hints: NumberHints): (value: string) => WrittenDate | undefined {
  const known = new Map<string, WrittenDate | undefined>();
  return (value) => {
    if (known.has(value)) return known.get(value);
    const date = readDate(value, hints);
    if (known.size < CACHED_VALUES) known.set(value, date);
    return date;
  };
}

/** A column's distinct dates, and the values that are neither dates nor placeholders. */
function gatherDates(
  column: Column,
  read: (value: string) => WrittenDate | undefined,
): { dates: SeenDate[]; strays: { count: number; first?: string } } {
  const dates = new Map<string, SeenDate>();
  const strays: { count: number; first?: string } = { count: 0 };
  for (let document = 0; document < column.length; document++) {
    if (dates.size === 0 && strays.count >= MAX_LEADING_STRAYS) break;
    for (const value of column.values(document)) {
      const date = read(value);
      if (date) {
        const key = JSON.stringify(date);
        if (!dates.has(key)) dates.set(key, { ...date, value, document, count: 0 });
        dates.get(key)!.count++;
      } else if (!isPlaceholder(value)) {
        strays.count++;
        strays.first ??= column.quote(value, document);
      }
    }
  }
  return { dates: [...dates.values()], strays };
}

function countOf(dates: readonly SeenDate[]): number {
  return dates.reduce((sum, { count }) => sum + count, 0);
}

/** 2010-11 and 2011/12 are school or fiscal years, where every value runs from one year to the next. */
function areSeasons(dates: SeenDate[]): boolean {
  return dates.length > 0 && dates.every(({ value }) => {
    const [, from, to] = /^\d\d(\d\d)[-–/](\d\d)$/.exec(value) ?? [];
    return Number(to) === Number(from) + 1;
  });
}

function falseEpochs(days: number[]): Set<number> {
  const suspects = new Set(days.filter((day) => EPOCHS.includes(isoDate(day))));
  // A column of years has the first of January in every value.
  const others = days.filter((day) => !suspects.has(day));
  if (others.every((day) => isoDate(day).endsWith("-01-01"))) return new Set();
  return new Set([...suspects].filter((day) => others.every((other) => other - day > EPOCH_DISTANCE)));
}

/** The shortest period that gives neither too many groups nor too thin ones. */
function choosePeriod(dates: SeenDate[], dayIn: (date: WrittenDate) => number): Period {
  const documents = countOf(dates);
  const choices = PERIODS
    .filter((period) => countOf(dates.filter(({ precision }) => isLonger(precision, period))) <= VAGUE * documents)
    .map((period) => {
      const numbers = new Set(Float64Array.from(dates, (date) => periodOf(dayIn(date), period)).sort());
      return {
        period,
        filled: numbers.size,
        hasGaps: [...numbers].slice(1).some((number) => !numbers.has(number - 1)),
      };
    });
  return choices.find(({ period, filled, hasGaps }, at) => {
    if (period === "decade") return true;
    if (filled > TREND.mostPeriods) return false;
    if (period === "year") return true;
    const longer = choices[at + 1].filled;
    // Where a longer period keeps the dates apart too, they stand for it: first days of months are months.
    if (longer === filled && hasGaps) return false;
    return documents >= TREND.documentsEach * filled || longer < TREND.fewestPeriods;
  })!.period;
}
