import { describe, type KedgeError, plural } from "../../../core/errors.ts";
import { EntryList } from "../../entry_list.ts";
import { COOCCURRENCE, COUNTS } from "../../matrix_input.ts";
import { detach, fold } from "../../text/folding.ts";
import { checkDistinct, nameColumns } from "../../vocabulary.ts";
import { findColumn, isIdName, isTextName, PROSE_WORDS, type Sample, wordiness } from "../columns.ts";
import { chooseKind } from "../counts/matrix_kind.ts";
import { DECIMAL } from "../counts/number_lines.ts";
import type { FormatOptions } from "../options.ts";
import type { Reading } from "../reading.ts";
import { isBlank, NUMBER_LIKE, TOTAL, usedWidth } from "./header.ts";
import { placeOf, type Row, rowError, type Table, type TableTraits } from "./rows.ts";

/** 1,234 and 1.234 are each a thousand times more in some countries than in others. */
const THOUSANDS = /^[1-9]\d{0,2}[.,]\d{3}$/;

/** The columns that are mostly not numbers. */
function wordColumns({ names, rows }: Sample): number[] {
  return [...names.keys()].filter((column) => {
    const cells = rows.map((row) => row[column]?.trim() ?? "").filter(Boolean);
    return 2 * cells.filter((cell) => NUMBER_LIKE.test(cell)).length < cells.length;
  });
}

/** Whether a table is all numbers, but for one column that may name its rows. */
export function holdsNumbers(sample: Sample, { matrix, textColumn }: FormatOptions): boolean {
  if (matrix !== undefined || textColumn !== undefined) return matrix !== undefined;
  const { names, rows } = sample;
  const [labels, other] = wordColumns(sample);
  if (other !== undefined || !rows.some((cells) => cells.filter((cell) => /\d/.test(cell)).length >= 2)) return false;
  if (labels === undefined) return !names.every((name) => isIdName(name) || isTextName(name));
  const isProse = wordiness(rows, labels).whereFilled >= PROSE_WORDS || isTextName(names[labels]);
  return !isProse || rows.every((cells) => names.includes(cells[labels]?.trim()));
}

/** Counts or a co-occurrence matrix, with the words as its header. Rows that are named as the columns are say which. */
export function numberTable(reading: Reading, sample: Sample, traits: TableTraits, header?: Row): Table {
  const { name, options, warnings } = reading;
  const { width, labelColumn, columns, vocabulary } = layOut(reading, sample, traits, header);
  const entries = new EntryList(reading.limits.nonZeros);
  const labels: string[] = [];
  let rows = 0;
  /** Counts must be whole, but only the end shows whether these are counts. */
  let firstFraction: KedgeError | undefined;
  /** A row that is called a total is one if it turns out to be the last. */
  let total: Row | undefined;

  function toNumber(cell: string, line: number, column: number): number {
    const refuse = (wanted: string, code = COOCCURRENCE.code): KedgeError =>
      rowError(code, name, line, traits, `found ${describe(cell)} in column ${column + 1}, wanted ${wanted}`);
    if (THOUSANDS.test(cell) && (cell.includes(",") || traits.dialect?.delimiter.startsWith(";"))) {
      throw refuse("a number without a mark that could be a decimal one or one of thousands", "ambiguous-input");
    }
    const pointed = cell.replace(",", ".");
    const value = DECIMAL.test(pointed) ? Number(pointed) : NaN;
    if (!COOCCURRENCE.accepts(value)) throw refuse(COOCCURRENCE.wanted);
    if (!COUNTS.accepts(value)) firstFraction ??= refuse(`a count: ${COUNTS.wanted}`, COUNTS.code);
    return value;
  }

  function addRow({ cells, line }: Row): void {
    if ((traits.dialect && cells.length < width) || usedWidth(cells) > width) {
      const found = `${plural(cells.length, "cell")} (${describe(cells.join(" | "))})`;
      throw rowError("invalid-csv", name, line, traits, `found ${found}, wanted ${width}`);
    }
    columns.forEach((column, word) => {
      const cell = cells[column]?.trim() ?? "";
      if (cell !== "" && cell !== "0") entries.push(rows, word, toNumber(cell, line, column));
    });
    if (labelColumn !== undefined) labels.push(detach(cells[labelColumn]?.trim() ?? ""));
    rows++;
  }

  return {
    add(row) {
      if (isBlank(row.cells)) return;
      if (total) addRow(total);
      const label = row.cells[labelColumn!]?.trim() ?? "";
      total = TOTAL.test(label) && !vocabulary.includes(label) ? row : undefined;
      if (!total) addRow(row);
    },
    end() {
      if (total) {
        warnings.push({ code: "totals", message: `${name}: passed over the totals on ${placeOf(total.line, traits)}` });
      }
      const shape = [rows, columns.length];
      const places = placesOf(labels, vocabulary);
      const kind = chooseKind(name, shape, options.matrix ?? (places && COOCCURRENCE.name));
      const matrix = { shape, ...entries.entries() };
      if (kind === COUNTS) {
        if (firstFraction) throw firstFraction;
        return { request: { counts: matrix, vocabulary, ...labels.length > 0 && { ids: labels } } };
      }
      if (places) matrix.rows.forEach((row, entry) => matrix.rows[entry] = places[row]);
      return { request: { cooccurrence: matrix, vocabulary } };
    },
  };
}

interface Layout {
  width: number;
  labelColumn?: number;
  /** Those of the words. */
  columns: number[];
  vocabulary: string[];
}

function layOut({ name, options, words, warnings }: Reading, given: Sample, traits: TableTraits, header?: Row): Layout {
  const { rows } = given;
  const [first] = wordColumns(given);
  let names = header ? given.names.slice(0, usedWidth(given.names)) : given.names;
  // R leaves out the cell above the rows' names.
  if (header && first === 0 && rows.every((cells) => usedWidth(cells) === names.length + 1)) names = ["", ...names];
  else if (first !== undefined && first >= names.length) names = given.names.slice(0, first + 1);
  const isIndexed = header && names.length > 0 && (names[0] === "" || isIdName(names[0]));
  const labelColumn = options.idColumn
    ? findColumn({ ...given, names }, options.idColumn, "idColumn")
    : first ?? (isIndexed ? 0 : undefined);
  const columns = [...names.keys()].filter((column) => column !== labelColumn);
  const layout = { width: names.length, labelColumn, columns };
  if (!header) return { ...layout, vocabulary: nameColumns([NaN, columns.length], words, 1) };

  const last = columns.at(-1)!;
  const addsUp = (cells: string[]): boolean => {
    const sum = columns.reduce((sum, column) => column === last ? sum : sum + Number(cells[column]), 0);
    return Math.abs(sum - Number(cells[last])) <= 1e-6 * sum;
  };
  if (columns.length > 2 && TOTAL.test(names[last]) && rows.every(addsUp)) {
    warnings.push({ code: "totals", message: `${name}: passed over the totals in column ${columns.pop()! + 1}` });
  }
  const vocabulary = columns.map((column) => names[column]);
  checkHeader(name, header.line, traits, vocabulary, columns);
  return { ...layout, vocabulary };
}

function checkHeader(name: string, line: number, traits: TableTraits, words: string[], columns: number[]): void {
  // pandas numbers the columns that have no names.
  const isCounting = words.every((word, at) => word === String(at)) && words.length > 2;
  if (!isCounting && words.every((word) => word === "" || NUMBER_LIKE.test(word))) {
    throw rowError(
      "ambiguous-input",
      name,
      line,
      traits,
      "found numbers, wanted the words as a header; if there is none, set `noHeader`",
    );
  }
  const unnamed = words.indexOf("");
  if (unnamed >= 0) {
    throw rowError("invalid-vocabulary", name, line, traits, `found no word above column ${columns[unnamed] + 1}`);
  }
  checkDistinct(words, name, (first, second) => `in columns ${columns[first] + 1} and ${columns[second] + 1}`);
}

/** Each row's place among the words, if the rows are named for different ones of them, and not merely numbered. */
function placesOf(labels: string[], vocabulary: string[]): number[] | undefined {
  if (labels.length > vocabulary.length || !labels.some((label) => /\D/.test(label))) return undefined;
  const [exact, folded] = [String, fold].map((spell) => new Map(vocabulary.map((word, place) => [spell(word), place])));
  const places = labels.map((label) => exact.get(label) ?? folded.get(fold(label)) ?? -1);
  return !places.includes(-1) && new Set(places).size === places.length ? places : undefined;
}
