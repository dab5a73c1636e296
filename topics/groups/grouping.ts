import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import { PERIODS } from "../../corpus/metadata/calendar.ts";
import { findCategories } from "../../corpus/metadata/categories.ts";
import { type Column, columnNames, findColumn, isPlaceholder, unknownColumn } from "../../corpus/metadata/column.ts";
import { ORDERS } from "../../corpus/metadata/dates.ts";
import type { Partition } from "../../corpus/metadata/partition.ts";
import { findTimeline } from "../../corpus/metadata/timeline.ts";
import type { Documents } from "../../corpus/text/documents.ts";

/** Which documents belong together. */
export interface Grouping extends Pick<Partition, "period" | "groups"> {
  column: string;
  /** Positions in `groups`: none for a document without a value, and several for one with a list of them. */
  groupsOf(document: number): number[];
}

/** What may follow a column's name, after a colon. Of each kind, one. */
const SETTINGS: readonly (readonly string[])[] = [[...PERIODS, "value"], ORDERS];

/** `by` is a column's name, perhaps with settings: `date`, `date:month` or `date:day-first:week`. */
export function findGrouping(documents: Documents, by: string, warnings: Warning[]): Grouping {
  const { column, settings } = resolve(documents, by);
  const period = PERIODS.find((period) => settings.includes(period));
  const order = ORDERS.find((order) => settings.includes(order));
  const timeline = settings.includes("value") ? undefined : findTimeline(column, { period, order }, warnings);
  const partition = timeline ?? findCategories(column, warnings);
  if (partition.groups.length === 0) {
    throw new KedgeError("invalid-option", `\`by\` is ${describe(column.name)}, which is empty in every document`);
  }

  let empty = 0;
  const isGap = (value: string): boolean => isPlaceholder(value) && partition.groupOf(value) === undefined;
  for (let document = 0; document < column.length; document++) empty += Number(column.values(document).every(isGap));
  if (empty > 0) {
    const message = `The groups leave out ${plural(empty, "document")} with no value in ${describe(column.name)}`;
    warnings.push({ code: "missing-values", message });
  }
  return {
    column: column.name,
    period: partition.period,
    groups: partition.groups,
    groupsOf: (document) => [...new Set(column.values(document).flatMap((value) => partition.groupOf(value) ?? []))],
  };
}

/** A name may have colons of its own, so the longest that is a column's wins. */
function resolve(documents: Documents, by: string): { column: Column; settings: string[] } {
  const names = columnNames(documents);
  const parts = by.split(":");
  for (let end = parts.length; end >= Math.max(parts.length - SETTINGS.length, 1); end--) {
    const column = findColumn(documents, names, parts.slice(0, end).join(":"));
    if (!column) continue;
    const settings = parts.slice(end).map((setting) => setting.trim().toLowerCase());
    const kinds = new Set(settings.map((setting) => SETTINGS.findIndex((kind) => kind.includes(setting))));
    if (!kinds.has(-1) && kinds.size === settings.length) return { column, settings };
    const wanted = SETTINGS.map((kind) => `one of ${kind.join(", ")}`).join("; or ");
    throw new KedgeError("invalid-option", `\`by\` is ${describe(by)}; after the column and a colon, wanted ${wanted}`);
  }
  throw unknownColumn(names, by);
}
