import { describe, KedgeError, listSome } from "../../core/errors.ts";
import { UNSPACED } from "../text/folding.ts";
import type { FormatOptions } from "./options.ts";

/** A header is told by `rows`, and the text by up to `textRows`, or by as many as hold `length` characters. */
export const SAMPLE = { rows: 200, textRows: 20_000, length: 2 ** 22 };

const TEXT_NAME =
  /\b(?:texte?|texto|body|content|message|description|abstract|comment|review|document|article|feedback|tweet|transcript|sentence|headline|selftext|narrative|verbatim)s?$/;
/** From the surest name of an id to the least sure. */
const ID_NAMES = [
  /^id$/,
  /\b(?:id|uuid|guid)$/,
  /^(?:key|ticket|ref|reference|no|nr|#|docno|file|filename|file name|slug|index)$/,
];
/** A column is prose if its cells have this many words, on average. */
export const PROSE_WORDS = 1.5;
const UNSPACED_LETTERS = new RegExp(UNSPACED.source, "gu");

/** The first rows of a table or of a list of records. */
export interface Sample {
  /** What messages call the file. */
  source: string;
  /** As the file has them, and empty where it has none. */
  names: string[];
  rows: string[][];
  /** From this column on come the fields inside the others, with names such as `review.body`. */
  firstNested?: number;
}

/** A column that could be the text. */
export interface ColumnChoice {
  name: string;
  /** From 1. */
  number: number;
  samples: string[];
}

/** For a table whose text could be in any of several columns. */
export class UnclearColumns extends KedgeError {
  readonly choices: ColumnChoice[];

  constructor(message: string, sample: Sample, columns: number[]) {
    super("ambiguous-input", message);
    this.choices = columns.map((column) => ({
      name: columnName(sample, column),
      number: column + 1,
      samples: sample.rows.map((row) => row[column]?.trim()).filter(Boolean).slice(0, 2).map((cell) =>
        cell.slice(0, 200)
      ),
    }));
  }
}

/** Positions in a row. */
export interface Columns {
  text: number[];
  id?: number;
}

/** "Ticket_ID" and "ticketId" become "ticket id". */
export function plainName(name: string): string {
  return name.slice(0, 200).replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").toLowerCase().replace(/[\s_"'.:-]+/g, " ").trim();
}

export function isTextName(name: string): boolean {
  return TEXT_NAME.test(plainName(name));
}

export function isIdName(name: string): boolean {
  return ID_NAMES.some((pattern) => pattern.test(plainName(name)));
}

/** Web of Science names its columns by tags of two letters. AB is the abstract, UT the id, and ID has keywords. */
export function isTagHeader(names: readonly string[]): boolean {
  const tags = names.at(-1) === "" ? names.slice(0, -1) : names;
  return tags.length > 2 && tags.every((name) => /^[A-Z][A-Z\d]$/.test(name)) &&
    tags.some((tag) => /^(?:AB|TI)$/.test(tag));
}

/** About how many words a cell has, in its first pages. */
export function wordsIn(cell: string): number {
  const start = cell.slice(0, 1500);
  const spaced = start.split(/\s+/).filter((chunk) => /\p{L}/u.test(chunk)).length;
  return Math.max(spaced, (start.match(UNSPACED_LETTERS)?.length ?? 0) / 2);
}

/** A column's mean number of words, over all rows and over those where it has any. */
export function wordiness(rows: string[][], column: number): { overAll: number; whereFilled: number } {
  const counts = rows.map((row) => wordsIn(row[column] ?? "")).filter(Boolean);
  const total = counts.reduce((a, b) => a + b, 0);
  return { overAll: total && total / rows.length, whereFilled: total && total / counts.length };
}

export function columnName({ names }: Pick<Sample, "names">, column: number): string {
  return names[column] || String(column + 1);
}

/** The one name that makes a column the text, whatever the others hold. */
export function isCalledText(name: string): boolean {
  return plainName(name) === "text";
}

/** How many rows to wait for before the columns are chosen, by what is probably the header. */
export function sampleRows({ textColumn, matrix }: FormatOptions, names: string[]): number {
  return (textColumn ?? matrix) === undefined && !names.some(isCalledText) ? SAMPLE.textRows : SAMPLE.rows;
}

/** The columns that `textColumn` names. A heading that is repeated stands for all its columns. */
export function findTextColumns(sample: Sample, textColumn: string): number[] {
  const { names } = sample;
  const isOne = names.some((name) => plainName(name) === plainName(textColumn));
  return (isOne ? [textColumn] : textColumn.split(",")).flatMap((wanted) => {
    const first = findColumn(sample, wanted, "textColumn");
    const isByName = names[first] !== "" && plainName(names[first]) === plainName(wanted);
    return isByName ? [...names.keys()].filter((column) => names[column] === names[first]) : [first];
  });
}

export function findColumn(sample: Sample, wanted: string, option: keyof FormatOptions): number {
  const { source, names } = sample;
  const spellings = [(name: string) => name, plainName];
  const found = spellings.map((spell) => names.map(spell).indexOf(spell(wanted))).find((column) => column >= 0);
  const column = found ?? (/^\s*\d+\s*$/.test(wanted) ? Number(wanted) - 1 : -1);
  if (column >= 0 && column < names.length) return column;
  const known = listSome(names.map((_, column) => columnName(sample, column)), 20);
  const message =
    `\`${option}\` is ${describe(wanted)}, but ${source} has the columns ${known}; wanted one of those, ` +
    `or a number from 1 to ${names.length}`;
  throw new KedgeError("invalid-option", message);
}

export function guessId(sample: Sample): number | undefined {
  const [names, rows] = [sample.names.slice(0, sample.firstNested), sample.rows.slice(0, SAMPLE.rows)];
  if (names.length < 2) return undefined;
  if (isTagHeader(names)) return names.includes("UT") ? names.indexOf("UT") : undefined;
  const isKey = (column: number): boolean => {
    const cells = rows.map((row) => row[column]?.trim() ?? "").filter(Boolean);
    return 2 * cells.length > rows.length && new Set(cells).size === cells.length &&
      wordiness(rows, column).whereFilled < 2;
  };
  for (const [rank, pattern] of ID_NAMES.entries()) {
    const column = names.findIndex((name, column) => pattern.test(plainName(name)) && (rank === 0 || isKey(column)));
    if (column >= 0) return column;
  }
  // As pandas and R write their index, or in a file with no header.
  return names[0] === "" && isKey(0) ? 0 : undefined;
}
