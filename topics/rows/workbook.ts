// What a workbook holds: the rows, the topics, the groups, the findings and the method.
import { plural, type Warning } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { REVIEW_COLUMN } from "../dataset/labels.ts";
import { type Cell, cellText, toCell, widthOf } from "./cells.ts";
import { WORKBOOK } from "./formats.ts";
import { decimalFormat, FORMATS, type Sheet, type SheetCell, type SheetColumn } from "./sheet_xml.ts";
import {
  changesSheet,
  findingsSheet,
  groupSheets,
  methodSheet,
  SHARE_COLUMN,
  topicSheet,
  widthFor,
} from "./summary_sheets.ts";
import type { ExportSource, TypedColumn } from "./export_table.ts";
import type { Table } from "./table.ts";
import { writeXlsx } from "./xlsx.ts";

/** Each piece of a long text ends one character late if need be, so that no pair of surrogates is parted. */
const PIECE = WORKBOOK.cellLength - 1;
const WRAPPED_WIDTH = 30;

export function writeWorkbook(
  table: Table<TypedColumn>,
  { result, length }: ExportSource,
  warnings: Warning[],
): Promise<Iterable<Uint8Array>> {
  return writeXlsx([
    documentSheet(table, length, warnings),
    topicSheet(result, length),
    ...result.groupings?.flatMap((groups) => groupSheets(groups, result)) ?? [],
    ...changesSheet(result),
    ...findingsSheet(result),
    methodSheet(result),
  ]);
}

/** Its long texts are wrapped, and its column of answers offers the `choices`, which are on a hidden sheet. */
export function writeReview(
  table: Table<TypedColumn>,
  length: number,
  choices: string[],
  warnings: Warning[],
): Promise<Iterable<Uint8Array>> {
  const { columns, rows } = documentSheet(table, length, warnings);
  const longest = Math.max(...choices.map(widthOf));
  const styled = columns.map((column): SheetColumn => ({
    ...column,
    wraps: column.width >= WRAPPED_WIDTH,
    ...column.name === REVIEW_COLUMN &&
      { choices: `Choices!$A$2:$A$${choices.length + 1}`, width: widthFor(column.name, longest) },
  }));
  return writeXlsx([
    { name: "Review", columns: styled, rows },
    {
      name: "Choices",
      isHidden: true,
      columns: [{ name: "choice", width: widthFor("choice", longest) }],
      rows: choices.map((name) => [name]),
    },
  ]);
}

function documentSheet({ columns: all, rows }: Table<TypedColumn>, length: number, warnings: Warning[]): Sheet {
  const withoutShares = all.filter(({ role }) => role !== "share");
  checkLimit(length * withoutShares.length, WORKBOOK.cells, "cells", WORKBOOK.advice);
  const characters = all.reduce((total, { role, characters }) => total + (role === "input" ? characters : 0), 0);
  checkLimit(characters, WORKBOOK.characters, "characters", WORKBOOK.advice);
  const columns = length * all.length <= WORKBOOK.cells ? all : withoutShares;
  if (columns !== all) {
    const message =
      `The workbook has each row's main topic and no column for every topic, since that would take more ` +
      `than ${WORKBOOK.cells} cells; .csv and .parquet have them all`;
    warnings.push({ code: "large-workbook", message });
  }

  // A text that is too long for a cell goes on in the next ones.
  const spans = columns.map(({ longest }) => Math.max(Math.ceil(longest / PIECE), 1));
  const sheetColumns = columns.flatMap((column, at) =>
    Array.from({ length: spans[at] }, (_, piece) => ({
      ...styleOf(column),
      name: piece === 0 ? column.name.slice(0, PIECE) : `${column.name.slice(0, 200)} (part ${piece + 1})`,
    }))
  );
  checkLimit(sheetColumns.length, WORKBOOK.columns, "columns", WORKBOOK.advice);
  if (sheetColumns.length > columns.length) {
    const added = plural(sheetColumns.length - columns.length, "more column");
    const message = `A workbook's cell holds ${WORKBOOK.cellLength} characters, so longer texts go on in ${added}`;
    warnings.push({ code: "long-cells", message });
  }

  function* sheetRows(): Generator<SheetCell[]> {
    for (const cells of rows) {
      const row: SheetCell[] = [];
      columns.forEach((column, at) => {
        if (spans[at] === 1) row.push(toSheetCell(toCell(cells[at]), column));
        else row.push(...cut(cellText(toCell(cells[at])), spans[at]));
      });
      yield row;
    }
  }
  return { name: "Documents", columns: sheetColumns, rows: sheetRows() };
}

function styleOf({ name, role, type, width }: TypedColumn): Omit<SheetColumn, "name"> {
  if (role === "share") return SHARE_COLUMN;
  if (role === "tag" && type === "number") return { width: widthFor(name, 6), format: FORMATS.percent };
  return { width: widthFor(name, width) };
}

/** In a column of plain numbers, text becomes a number that shows as it was written, so that it can be summed. */
function toSheetCell(cell: Cell, { isNumeric, stored }: TypedColumn): SheetCell {
  if (stored?.isMoment && typeof cell === "string") return toCell(new Date(cell.replace(/T[^Z]*$/, "$&Z"))) ?? cell;
  // A spreadsheet would show a long whole number with an exponent, and keep only 15 of its digits.
  if (typeof cell === "number" && !isNumeric && Number.isInteger(cell) && Math.abs(cell) >= 1e11) return String(cell);
  if (!isNumeric || typeof cell !== "string" || cell === "") return cell;
  const decimals = cell.split(".")[1]?.length;
  return decimals ? { value: Number(cell), format: decimalFormat(decimals) } : Number(cell);
}

function cut(text: string, count: number): string[] {
  const edge = (piece: number): number => piece * PIECE + Number(text.codePointAt(piece * PIECE - 1)! > 0xffff);
  return Array.from({ length: count }, (_, piece) => text.slice(edge(piece), edge(piece + 1)));
}
