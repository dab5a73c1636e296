import { describe, KedgeError } from "../../core/errors.ts";
import type { Period } from "./calendar.ts";
import type { Column } from "./column.ts";

/** No reader compares more, and a result has three numbers for each group and topic. */
export const MAX_GROUPS = 1000;

/** What a group is called, and when it is. */
export interface GroupName {
  /** A value of the column, or a period: 2024-01-02, 2024-W01, 2024-01, 2024-Q1, 2024 or 2020s. */
  value: string;
  /** A period's first day, as 2024-01-01. */
  start?: string;
  /** A period's last day. */
  end?: string;
}

/** A column's values, sorted into groups. */
export interface Partition {
  /** Null where the values are not dates. */
  period: Period | null;
  groups: GroupName[];
  /** A position in `groups`, for one in the column's `values`; undefined for a value that is left out. */
  groupOf(value: number): number | undefined;
  /** For dates: a value's weekday, from 0 to 6. It is 0 where the value names no single day. */
  weekdayOf?(value: number): number;
}

export function tooManyGroups({ name }: Column, what: string, advice: string): KedgeError {
  const found = `\`by\` is ${describe(name)}, which has more than the limit of ${MAX_GROUPS} ${what}`;
  return new KedgeError("invalid-option", `${found}; ${advice}`);
}
