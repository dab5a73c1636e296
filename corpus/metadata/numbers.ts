// A column of numbers, such as ratings or prices.
import { describe, plural, type Warning } from "../../core/errors.ts";
import { plainName } from "../formats/columns.ts";
import { type Column, isPlaceholder } from "./column.ts";

/** A column is of numbers if this share of its values are. */
const NUMERIC = 0.8;
/** Numbers that only name something have no mean. */
const CODE_NAME = /(?:version|\b(?:ver|build|firmware|id|code|zip|postcode|sku|label|class|cluster|category|group))$/;
const UNIT = /^[$€£¥₹₽]\s*|\s*(?:[$€£¥₹₽%★]|stars?|(?:\/|out of) ?(?:5|10|100)(?: stars)?)$/gi;
/** With a decimal point, and with a decimal comma. Either may part its thousands. */
const NOTATIONS = [
  { pattern: /^[+-]?(?:(?:[1-9]\d{0,2}(?:[,' ]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i, thousands: /[,' ]/g },
  { pattern: /^[+-]?(?:[1-9]\d{0,2}(?:[.' ]\d{3})+|\d+)(?:,\d+)?(?:e[+-]?\d+)?$/i, thousands: /[.' ]/g },
];
/** Squares of larger numbers would overflow in a sum. */
const LARGEST = 1e100;

/** NaN for what is no number in this notation. */
function readNumber(value: string, { pattern, thousands }: typeof NOTATIONS[number]): number {
  if (value.length > 50) return NaN;
  const bare = value.normalize("NFKC").replace(/\s/g, " ").replace("−", "-").replace(/^-([$€£¥₹₽])/, "$1-").replace(
    UNIT,
    "",
  );
  const number = pattern.test(bare) ? Number(bare.replace(thousands, "").replace(",", ".")) : NaN;
  return Math.abs(number) <= LARGEST ? number : NaN;
}

/** A number that a person has typed, in either notation. */
export function readTypedNumber(text: string): number | undefined {
  return NOTATIONS.map((notation) => readNumber(text, notation)).find((number) => !Number.isNaN(number));
}

/** Each document's number, with NaN where it has none; or undefined, for a column that does not hold numbers. */
export function findNumbers(column: Column, isAsked: boolean, warnings: Warning[]): Float64Array | undefined {
  const { values, counts, cells, lists } = column;
  // 007 is a code.
  const isCode = CODE_NAME.test(plainName(column.name)) || values.some((value) => /^0\d+$/.test(value));
  if (lists.length > 0 || (isCode && !isAsked)) return undefined;
  const given = [...values.keys()].filter((value) => value > 0 && !isPlaceholder(values[value]));
  const countOf = (chosen: number[]): number => chosen.reduce((total, value) => total + counts[value], 0);
  const readings = NOTATIONS.map((notation) => Float64Array.from(values, (value) => readNumber(value, notation)));
  const [byPoint, byComma] = readings.map((numbers) => given.filter((value) => Number.isNaN(numbers[value])));
  const lead = countOf(byPoint) - countOf(byComma);
  const [numbers, strays] = lead > 0 ? [readings[1], byComma] : [readings[0], byPoint];
  if (given.length === 0 || countOf(strays) > (1 - NUMERIC) * countOf(given)) return undefined;

  const subject = `The column ${describe(column.name)}`;
  if (strays.length > 0) {
    const found = `${plural(countOf(strays), "value")} that cannot be read as a number`;
    const fate = column.option === "by" ? "left out of its means and effects" : "taken as no number";
    const message = `${subject} has ${found}, ${fate}; the first is ${column.quote(strays[0])}`;
    warnings.push({ code: "stray-numbers", message });
  }
  const doubtful = lead === 0 && given.find((value) => Math.abs(readings[0][value] - readings[1][value]) > 0);
  if (doubtful) {
    const message = `${subject} was read with a point for decimals: ${column.quote(doubtful)} is ${numbers[doubtful]}`;
    warnings.push({ code: "assumed-numbers", message });
  }
  return new Float64Array(cells.length).map((_, document) => numbers[cells[document]]);
}

/** Runs of a column's numbers, in rising order. Equal numbers are in one run. */
export interface Ranges {
  ranges: { low: number; high: number }[];
  /** A position in `ranges`, for a number of the column. */
  rangeOf(number: number): number;
}

/** A range for each distinct number, if there are at most `most`; and else about that many, with as many numbers each. */
export function toRanges(numbers: Float64Array, most: number): Ranges {
  const all = numbers.toSorted();
  const sorted = all.subarray(0, all.findLastIndex((number) => !Number.isNaN(number)) + 1);
  const size = hasMoreThan(most, sorted) ? Math.ceil(sorted.length / most) : 1;
  const ranges: Ranges["ranges"] = [];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    end = Math.min(start + size, sorted.length);
    while (sorted[end] === sorted[end - 1]) end++;
    ranges.push({ low: sorted[start], high: sorted[end - 1] });
  }
  return {
    ranges,
    rangeOf(number) {
      let first = 0;
      for (let last = ranges.length - 1; first < last;) {
        const middle = (first + last) >> 1;
        if (ranges[middle].high < number) first = middle + 1;
        else last = middle;
      }
      return first;
    },
  };
}

/** Whether more than `count` of the numbers are different. */
export function hasMoreThan(count: number, numbers: Float64Array): boolean {
  const seen = new Set([NaN]);
  return numbers.some((number) => seen.add(number).size > count + 1);
}
