// A column in which each value is a group.
import { describe, type Warning } from "../../core/errors.ts";
import { type Column, isPlaceholder } from "./column.ts";
import { MONTHS } from "./month_names.ts";
import { MAX_GROUPS, type Partition, tooManyGroups } from "./partition.ts";

/** A comma before three digits may part thousands, so that is no decimal. */
const NUMBER = /^[+-]?(?:\d+(?:\.\d*|,(?!\d{3}$)\d+)?|\.\d+)(?:e[+-]?\d+)?$/i;
const CYCLES = [MONTHS, "monday tuesday wednesday thursday friday saturday sunday"];

/** 4.0 is 4, but 1.10 is not 1.1, nor 007 7: those may be versions and codes. */
function tidy(value: string): string {
  return value.normalize("NFC").replace(/[\u200b\ufeff]/g, "").replace(/\s+/g, " ").replace(/^(-?\d+)[.,]00?$/, "$1");
}

/** The same for a value in any case and spacing. */
export const keyOf = (value: string): string => tidy(value.normalize("NFKC")).toLowerCase();

/** Values that differ only in case or spacing are one group, under their commonest spelling. */
export function findCategories(column: Column, warnings: Warning[]): Partition {
  const spellings = new Map<string, Map<string, number>>();
  const keys = column.values.map((value, at) => {
    if (at === 0) return "";
    const [key, spelling] = [keyOf(value), tidy(value)];
    const counts = spellings.get(key) ?? new Map<string, number>();
    spellings.set(key, counts.set(spelling, (counts.get(spelling) ?? 0) + column.counts[at]));
    if (spellings.size <= MAX_GROUPS) return key;
    const found = `distinct values, such as ${column.quote(at)}`;
    throw tooManyGroups(column, found, "wanted a column of categories or dates");
  });
  const varied = [...spellings.values()].find(({ size }) => size > 1);
  if (varied) {
    const examples = [...varied.keys()].slice(0, 2).map(describe).join(" and ");
    const message = `In the column ${describe(column.name)}, values such as ${examples} were taken as one`;
    warnings.push({ code: "merged-values", message });
  }

  // Among numbers NA is a gap, and among words it may be Namibia.
  const given = [...spellings.keys()].filter((key) => !isPlaceholder(key));
  const isNumeric = given.length > 0 && given.every((key) => NUMBER.test(key));
  const ordered = inOrder(isNumeric ? given : [...spellings.keys()]);
  const groups = new Map(ordered.map((key, group) => [key, group]));
  return {
    period: null,
    groups: ordered.map((key) => ({ value: [...spellings.get(key)!].reduce((a, b) => b[1] > a[1] ? b : a)[0] })),
    groupOf: (value) => groups.get(keys[value]),
  };
}

/** Months and weekdays in their own order; else numbers by size, then words as in a dictionary, with v2 before v10. */
function inOrder(keys: string[]): string[] {
  for (const cycle of CYCLES) {
    const place = (key: string): number => cycle.split(" ").findIndex((name) => key.length > 2 && name.startsWith(key));
    if (keys.every((key) => place(key) >= 0)) return keys.toSorted((a, b) => place(a) - place(b));
  }
  const { compare } = new Intl.Collator("en", { numeric: true });
  const size = (key: string): number => NUMBER.test(key) ? Number(key.replace(",", ".")) : Infinity;
  return keys.toSorted((a, b) => size(a) - size(b) || compare(a, b));
}
