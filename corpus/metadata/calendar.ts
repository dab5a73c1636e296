// Days and the periods that hold them. A day is counted from 1970-01-01, and has no time zone.

/** From the shortest to the longest. */
export const PERIODS = ["day", "week", "month", "quarter", "year", "decade"] as const;

/** A stretch of the calendar. Weeks are ISO 8601's, from Monday. */
export type Period = typeof PERIODS[number];

export const DAY_MS = 86_400_000;
const MONTHS_IN = { month: 1, quarter: 3, year: 12, decade: 120 };

/** Undefined where the calendar has no such day. Months count from 1, and years have four digits. */
export function dayOf(year: number, month: number, dayOfMonth: number): number | undefined {
  const date = new Date(Date.UTC(year, month - 1, dayOfMonth));
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === dayOfMonth ? date.getTime() / DAY_MS : undefined;
}

export function isoDate(day: number): string {
  return new Date(day * DAY_MS).toISOString().slice(0, 10);
}

export function isLonger(period: Period, other: Period): boolean {
  return PERIODS.indexOf(period) > PERIODS.indexOf(other);
}

/** The number of the period that holds a day. Periods that follow each other have numbers that do. */
export function periodOf(day: number, period: Period): number {
  if (period === "day") return day;
  // Day 0 was a Thursday.
  if (period === "week") return Math.floor((day + 3) / 7);
  const date = new Date(day * DAY_MS);
  return Math.floor((12 * date.getUTCFullYear() + date.getUTCMonth()) / MONTHS_IN[period]);
}

export function firstDay(number: number, period: Period): number {
  if (period === "day") return number;
  if (period === "week") return 7 * number - 3;
  const months = number * MONTHS_IN[period];
  return dayOf(Math.floor(months / 12), months % 12 + 1, 1)!;
}

/** The Thursday of a week, which decides the month and the year that it belongs to. */
export function thursdayOf(year: number, week: number): number | undefined {
  const day = 7 * (periodOf(dayOf(year, 1, 4)!, "week") + week - 1);
  return periodOf(day, "year") === year ? day : undefined;
}

/** 2024-01-02, 2024-W01, 2024-01, 2024-Q1, 2024 or 2020s. */
export function periodName(number: number, period: Period): string {
  if (period === "week") {
    const year = periodOf(7 * number, "year");
    return `${year}-W${String(number - thursdayOf(year, 1)! / 7 + 1).padStart(2, "0")}`;
  }
  const date = isoDate(firstDay(number, period));
  const year = date.slice(0, 4);
  return {
    day: date,
    month: date.slice(0, 7),
    quarter: `${year}-Q${number % 4 + 1}`,
    year,
    decade: `${year}s`,
  }[period];
}
