import { describe, KedgeError } from "../../core/errors.ts";
import { isoDate } from "./calendar.ts";
import type { Column } from "./column.ts";
import { type Order, ORDERS, type WrittenDate } from "./dates.ts";

/** A date of a column, with the first value that gave it. */
export interface SeenDate extends WrittenDate {
  value: number;
  count: number;
}

/** The one order in which a column's dates such as 1/2/24 can all be read. Throws where there are more, or none. */
export function settleOrder(column: Column, dates: SeenDate[], asked?: Order): Order | undefined {
  const open = dates.filter(({ days }) => days);
  if (open.length === 0) return undefined;
  const quote = ({ value }: SeenDate): string => column.quote(value);
  const misfit = (order: Order): SeenDate | undefined => open.find(({ days }) => days![order] === undefined);
  const refuse = (problem: string): KedgeError =>
    new KedgeError("ambiguous-input", `The column ${describe(column.name)} has ${problem}`);
  const inIso = "write the dates as year-month-day, such as 2024-01-31";

  if (asked) {
    const wrong = misfit(asked);
    if (wrong) {
      throw refuse(`${quote(wrong)}, which is no date when read ${asked}; correct \`${column.option}\`, or ${inIso}`);
    }
    return asked;
  }
  const possible = ORDERS.filter((order) => !misfit(order));
  if (possible.length === 0) {
    const [dayFirst, monthFirst] = [misfit("month-first")!, misfit("day-first")!];
    const other = dayFirst === monthFirst ? misfit("year-first")! : monthFirst;
    throw refuse(`${quote(dayFirst)} and ${quote(other)}, which put day and month in different orders; ${inIso}`);
  }

  // Most dates with a short year can also be read with the year first. That is rare, and is a rival only where it
  // brings the dates as close together, as 24/01/05 and 24/01/19 are.
  const spanOf = (order: Order): number => {
    const days = Float64Array.from(open.flatMap(({ days }) => days![order] ?? [])).sort();
    return days.at(-1)! - days[0];
  };
  const isUsual = (order: Order): boolean => 2 * open.filter(({ days }) => order in days!).length > open.length;
  const [best, ...others] = possible;
  // One slip, such as 30/02/24, must not turn a whole column round.
  const usual = best === "year-first" && ORDERS.find((order) => spanOf(order) < spanOf(best) && isUsual(order));
  if (usual) throw refuse(`${quote(misfit(usual)!)}, which is no date when read ${usual}; mend it, or ${inIso}`);
  const rivals = others.filter((order) => order !== "year-first" || spanOf(order) <= spanOf(best));
  const doubtful = open.find(({ days }) => rivals.some((order) => days![order] !== days![best]));
  if (!doubtful) return best;
  const choices = [best, ...rivals];
  const meanings = [...new Set(choices.map((order) => isoDate(doubtful.days![order]!)))].join(" or ");
  const settings = choices.map((order) => describe(`${column.name}:${order}`)).join(" or ");
  throw refuse(
    `${quote(doubtful)}, which could be ${meanings}, and no value shows which; ${
      column.option === "by" ? "set `by` to" : "name the column as"
    } ${settings}, or ${inIso}`,
  );
}
