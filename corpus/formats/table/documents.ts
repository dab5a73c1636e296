import { describe, type KedgeError, plural } from "../../../core/errors.ts";
import { groupBy } from "../../../core/portable.ts";
import type { Metadata } from "../../corpus.ts";
import { RowLayout } from "../../input_rows.ts";
import { detach } from "../../text/folding.ts";
import { columnName, type Sample } from "../columns.ts";
import { isTokens } from "../json_text.ts";
import { columnsFor, joinText, type Reading } from "../reading.ts";
import { isBlank, isTotalsRow, usedWidth } from "./header.ts";
import { placeOf, type Row, rowError, type Table, type TableTraits } from "./rows.ts";

/** A column of metadata. */
interface Field {
  key: string;
  column: number;
  /** It has no name, and nothing in the first rows, so only the documents that fill it get it. */
  isMargin: boolean;
}

/** A document a row. */
export function documentTable(reading: Reading, sample: Sample, traits: TableTraits, header?: Row): Table {
  const { name, documents, values, warnings } = reading;
  const { names, rows, firstNested = Infinity } = sample;
  const { text, id, check } = columnsFor(sample, reading);
  const needed = Math.max(...text, id ?? 0) + 1;
  // Delimiters at the end of every line make columns with no name and no content.
  const width = Math.min(
    firstNested,
    rows.reduce(
      (most, cells) => Math.max(most, Math.min(usedWidth(cells), names.length)),
      Math.max(usedWidth(names), needed),
    ),
  );
  const layout = new RowLayout(traits.dialect ? "" : null, traits.types);
  const fields: Field[] = [];
  const keys = new Set<string>();
  const addKey = (heading: string, column: number): string => {
    const plain = heading.trim() || String(column + 1);
    const key = keys.has(plain) ? `${plain} (${column + 1})` : plain;
    keys.add(key);
    layout.addColumn(heading, { key });
    return key;
  };
  // Trackers repeat a heading for each of a row's labels.
  const plain = [...names.slice(0, width).keys()].filter((column) =>
    names[column] && column !== id && !text.includes(column)
  );
  const lists = new Map([...groupBy(plain, (column) => names[column])].filter(([, { length }]) => length > 1));
  const items = new Map([...lists.values()].flatMap((columns) => columns.map((column, item) => [column, item])));
  for (const key of lists.keys()) keys.add(key);
  for (let column = 0; column < width; column++) {
    const heading = header?.cells[column] ?? "";
    if (text.includes(column)) layout.addColumn(heading, { part: text.indexOf(column) });
    else if (column === id) layout.addColumn(heading, { id: true });
    else if (items.has(column)) layout.addColumn(heading, { key: names[column], item: items.get(column) });
    else {
      const isMargin = !names[column] && !rows.some((cells) => cells[column]?.trim());
      fields.push({ key: addKey(heading, column), column, isMargin });
    }
  }
  const isSingle = text.length === 1 && id === undefined && lists.size === 0 &&
    fields.every(({ isMargin }) => isMargin);
  const shared = (traits.fields ?? []).map(([heading, value], at) => [addKey(heading, width + at), value]);
  // Copies of a parsed object share its shape. Objects that are built up take five times the room once they are wide.
  const named = fields.flatMap(({ key, isMargin }) => isMargin ? [] : [[key, ""]]);
  const template = JSON.parse(
    JSON.stringify(Object.fromEntries([...named, ...Array.from(lists.keys(), (key) => [key, ""]), ...shared])),
  );
  const short = { count: 0, line: 0 };
  let widest = header ? width : Math.max(width, names.length);
  for (let column = width; column < widest; column++) fields.push({ key: addKey("", column), column, isMargin: true });
  let emptyLines = 0;
  /** A row that is called a total is one if it turns out to be the last. */
  let total: Row | undefined;

  function checkWidth(row: Row): void {
    const used = Math.min(usedWidth(row.cells), firstNested);
    if (traits.dialect) {
      if (row.cells.length < needed || used > widest) throw widthError(name, row, widest, traits);
      if (row.cells.length < width && short.count++ === 0) short.line = row.line;
    }
    for (; widest < used; widest++) fields.push({ key: addKey("", widest), column: widest, isMargin: true });
  }

  function addDocument({ cells, typed = cells }: Pick<Row, "cells" | "typed">): void {
    const isShort = traits.dialect && cells.length < width;
    const metadata: Metadata = { ...template };
    let count = shared.length;
    for (const { key, column, isMargin } of fields) {
      const value = cells[column]?.trim() ?? "";
      if (isMargin ? value === "" : isShort && column >= cells.length) {
        if (!isMargin) delete metadata[key];
        continue;
      }
      // A cell of a text file is a slice, which would keep all the text around it.
      metadata[key] = isNested(typed[column]) ? typed[column] : traits.dialect ? detach(value) : value;
      count++;
    }
    for (const [key, columns] of lists) {
      metadata[key] = columns.map((column) => detach(cells[column]?.trim() ?? "")).filter(Boolean);
      count += columns.length;
    }
    check?.add(() => cells);
    const whole = typed[text[0]];
    values.add(count, name);
    documents.add({
      id: cells[id!]?.trim() || undefined,
      text: joinText(text.map((column) => cells[column])),
      tokens: text.length === 1 && isTokens(whole) ? whole : undefined,
      metadata: count > 0 ? metadata : undefined,
    }, { layout, cells: typed.length > width ? typed.slice(0, width) : typed });
  }

  return {
    add(row) {
      const { cells } = row;
      if (isBlank(cells) && !traits.names) {
        // In a single column, an empty row is an empty text, unless only empty lines follow it.
        if (!isSingle) return;
        if (cells.length !== 1 || !traits.dialect) return void emptyLines++;
      }
      // Files that were joined end to end repeat their header.
      const mayRepeat = header && !traits.names && !isSingle;
      if (
        mayRepeat && cells.length >= usedWidth(names) &&
        cells.every((cell, column) => cell.trim() === (names[column] ?? ""))
      ) return;
      checkWidth(row);
      if (total) addDocument(total);
      total = !traits.names && isTotalsRow(cells) ? row : undefined;
      if (total) return;
      for (; emptyLines > 0; emptyLines--) addDocument({ cells: [] });
      addDocument(row);
    },
    end() {
      check?.end();
      if (total) {
        warnings.push({ code: "totals", message: `${name}: passed over the totals on ${placeOf(total.line, traits)}` });
      }
      if (short.count > 0) {
        const found = `${plural(short.count, "row")} with under ${width} cells, the first on line ${short.line}`;
        warnings.push({ code: "short-rows", message: `${name} has ${found}; the missing cells were taken as empty` });
      }
      const textColumn = text.map((column) => columnName(sample, column)).join(",");
      return { textColumn, ...id !== undefined && { idColumn: columnName(sample, id) } };
    },
  };
}

/** A list or an object, which Parquet can have in a cell. */
function isNested(cell: unknown): boolean {
  return typeof cell === "object" && cell !== null && !(cell instanceof Date || cell instanceof Uint8Array);
}

function widthError(name: string, { cells, line }: Row, width: number, traits: TableTraits): KedgeError {
  const cause = cells.length > width ? "the delimiter" : "a line break";
  const problem =
    `found ${plural(cells.length, "cell")} (${describe(cells.join(" | "))}), wanted ${width}. A cell that ` +
    `holds ${cause} needs quotes. It was read with ${traits.dialect!.description}`;
  return rowError("invalid-csv", name, line, traits, problem);
}
