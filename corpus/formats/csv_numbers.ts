import { EntryList } from "../entry_list.ts";
import { describe, errorAt, KedgeError, plural } from "../errors.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import { COOCCURRENCE, COUNTS } from "../matrix_input.ts";
import { detach } from "../text/folding.ts";
import { checkDistinct, nameColumns } from "../vocabulary.ts";
import { findColumn, isIdName, isTextName, type Sample, wordiness } from "./columns.ts";
import { isBlank, usedWidth } from "./csv_header.ts";
import type { Dialect, Row, Table } from "./csv_rows.ts";
import { chooseKind } from "./matrix_kind.ts";
import { DECIMAL } from "./number_lines.ts";
import type { Reading, ReadOptions } from "./parser.ts";

/** A number in any spelling, or what programs write for the lack of one. */
const NUMBER_LIKE = /^(?:[+-]?[\d.,][\d.,\s]*(?:e[+-]?\d+)?|[+-]?inf(?:inity)?|nan?|n\/a|null|#.*)$/i;
/** 1,234 and 1.234 are each a thousand times more in some countries than in others. */
const THOUSANDS = /^[1-9]\d{0,2}[.,]\d{3}$/;

function isNumeric(rows: string[][], column: number): boolean {
  const cells = rows.map((row) => row[column]?.trim() ?? "").filter(Boolean);
  return 2 * cells.filter((cell) => NUMBER_LIKE.test(cell)).length >= cells.length;
}

/** Whether a table is all numbers, but for a first column that may name its rows. */
export function holdsNumbers({ names, rows }: Sample, { matrix, textColumn }: ReadOptions): boolean {
  if (matrix !== undefined || textColumn !== undefined) return matrix !== undefined;
  if (!rows.some((cells) => !isBlank(cells.slice(1)))) return false;
  if (!names.every((_, column) => column === 0 || isNumeric(rows, column))) return false;
  const isText = names.length > 1 && (wordiness(rows, 0).whereFilled >= 2 || isTextName(names[0]));
  return isNumeric(rows, 0) || !isText || names.slice(0, 2).includes(rows[0][0].trim());
}

/** Counts or a co-occurrence matrix, with the words as its header. Rows that are named as the columns are say which. */
export function numberTable(
  { name, options, words }: Reading,
  sample: Sample,
  { delimiter }: Dialect,
  header?: Row,
): Table {
  let { names } = sample;
  if (header) names = names.slice(0, usedWidth(names));
  // R leaves out the cell above the rows' names.
  if (header && !isNumeric(sample.rows, 0) && sample.rows.every((cells) => usedWidth(cells) === names.length + 1)) {
    names = ["", ...names];
  }
  const isNamed = !isNumeric(sample.rows, 0) || (header && (names[0] === "" || isIdName(names[0])));
  const labelColumn = options.idColumn
    ? findColumn({ ...sample, names }, options.idColumn, "idColumn")
    : isNamed
    ? 0
    : -1;
  const columns = [...names.keys()].filter((column) => column !== labelColumn);
  const vocabulary = header ? columns.map((column) => names[column]) : nameColumns([NaN, columns.length], words, 1);
  if (header) checkHeader(name, header.line, vocabulary, columns);

  const entries = new EntryList();
  const labels: string[] = [];
  let rows = 0;
  /** Counts must be whole, but only the end shows whether these are counts. */
  let firstFraction: KedgeError | undefined;

  function toNumber(cell: string, line: number, column: number): number {
    const refuse = (wanted: string, code = COOCCURRENCE.code): KedgeError =>
      errorAt(code, name, line, `found ${describe(cell)} in column ${column + 1}, wanted ${wanted}`);
    if (THOUSANDS.test(cell) && (cell.includes(",") || delimiter.startsWith(";"))) {
      throw refuse("a number whose mark cannot be both a decimal one and one of thousands", "ambiguous-input");
    }
    const pointed = cell.replace(",", ".");
    const value = DECIMAL.test(pointed) ? Number(pointed) : NaN;
    if (!COOCCURRENCE.accepts(value)) throw refuse(COOCCURRENCE.wanted);
    if (!COUNTS.accepts(value)) firstFraction ??= refuse(`a count: ${COUNTS.wanted}`, COUNTS.code);
    return value;
  }

  return {
    add({ cells, line }) {
      if (isBlank(cells)) return;
      if (cells.length < names.length || usedWidth(cells) > names.length) {
        throw errorAt("invalid-csv", name, line, `found ${plural(cells.length, "cell")}, wanted ${names.length}`);
      }
      checkLimit(rows + 1, LIMITS.documents, "rows or more");
      columns.forEach((column, word) => {
        const cell = cells[column].trim();
        if (cell !== "" && cell !== "0") entries.push(rows, word, toNumber(cell, line, column));
      });
      if (labelColumn >= 0) labels.push(detach(cells[labelColumn].trim()));
      rows++;
    },
    end() {
      const shape = [rows, columns.length];
      const known = new Set(vocabulary);
      const namesWords = labels.length > 0 && labels.every((label) => known.has(label)) &&
        labels.some((label) => /\D/.test(label));
      const kind = chooseKind(name, shape, options.matrix ?? (namesWords ? COOCCURRENCE.name : undefined));
      const matrix = { shape, ...entries.entries() };
      if (kind === COUNTS) {
        if (firstFraction) throw firstFraction;
        return { request: { counts: matrix, vocabulary, ...labels.length > 0 && { ids: labels } } };
      }
      const misplaced = namesWords ? labels.findIndex((label, row) => label !== vocabulary[row]) : -1;
      if (misplaced >= 0) {
        const found = `${describe(labels[misplaced])} as row ${misplaced + 1}, but ${
          describe(vocabulary[misplaced])
        } as that column`;
        throw new KedgeError("invalid-matrix", `${name} has ${found}; wanted the words in one order`);
      }
      return { request: { cooccurrence: matrix, vocabulary } };
    },
  };
}

function checkHeader(name: string, line: number, words: string[], columns: number[]): void {
  // pandas numbers the columns that have no names.
  const isCounting = words.every((word, at) => Number(word) === Number(words[0]) + at) && ["0", "1"].includes(words[0]);
  if (!isCounting && words.every((word) => word === "" || NUMBER_LIKE.test(word))) {
    throw errorAt(
      "ambiguous-input",
      name,
      line,
      "found numbers, wanted the words as a header; if there is none, set `noHeader`",
    );
  }
  const unnamed = words.indexOf("");
  if (unnamed >= 0) {
    throw errorAt("invalid-vocabulary", name, line, `found no word above column ${columns[unnamed] + 1}`);
  }
  checkDistinct(words, name, (first, second) => `in columns ${columns[first] + 1} and ${columns[second] + 1}`);
}
