import { DAY_MS, dayOf, isoDate, type Period, periodOf } from "../../../corpus/metadata/calendar.ts";
import type { Group } from "../../../topics/result.ts";

/** A place on an axis, from 0 to 1, and what it is called. */
export type Tick = [place: number, label: string];

/** The least of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * [1, 2, 5, 10].find((factor) => power * factor >= least * (1 - 1e-9))!;
}

/** An axis of shares from 0 to a round `top` that is at least `largest`. */
export function shareAxis(largest: number): { top: number; ticks: Tick[] } {
  const step = roundStep(Math.max(largest, 0.001) / 5);
  const steps = Math.max(Math.ceil(largest / step - 1e-9), 1);
  const label = (at: number): string => `${Number((100 * at * step).toPrecision(3))}%`;
  return { top: steps * step, ticks: Array.from({ length: steps + 1 }, (_, at) => [at / steps, label(at)]) };
}

export interface TimeAxis {
  /** For each period, where its middle is. */
  places: number[];
  /** For each period, whether the one just before it has no documents. */
  gaps: boolean[];
  /** At most about `count`, on round dates. */
  ticks(count: number): Tick[];
}

export function timeAxis(values: Group[], period: Period): TimeAxis {
  const day = (date?: string): number => Date.parse(date!) / DAY_MS;
  const [first, last] = [day(values[0].start), day(values.at(-1)!.end) + 1];
  const place = (day: number): number => (day - first) / (last - first);
  const places = values.map(({ start, end }) => place((day(start) + day(end) + 1) / 2));

  function ticks(count: number): Tick[] {
    if (values.length <= count && last - first < count * (day(values[0].end) + 2 - first)) {
      return values.map(({ value }, at) => [places[at], value]);
    }
    const every = (length: number, from: number, to: number): number[] =>
      Array.from(
        { length: Math.floor(to / length) - Math.ceil(from / length) + 1 },
        (_, at) => (Math.ceil(from / length) + at) * length,
      );
    const named = (day: number, parts: Intl.DateTimeFormatOptions): string =>
      new Date(day * DAY_MS).toLocaleDateString("en", { ...parts, timeZone: "UTC" });
    const daysEach = (last - first) / count;
    if (daysEach <= 14) {
      const length = [1, 2, 7, 14].find((length) => length >= daysEach)!;
      // Day 4 was a Monday.
      return every(length, first - 4, last - 5).map((since) => since + 4)
        .map((day) => [place(period === "day" ? day + 0.5 : day), named(day, { day: "numeric", month: "short" })]);
    }
    const length = [1, 2, 3, 6].find((months) => 30 * months >= daysEach) ??
      12 * roundStep(Math.max(daysEach / 365, 1));
    return every(length, periodOf(first - 1, "month") + 1, periodOf(last - 1, "month")).map((months) => {
      const day = dayOf(Math.floor(months / 12), months % 12 + 1, 1)!;
      const label = length >= 12 ? isoDate(day).slice(0, 4) : named(day, { month: "short", year: "numeric" });
      // A year's name belongs under its point, which is in its middle.
      return [place(period === "year" ? day + 182.5 : period === "month" ? day + 15 : day), label];
    });
  }
  return { places, gaps: values.map(({ start }, at) => at > 0 && day(start) > day(values[at - 1].end) + 1), ticks };
}
