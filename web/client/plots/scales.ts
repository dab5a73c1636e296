// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every user would download these.
import { nice, ticks as d3Ticks } from "npm:d3-array@3.2.5";
import { utcTicks } from "npm:d3-time@3.1.1";
import { DAY_MS, type Period } from "../../../corpus/metadata/calendar.ts";
import type { Group } from "../../../topics/result.ts";

/** A place on an axis, from 0 to 1, and what it is called. */
export type Tick = [place: number, label: string];

/** About `count` round numbers. */
export const roundTicks: (from: number, to: number, count: number) => number[] = d3Ticks;

/** An axis of shares from 0 to a round `top` that is at least `largest`. */
export function shareAxis(largest: number): { top: number; ticks: Tick[] } {
  const [, top] = nice(0, Math.max(largest, 0.001), 3);
  return {
    top,
    ticks: roundTicks(0, top, 3).map((share) => [share / top, `${Number((100 * share).toPrecision(3))}%`]),
  };
}

export interface TimeAxis {
  /** For each period, where its middle is. */
  places: number[];
  /** For each period, whether the one just before it has no documents. */
  gaps: boolean[];
  /** At most about `count`, on round dates. */
  ticks(count: number): Tick[];
}

/** It spans `all`, of which the `values` may be one series. */
export function timeAxis(values: Group[], period: Period, all: Group[] = values): TimeAxis {
  const day = (date?: string): number => Date.parse(date!) / DAY_MS;
  const [first, last] = [
    Math.min(...all.map(({ start }) => day(start))),
    Math.max(...all.map(({ end }) => day(end))) + 1,
  ];
  const place = (day: number): number => (day - first) / (last - first);
  const places = values.map(({ start, end }) => place((day(start) + day(end) + 1) / 2));

  function ticks(count: number): Tick[] {
    if (values.length <= count && last - first < count * (day(values[0].end) + 2 - first)) {
      return values.map(({ value }, at) => [places[at], value]);
    }
    const dates: Date[] = utcTicks(
      new Date(first * DAY_MS),
      new Date((last - 1) * DAY_MS),
      Math.min(0.7 * count, last - first - 1),
    );
    const areMonths = dates.every((date) => date.getUTCDate() === 1);
    const areYears = areMonths && dates.length > 1 && dates.every((date) => date.getUTCMonth() === 0);
    const parts = areYears
      ? { year: "numeric" } as const
      : { month: "short", [areMonths ? "year" : "day"]: "numeric" } as const;
    // A period's name belongs under its point, which is in its middle.
    const middle = period === "year" ? 182.5 : period === "month" ? 15 : period === "day" ? 0.5 : 0;
    return dates.map((
      date,
    ) => [place(date.getTime() / DAY_MS + middle), date.toLocaleDateString("en", { ...parts, timeZone: "UTC" })]);
  }
  return { places, gaps: values.map(({ start }, at) => at > 0 && day(start) > day(values[at - 1].end) + 1), ticks };
}
