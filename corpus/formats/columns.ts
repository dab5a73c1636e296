import { describe, KedgeError, listSome } from "../../core/errors.ts";
import { UNSPACED } from "../text/folding.ts";
import type { FormatOptions } from "./options.ts";
import { EXPORT_LEAD, startsAsExport } from "./own_files.ts";

/** Columns are chosen by this many rows, or by as many as hold this many characters. */
export const SAMPLE = { rows: 200, length: 2 ** 22 };

const TEXT_NAME =
  /\b(?:texte?|texto|body|content|message|description|abstract|comment|review|document|article|feedback|tweet|transcript|sentence|headline)s?$/;
/** From the surest name of an id to the least sure. */
const ID_NAMES = [
  /^id$/,
  /\b(?:id|uuid|guid)$/,
  /^(?:key|ticket|ref|reference|no|nr|#|docno|file|filename|file name|slug|index)$/,
];
/** A column is the text if it has this many times the words of any other, or fewer if its name says so. */
const LEAD = { unnamed: 3, named: 1.5 };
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
      samples: sample.rows.map((row) => row[column]?.trim().slice(0, 200)).filter(Boolean).slice(0, 2),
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

export function chooseColumns(sample: Sample, { textColumn, idColumn }: FormatOptions): Columns {
  const isOne = textColumn !== undefined && sample.names.some((name) => plainName(name) === plainName(textColumn));
  const asked = (isOne ? [textColumn] : textColumn?.split(","))?.map((name) => findColumn(sample, name, "textColumn"));
  const id = idColumn === undefined ? guessId(sample) : findColumn(sample, idColumn, "idColumn");
  const text = asked ?? [guessText(sample, id)];
  return { text, id: idColumn === undefined && text.includes(id!) ? undefined : id };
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

function guessId({ names, rows }: Sample): number | undefined {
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

function guessText(sample: Sample, id?: number): number {
  const { source, names, rows } = sample;
  if (isTagHeader(names)) {
    const filled = ["AB", "TI"].map((tag) => names.indexOf(tag)).find((column) => rows.some((row) => row[column]));
    if (filled !== undefined) return filled;
  }
  // The names of topics in an export are no rivals to its text.
  const columns = [...names.keys()].slice(startsAsExport(names) ? EXPORT_LEAD : 0).filter((column) => column !== id);
  const called = columns.filter((column) => plainName(names[column]) === "text");
  if (called.length === 1 || columns.length === 1) return called[0] ?? columns[0];

  const ask = (found: string, candidates: number[], advice: string): string => {
    const list = listSome(candidates.sort((a, b) => a - b).map((column) => columnName(sample, column)));
    return `${source} ${found} ${list}; set \`textColumn\`${advice}`;
  };
  const named = columns.filter((column) => isTextName(names[column]));
  // Categories and other single words are no rivals to prose.
  const [best, ...others] = columns.map((column) => ({ column, ...wordiness(rows, column) }))
    .filter(({ whereFilled }) => whereFilled >= PROSE_WORDS).sort((a, b) => b.overAll - a.overAll);
  if (!best && named.length === 1) return named[0];
  if (!best) {
    const advice = ". A table of numbers may have one other column, which names its rows";
    const found = rows.length > 0 ? "has no prose in the first rows of its columns" : "has no rows below the names";
    throw new KedgeError("ambiguous-input", ask(found, columns, advice));
  }

  const isNamed = named.includes(best.column);
  const lead = (column: number): number => isNamed && !named.includes(column) ? LEAD.named : LEAD.unnamed;
  const rivals = others.filter(({ column, overAll }) => best.overAll < lead(column) * overAll).map(({ column }) =>
    column
  );
  // A column that is named as text is never passed over for one that is not.
  const unsure = [...new Set([best.column, ...rivals, ...isNamed ? [] : named])];
  if (unsure.length === 1) return best.column;
  const message = ask(
    "could have its text in any of the columns",
    unsure,
    " to one, or to several with commas between them",
  );
  throw new UnclearColumns(message, sample, unsure);
}
