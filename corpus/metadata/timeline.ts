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
/** Timestamps that differ only here are of one day. */
const CLOCK = /(?<![\d:+-])\d\d?:\d\d(?::\d\d(?:\.\d+)?)?/;

const YEAR_NAME = /\b(?:years?|yr|jahr|ann[ée]e|año|anno?|jaar)\b/;
const DATE_NAME = /date\b|\b(?:day|month|period|time|timestamp|ts|created|updated|published|posted|datum|fecha)\b| at$/;
/** 1.2.10 is no date, and neither is build 2024. */
const CODE_NAME = /(?:version|\b(?:ver|build|firmware|id|code|zip|postcode|sku|price|amount|count|score))$/;

/** A column that holds dates. */
export interface Dates {
  /** The distinct ones that are believed. */
  real: SeenDate[];
  order?: Order;
  dayIn(date: WrittenDate): number;
  /** For a position in the column's `values`: one of `real`, or nothing. */
  dateOf(value: number): SeenDate | undefined;
}

/** Undefined for a column that does not hold dates. */
export function findDates(column: Column, asked: DateOptions, warnings: Warning[]): Dates | undefined {
  const name = plainName(column.name);
  const isAsked = Boolean(asked.period ?? asked.order);
  if (!isAsked && CODE_NAME.test(name)) return undefined;
  const hints = { years: isAsked || YEAR_NAME.test(name), counts: isAsked || DATE_NAME.test(name) };
  const { dates, byValue, strays } = gatherDates(column, hints);
  const texts = dates.map(({ value }) => column.values[value]);
  const subject = `The column ${describe(column.name)}`;
  const share = countOf(dates) / (countOf(dates) + strays.count);

  if (isAsked && dates.length === 0) {
    const message = `asks for dates, and the column ${describe(column.name)} has ${strays.first ?? "none"}`;
    throw new KedgeError("invalid-option", `\`${column.option}\` ${message}; wanted dates such as 2024-01-31`);
  }
  if (!isAsked && (dates.length === 0 || share < DATED.sure || areSeasons(texts))) {
    // Some amounts look like years by chance, and so do the seasons 2010-11 and 2011-12 among later ones.
    const hasRealDates = !areSeasons(texts) && texts.some((text) => !/^[\d,]+(?:\.\d+)?$/.test(text));
    if (share >= DATED.doubtful && hasRealDates) {
      // A condition on a date plainly asks for the dates.
      if (column.option === "where") return findDates(column, { period: "day" }, warnings);
      const [asDates, asValues] = ["month", "value"].map((way) => describe(`${column.name}:${way}`));
      const message = `${subject} has dates, and ${plural(strays.count, "other value")} such as ${strays.first}; ` +
        `mend those, or set \`by\` to ${asDates} to leave them out, or to ${asValues} for a group for each value`;
      throw new KedgeError("ambiguous-input", message);
    }
    if (strays.first && column.option === "by" && (/date\b|datum|fecha/.test(name) || YEAR_NAME.test(name))) {
      const message = `${subject} has ${strays.first}, which is no date that Kedge reads, so each value is a group`;
      warnings.push({ code: "not-dates", message });
    }
    return undefined;
  }

  const order = settleOrder(column, dates, asked.order);
  const dayIn = (date: WrittenDate): number => date.day ?? date.days![order!]!;
  const epochs = falseEpochs(dates.map(dayIn));
  const [real, stored] = [false, true].map((isEpoch) => dates.filter((date) => epochs.has(dayIn(date)) === isEpoch));
  if (strays.first) warnings.push(leftOut(column, strays.count, "that cannot be read as a date", strays.first));
  if (stored.length > 0) {
    warnings.push(leftOut(column, countOf(stored), "that programs store for no date", column.quote(stored[0].value)));
  }
  for (const [assumed, [date]] of groupBy(dates, ({ assumed }) => assumed)) {
    if (assumed === undefined) continue;
    const message = `${subject} was read with ${assumed}: ${column.quote(date.value)} is ${
      periodName(periodOf(dayIn(date), date.precision), date.precision)
    }`;
    warnings.push({ code: "assumed-dates", message });
  }
  return { real, order, dayIn, dateOf: (value) => stored.includes(byValue[value]!) ? undefined : byValue[value] };
}

function leftOut({ name, option }: Column, count: number, why: string, example: string): Warning {
  const found = `The column ${describe(name)} has ${plural(count, "value")} ${why}`;
  const fate = option === "by" ? "left out of the trend" : "taken as no date";
  return { code: "stray-dates", message: `${found}, ${fate}; the first is ${example}` };
}

/** The same, cut into periods. */
export function findTimeline(column: Column, asked: DateOptions, warnings: Warning[]): Partition | undefined {
  const dates = findDates(column, asked, warnings);
  if (!dates) return undefined;
  const { real, dayIn, dateOf } = dates;
  const period = asked.period ?? choosePeriod(real, dayIn);
  const vague = real.filter(({ precision }) => isLonger(precision, period));
  const placed = new Map(
    real.filter(({ precision }) => !isLonger(precision, period)).map((date) => [date, periodOf(dayIn(date), period)]),
  );
  const numbers = [...new Set(placed.values())].sort((a, b) => a - b);
  if (numbers.length === 0) {
    const found = `the column ${describe(column.name)} has ${column.quote(real[0].value)}`;
    throw new KedgeError("invalid-option", `\`by\` asks for each ${period}, and ${found}; wanted a longer period`);
  }
  if (numbers.length > MAX_GROUPS) throw tooManyGroups(column, `${period}s`, "ask for a longer period");
  if (vague.length > 0) {
    warnings.push(leftOut(column, countOf(vague), `too vague to name a ${period}`, column.quote(vague[0].value)));
  }

  const groups = new Map<number | undefined, number>(numbers.map((number, group) => [number, group]));
  return {
    period,
    groups: numbers.map((number) => ({
      value: periodName(number, period),
      start: isoDate(firstDay(number, period)),
      end: isoDate(firstDay(number + 1, period) - 1),
    })),
    groupOf: (value) => groups.get(placed.get(dateOf(value)!)),
    weekdayOf: (value) => dateOf(value)?.precision === "day" ? (dayIn(dateOf(value)!) % 7 + 7) % 7 : 0,
  };
}

/** A column's distinct dates, each value's, and the values that are neither dates nor placeholders. */
function gatherDates(
  column: Column,
  hints: NumberHints,
): { dates: SeenDate[]; byValue: (SeenDate | undefined)[]; strays: { count: number; first?: string } } {
  const [dates, byText] = [new Map<string, SeenDate>(), new Map<string, SeenDate>()];
  const byValue: (SeenDate | undefined)[] = [undefined];
  const strays: { count: number; first?: string } = { count: 0 };
  for (let value = 1; value < column.values.length && (dates.size > 0 || value < MAX_LEADING_STRAYS); value++) {
    const [text, count] = [column.values[value], column.counts[value]];
    const ofDay = text.replace(CLOCK, "0:00");
    let seen = byText.get(ofDay);
    const date = !seen && readDate(text, hints);
    if (date) {
      const key = `${date.precision} ${date.day ?? JSON.stringify(date.days)} ${date.assumed}`;
      dates.set(key, seen = dates.get(key) ?? { ...date, value, count: 0 });
      if (byText.size < CACHED_VALUES) byText.set(ofDay, seen);
    }
    byValue.push(seen);
    if (seen) seen.count += count;
    else if (!isPlaceholder(text)) {
      strays.count += count;
      strays.first ??= column.quote(value);
    }
  }
  return { dates: [...dates.values()], byValue, strays };
}

function countOf(dates: readonly SeenDate[]): number {
  return dates.reduce((sum, { count }) => sum + count, 0);
}

/** 2010-11 and 2011/12 are school or fiscal years, where every value runs from one year to the next. */
function areSeasons(values: string[]): boolean {
  return values.length > 0 && values.every((value) => {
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
