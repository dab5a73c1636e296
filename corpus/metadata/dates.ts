// One value as a date. `Date.parse` will not do: it takes 1/2/24 as January, and "room 12" as December 2001.
import { DAY_MS, dayOf, type Period, thursdayOf } from "./calendar.ts";
import { monthOf } from "./month_names.ts";

export const ORDERS = ["day-first", "month-first", "year-first"] as const;
export type Order = typeof ORDERS[number];

/** What a value can mean. It has a `day` or it has `days`. */
export interface WrittenDate {
  /** The shortest period that it names. */
  precision: Period;
  /** A day in that period. */
  day?: number;
  /** For numbers that do not show their own order: the day that each possible order gives. */
  days?: Partial<Record<Order, number>>;
  /** How it was taken, where a reader might have meant something else. */
  assumed?: string;
}

/** What the column's name says that its bare numbers may be. */
export interface NumberHints {
  /** Any four digits are a year. */
  years?: boolean;
  /** 202401 is a month, 45293 is a spreadsheet's day, and 1704153600 is Unix time. */
  counts?: boolean;
}

const MAX_LENGTH = 80;
/** Outside these, four digits are more likely an amount or a code, and 9999 stands for "never". */
const YEARS = { first: 1000, likely: 1500, last: 2199 };
/** Two-digit years from here are in the 1900s. Programs put that line anywhere from 30 to 69. */
const CENTURY = { line: 50, doubtFrom: 30, doubtTo: 68 };
/** Spreadsheets count days from 1899-12-30. */
const SPREADSHEET_EPOCH = -25_569;

const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b\.?)?|\d\d? ?[ap]\.?m\b\.?|\d\dh\d\d`;
const ZONE = String
  .raw`(?: ?(?:z|uhr|[a-z]{1,4}t|utc)\b)?(?: ?[+-]\d\d?(?::?\d\d)?\b)?(?: [a-z]{2,4}t$| utc$)?(?: ?[(\[].*[)\]])?`;
const TIME = new RegExp(
  String.raw`(?:(?<=\d)[t_]|,? (?:at |um |à |- |kl\.? |klo )?)(?:${CLOCK})${ZONE}|(?<=\d)t\d{2,6}(?:\.\d+)?${ZONE}$`,
);
/** 11.35 is a time only after a whole date. */
const DOTTED_CLOCK =
  /(?<=(?:\d[-/.] ?\d\d?[-/.] ?\d{1,4}|\p{L}[^\p{L}]*\d{4})(?:t|,? (?:kl\.? |klo |at |um )?))(\d\d?)\.(\d\d)(?:\.\d\d)?(?!\d)/u;
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? |^[\p{L}-]+\.?, (?=\d\d?\.? )/u;
const FILLERS = /(?<=\d)(?:st|nd|rd|th|er|º)(?![\p{L}])|\b(?:of|de|del|the)\b| г\.?$/gu;

/** Undefined for what is no date. A time of day and its zone are dropped, so the day is the one that is written. */
export function readDate(value: string, hints: NumberHints = {}): WrittenDate | undefined {
  if (value.length > MAX_LENGTH || !/\p{Nd}/u.test(value)) return undefined;
  const plain = value.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/[‐-―]/g, "-").trim()
    // A spreadsheet's marks for "keep this as text".
    .replace(/^'|^="(.*)"$/, "$1");
  if (/^\d+(?:[.,]\d+)?$/.test(plain)) return fromNumber(plain, hints);
  const text = plain.replace(DOTTED_CLOCK, "$1:$2:00").replace(TIME, "").replace(
    /(?<=^\d{4}-\d\d-\d\d)(?:z|[+-]\d\d:\d\d)$/,
    "",
  );
  if (/^\d{8}$/.test(text)) return fromNumber(text, hints);
  return fromDigits(text) ?? fromQuarterOrWeek(text) ?? fromMonthName(text);
}

function exactly(precision: Period, year: string, month: number, dayOfMonth = 1): WrittenDate | undefined {
  const full = fullYear(year);
  const day = full >= YEARS.first && full <= YEARS.last ? dayOf(full, month, dayOfMonth) : undefined;
  return day === undefined ? undefined : { precision, day, assumed: doubtfulCentury(year) };
}

function fullYear(year: string): number {
  return Number(year) + (year.length !== 2 ? 0 : Number(year) < CENTURY.line ? 2000 : 1900);
}

function doubtfulCentury(year: string): string | undefined {
  const isDoubtful = year.length === 2 && Number(year) >= CENTURY.doubtFrom && Number(year) <= CENTURY.doubtTo;
  return isDoubtful ? `two-digit years as ${1900 + CENTURY.line} to ${1999 + CENTURY.line}` : undefined;
}

function fromNumber(text: string, { years, counts }: NumberHints): WrittenDate | undefined {
  const digits = (years ? text.replace(/^([12])[.,](\d{3})$/, "$1$2") : text).replace(/[.,]0+$/, "");
  const number = Number(digits.replace(",", "."));
  const isLikely = Number(digits.slice(0, 4)) >= YEARS.likely;
  if (/^\d{4}$/.test(digits)) return years || isLikely ? exactly("year", digits, 1) : undefined;
  if (/^\d{8}$|^\d{14}$/.test(digits) && isLikely) {
    const date = exactly("day", digits.slice(0, 4), Number(digits.slice(4, 6)), Number(digits.slice(6, 8)));
    if (date) return date;
  }
  if (!counts) return undefined;
  if (/^\d{8}$/.test(digits)) return inSomeOrder(digits.slice(0, 2), digits.slice(2, 4), digits.slice(4));
  if (/^\d{6}$/.test(digits)) return isLikely ? exactly("month", digits.slice(0, 4), number % 100) : undefined;
  // From 1954 to 2064.
  if (number >= 20_000 && number < 60_000) {
    return {
      precision: "day",
      day: Math.floor(number) + SPREADSHEET_EPOCH,
      assumed: "numbers as a spreadsheet's days",
    };
  }
  // From 1979 to 2096, in seconds down to nanoseconds.
  const seconds = [1, 1e3, 1e6, 1e9].map((unit) => number / unit).find((seconds) => seconds >= 3e8 && seconds < 4e9);
  if (seconds === undefined) return undefined;
  return { precision: "day", day: Math.floor(1000 * seconds / DAY_MS), assumed: "numbers as Unix time, in UTC" };
}

function fromDigits(text: string): WrittenDate | undefined {
  const marked = text.replace(/ ?[年년月월] ?(?=\d)/g, "-").replace(/ ?[月월日일]$/, "");
  const [, first, mark, second, third] = /^(\d{1,4})([-/. ]) ?(\d{1,4})(?:\2 ?(\d{1,4}))?\.?$/.exec(marked) ?? [];
  if (!first) return /^\d{4}[年년]$/.test(text) ? exactly("year", text.slice(0, 4), 1) : undefined;
  if (third !== undefined) {
    return first.length === 4
      ? exactly("day", first, Number(second), Number(third))
      : inSomeOrder(first, second, third);
  }
  if (mark === " ") return undefined;
  if (first.length === 4) return exactly("month", first, Number(second));
  return second.length === 4 ? exactly("month", second, Number(first)) : undefined;
}

function inSomeOrder(first: string, second: string, third: string): WrittenDate | undefined {
  const readings = [
    exactly("day", third, Number(second), Number(first)),
    exactly("day", third, Number(first), Number(second)),
    // Those who put a short year first write every part with two digits.
    (first + second + third).length === 6 && third.length === 2 && exactly("day", first, Number(second), Number(third)),
  ];
  const possible = ORDERS.flatMap((order, at) => readings[at] ? [{ order, ...readings[at] }] : []);
  if (possible.length === 0) return undefined;
  const days = Object.fromEntries(possible.map(({ order, day }) => [order, day]));
  return { precision: "day", days, assumed: possible[0].assumed };
}

function fromQuarterOrWeek(text: string): WrittenDate | undefined {
  const { year, quarter } = (/^(?<year>\d{4})[-/ ]?q(?<quarter>[1-4])$/.exec(text) ??
    /^q(?<quarter>[1-4])[-/ ,']+(?<year>\d{4}|\d\d)$/.exec(text) ??
    /^(?<quarter>[1-4])q[- ]?(?<year>\d{4}|\d\d)$/.exec(text))?.groups ?? {};
  if (year) return exactly("quarter", year, 3 * Number(quarter) - 2);
  const [, weekYear, week] = /^([12]\d{3})[- ]?w(\d\d?)$/.exec(text) ?? [];
  const day = week ? thursdayOf(Number(weekYear), Number(week)) : undefined;
  return day === undefined ? undefined : { precision: "week", day };
}

function fromMonthName(text: string): WrittenDate | undefined {
  const bare = text.replace(WEEKDAY, "").replace(FILLERS, " ");
  if (/[^\p{L}\d\s,./'’-]/u.test(bare)) return undefined;
  const parts = bare.match(/\p{L}+|\d+/gu) ?? [];
  // Each part as M for a word, Y for four digits, and n for one or two.
  const shape = parts.map((part) => /\D/.test(part) ? "M" : "?nn?Y"[part.length] ?? "?").join("");
  if (!/^(?:nM[Yn]|Mn[Yn]|YMn|M[Yn]|YM)$/.test(shape)) return undefined;
  const month = monthOf(parts[shape.indexOf("M")]);
  const [first, second] = parts.filter((part) => /\d/.test(part));
  if (!month) return undefined;
  if (shape === "YMn") return exactly("day", first, month, Number(second));
  if (second) return exactly("day", second, month, Number(first));
  if (shape !== "Mn") return exactly("month", first, month);
  // "Jan-24" is how a spreadsheet shows a month, while "Jan 24" is as likely a day with no year.
  const date = /[-'’]\d\d$/.test(bare) ? exactly("month", first, month) : undefined;
  return date && { ...date, assumed: "a month's name and two digits as a month and a year" };
}
