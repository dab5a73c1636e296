import { describe, errorAt, type KedgeError, plural } from "../../../core/errors.ts";
import { checkLimit } from "../../../core/limits.ts";
import { detach } from "../../text/folding.ts";
import { chooseColumns, columnName, SAMPLE, type Sample } from "../columns.ts";
import { type Parser, type Reading, START_LENGTH } from "../parser.ts";
import { chooseDialect } from "./dialect.ts";
import { findHeader, isBlank, isNamingRow, mostCommon, resemblesData, usedWidth } from "./header.ts";
import { holdsNumbers, numberTable } from "./numbers.ts";
import { CsvRows, type Dialect, NEVER, type Row, type Table } from "./rows.ts";

/** A line by which Excel is told the delimiter. */
const SEPARATOR_LINE = /^"?sep=([^\n"])"?\n/i;

/** CSV and TSV: a table of documents, or one of numbers. */
export function csvParser(reading: Reading): Parser {
  const { name, options, isWhole, limits } = reading;
  let dialect: Dialect;
  let splitter: CsvRows | undefined;
  let table: Table | undefined;
  const firstRows: Row[] = [];
  let firstLength = 0;
  let rowCount = 0;

  function begin(start: string): CsvRows {
    const [line = "", delimiter] = SEPARATOR_LINE.exec(start) ?? [];
    const text = start.slice(line.length);
    dialect = chooseDialect(text.slice(0, START_LENGTH), isWhole, {
      ...options,
      delimiter: options.delimiter ?? delimiter,
    });
    const rows = new CsvRows(reading, dialect, line ? 2 : 1, addRow);
    rows.push(text);
    return rows;
  }

  function addRow(row: Row): void {
    if (row.flaw) throw quoteError(name, row, dialect);
    checkLimit(row.cells.length, limits.columns, "columns");
    checkLimit(++rowCount, limits.documents, "rows or more");
    if (table) return table.add(row);
    if (isBlank(row.cells) && (firstRows.length === 0 || dialect.delimiter !== NEVER)) return;
    firstRows.push(row);
    firstLength += row.cells.reduce((total, cell) => total + cell.length + 1, 0);
    if (firstRows.length > SAMPLE.rows || (firstLength > SAMPLE.length && firstRows.length > 2)) open();
  }

  function open(): void {
    const filled = firstRows.filter(({ cells }) => !isBlank(cells));
    const header = options.noHeader ? undefined : filled[findHeader(filled.map(({ cells }) => cells), options)];
    if (header && header !== filled[0]) {
      const message = `${name}: took line ${header.line} as the header, and passed over what is above it`;
      reading.warnings.push({ code: "title-rows", message });
    }
    const body = firstRows.splice(0).filter(({ line }) => line > (header?.line ?? 0));
    const rows = body.map(({ cells }) => cells).filter((cells) => !isBlank(cells));
    const width = header?.cells.length ?? mostCommon(rows.map(({ length }) => length));
    const names = Array.from({ length: width }, (_, column) => header?.cells[column].trim() ?? "");
    const sample = { source: name, names, rows };
    if (holdsNumbers(sample, options)) {
      table = numberTable(reading, sample, dialect, header);
    } else {
      if (header && !isNamingRow(names, options) && resemblesData(names, rows)) {
        throw headerError(name, header, dialect);
      }
      table = documentTable(reading, sample, dialect, header);
    }
    for (const row of body) table.add(row);
  }

  return {
    push(text) {
      if (splitter) splitter.push(text);
      else splitter = begin(text);
    },
    end() {
      splitter!.end();
      if (firstRows.length > 0) open();
      return { ...table?.end(), ...dialect.delimiter !== NEVER && { delimiter: dialect.delimiter } };
    },
  };
}

function documentTable(
  { name, options, documents, values, warnings }: Reading,
  sample: Sample,
  dialect: Dialect,
  header?: Row,
): Table {
  const { names, rows } = sample;
  const { text, id } = chooseColumns(sample, options);
  // Delimiters at the end of every line make columns with no name and no content.
  const width = rows.reduce(
    (most, cells) => Math.max(most, Math.min(usedWidth(cells), names.length)),
    usedWidth(names),
  );
  const needed = Math.max(...text, id ?? 0) + 1;
  const taken = new Set<string>();
  const keys = names.slice(0, width).flatMap((_, column): [string, number][] => {
    if (text.includes(column) || column === id) return [];
    const key = taken.has(columnName(sample, column)) ? `${names[column]} (${column + 1})` : columnName(sample, column);
    taken.add(key);
    return [[key, column]];
  });
  const shortLines: number[] = [];
  let blanks = 0;

  return {
    add({ cells, line }) {
      // In a single column, an empty row is an empty text.
      if (isBlank(cells)) return void (blanks += names.length === 1 ? 1 : 0);
      // Files that were joined end to end repeat their header.
      if (header && names.length > 1 && cells.every((cell, column) => cell.trim() === (names[column] ?? ""))) return;
      if (cells.length < needed || usedWidth(cells) > Math.max(width, needed, header ? 0 : names.length)) {
        throw widthError(name, { cells, line }, header ? Math.max(width, needed) : names.length, dialect);
      }
      if (cells.length < width) shortLines.push(line);
      values.add(Math.min(keys.length, cells.length), name);
      for (; blanks > 0; blanks--) documents.add("");
      documents.add({
        id: cells[id!]?.trim() || undefined,
        text: text.length === 1 ? cells[text[0]] : text.map((column) => cells[column]).join("\n. "),
        metadata: keys.length > 0
          ? Object.fromEntries(keys.slice(0, cells.length).map(([key, at]) => [key, detach(cells[at]?.trim() ?? "")]))
          : undefined,
      });
    },
    end() {
      if (shortLines.length > 0) {
        const found = `${plural(shortLines.length, "row")} with under ${width} cells, the first on line ${
          shortLines[0]
        }`;
        warnings.push({ code: "short-rows", message: `${name} has ${found}; the missing cells were taken as empty` });
      }
      const textColumn = text.map((column) => columnName(sample, column)).join(",");
      return { textColumn, ...id !== undefined && { idColumn: columnName(sample, id) } };
    },
  };
}

function describeDialect({ delimiter, quote }: Dialect): string {
  const splitting = delimiter === NEVER ? "no delimiter" : `\`delimiter\` ${describe(delimiter)}`;
  return `${splitting} and \`quote\` ${quote === '"' ? `'"'` : quote ? describe(quote) : "none"}`;
}

function quoteError(name: string, { line, flaw }: Row, { quote }: Dialect): KedgeError {
  const found = flaw === "unclosed" ? `a ${quote} that is never closed` : `text after a cell's closing ${quote}`;
  const wanted = `wanted each ${quote} inside a quoted cell doubled. If the file quotes nothing, set \`quote\` to none`;
  return errorAt(
    "invalid-csv",
    name,
    line,
    `found ${found}; ${flaw === "unclosed" ? "is the file cut off? Else " : ""}${wanted}`,
  );
}

function headerError(name: string, { cells, line }: Row, dialect: Dialect): KedgeError {
  const problem =
    `found ${describe(cells.join(" | "))}, which looks like data, and wanted a header. If there is none, ` +
    `set \`noHeader\`; if this is one, name a column of it with \`textColumn\`. It was read with ${
      describeDialect(dialect)
    }`;
  return errorAt("ambiguous-input", name, line, problem);
}

function widthError(name: string, { cells, line }: Row, width: number, dialect: Dialect): KedgeError {
  const cause = cells.length > width ? "the delimiter" : "a line break";
  const problem =
    `found ${plural(cells.length, "cell")} (${describe(cells.join(" | "))}), wanted ${width}. A cell that ` +
    `holds ${cause} needs quotes. It was read with ${describeDialect(dialect)}`;
  return errorAt("invalid-csv", name, line, problem);
}
