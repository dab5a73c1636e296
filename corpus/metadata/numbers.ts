// A column of numbers, such as ratings or prices.
import { describe, plural, type Warning } from "../../../core/errors.ts";
import { plainName } from "../../../corpus/formats/columns.ts";
import { type Column, isPlaceholder } from "../../../corpus/metadata/column.ts";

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

/** Each document's number, with NaN where it has none; or undefined, for a column that does not hold numbers. */
export function findNumbers(column: Column, isAsked: boolean, warnings: Warning[]): Float64Array | undefined {
  if (!isAsked && CODE_NAME.test(plainName(column.name))) return undefined;
  const readings = NOTATIONS.map(() => new Float64Array(column.length).fill(NaN));
  const given: number[] = [];
  for (let document = 0; document < column.length; document++) {
    const values = column.values(document).filter((value) => !isPlaceholder(value));
    // 007 is a code.
    if (values.length > 1 || (!isAsked && /^0\d+$/.test(values[0]))) return undefined;
    if (values.length === 0) continue;
    given.push(document);
    NOTATIONS.forEach((notation, at) => readings[at][document] = readNumber(values[0], notation));
  }
  const [byPoint, byComma] = readings.map((numbers) => given.filter((document) => Number.isNaN(numbers[document])));
  const [numbers, strays] = byComma.length < byPoint.length ? [readings[1], byComma] : [readings[0], byPoint];
  if (given.length === 0 || strays.length > (1 - NUMERIC) * given.length) return undefined;

  const subject = `The column ${describe(column.name)}`;
  const quote = (document: number): string => column.quote(column.values(document)[0], document);
  if (strays.length > 0) {
    const found = `${plural(strays.length, "value")} that cannot be read as a number`;
    const message = `${subject} has ${found}, left out of its means and effects; the first is ${quote(strays[0])}`;
    warnings.push({ code: "stray-numbers", message });
  }
  const doubtful = byComma.length === byPoint.length
    ? given.find((document) => Math.abs(readings[0][document] - readings[1][document]) > 0)
    : undefined;
  if (doubtful !== undefined) {
    const message = `${subject} was read with a point for decimals: ${quote(doubtful)} is ${numbers[doubtful]}`;
    warnings.push({ code: "assumed-numbers", message });
  }
  return numbers;
}

/** Runs of a column's numbers, in rising order. Equal numbers are in one run. */
export interface Ranges {
  ranges: { low: number; high: number; mean: number }[];
  /** A position in `ranges`, for a number of the column. */
  rangeOf(number: number): number;
}

/** A range for each distinct number, if there are at most `most`; and else about that many, with as many numbers each. */
export function toRanges(numbers: Float64Array, most: number): Ranges {
  const sorted = numbers.filter((number) => !Number.isNaN(number)).sort();
  const size = countDistinct(sorted) <= most ? 1 : Math.ceil(sorted.length / most);
  const ranges: Ranges["ranges"] = [];
  for (let start = 0, end = 0; start < sorted.length; start = end) {
    end = Math.min(start + size, sorted.length);
    while (sorted[end] === sorted[end - 1]) end++;
    const [low, high] = [sorted[start], sorted[end - 1]];
    const excess = sorted.subarray(start, end).reduce((total, number) => total + (number - low), 0);
    ranges.push({ low, high, mean: low + excess / (end - start) });
  }
  return {
    ranges,
    rangeOf(number) {
      let [first, last] = [0, ranges.length - 1];
      while (first < last) {
        const middle = (first + last) >> 1;
        if (ranges[middle].high < number) first = middle + 1;
        else last = middle;
      }
      return first;
    },
  };
}

export function countDistinct(numbers: Float64Array): number {
  return numbers.toSorted().reduce(
    (count, number, at, sorted) => count + Number(number >= -Infinity && number !== sorted[at - 1]),
    0,
  );
}
