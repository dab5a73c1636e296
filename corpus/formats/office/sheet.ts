import { checkLimit } from "../../../core/limits.ts";
import { spellCell } from "../../input_rows.ts";
import { detach } from "../../text/folding.ts";
import type { Reading } from "../reading.ts";
import { type Merge, MergedCells } from "../table/merges.ts";
import type { Row } from "../table/rows.ts";
import { type Cell, type NumberReader, RichText } from "./cells.ts";
import type { Attributes, OfficePackage } from "./package.ts";

/** A spreadsheet shows this many digits, and what follows them is rounding. */
const DIGITS = 15;

export interface Workbook {
  office: OfficePackage;
  strings: string[];
  styles: (NumberReader | undefined)[];
  reading: Reading;
}

export interface SheetListener {
  /** Gets the rows that hold anything. */
  onRow(row: Row): void;
  /** Gets the address of each formula that was saved without its value. */
  onBareFormula?(address: string): void;
  /** Gets the number of each hidden row that holds anything. */
  onHiddenRow?(line: number): void;
  hasEnough?(share: number): boolean;
}

/** From 0, for an address such as AB12. */
function columnOf(address: string): number {
  let column = 0;
  for (let at = 0; address.charCodeAt(at) >= 65; at++) column = 26 * column + (address.charCodeAt(at) & 31);
  return column - 1;
}

/** A sheet lists its merged cells after its rows. A quick pass finds them first, so that no row need be kept. */
export async function findMerges({ office, reading }: Workbook, path: string): Promise<Merge[]> {
  const pattern = /<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)["']/g;
  const merges: Merge[] = [];
  let rest = "";
  for await (const [piece] of office.pieces(path)) {
    const text = rest + piece;
    const end = Math.max(text.lastIndexOf(">") + 1, text.length - 100);
    rest = text.slice(end);
    if (!text.includes("mergeCell")) continue;
    for (const [, letters, first, last] of text.slice(0, end).matchAll(pattern)) {
      reading.values.add(1, reading.name);
      merges.push({ column: columnOf(letters), first: Number(first), last: Number(last) });
    }
  }
  return merges;
}

export function readSheet(book: Workbook, path: string, merges: Merge[], listener: SheetListener): Promise<void> {
  const { name, limits, allowance } = book.reading;
  const rich = new RichText(book.reading);
  const merged = new MergedCells(merges, book.reading);
  let typed: Cell[] = [];
  let cell: Attributes = {};
  let [line, column, isFormula, isHidden] = [0, -1, false, false];

  function endCell(): void {
    const text = rich.take();
    if (text === "" && isFormula && cell.t !== "str") listener.onBareFormula?.(cell.r ?? `row ${line}`);
    if (text === "") return;
    const value = valueOf(text, cell, book);
    if (value === "") return;
    checkLimit(column + 1, limits.columns, "columns");
    allowance.repeat(Math.max(column - typed.length, 0) + (cell.t === "s" ? String(value).length : 0), name);
    while (typed.length < column) typed.push(null);
    typed[column] = value;
  }

  return book.office.parse(path, {
    open(element, attributes) {
      rich.open(element);
      if (element === "c") {
        cell = attributes;
        column = cell.r ? Math.max(columnOf(cell.r), 0) : column + 1;
        isFormula = false;
        rich.take();
      } else if (element === "f") {
        isFormula = true;
      } else if (element === "row") {
        line = Math.max(Number(attributes.r) || 0, line + 1);
        isHidden = attributes.hidden === "1" || attributes.hidden === "true";
        column = -1;
        typed = [];
      }
    },
    text: rich.text,
    close(element) {
      rich.close(element);
      if (element === "c") endCell();
      if (element !== "row" || typed.length === 0) return;
      if (isHidden) listener.onHiddenRow?.(line);
      const hasMerge = merged.fill(typed, line);
      listener.onRow({ cells: Array.from(typed, spellCell), typed, line, hasMerge });
    },
    hasEnough: listener.hasEnough,
  });
}

function valueOf(text: string, { t: type, s: style }: Attributes, { strings, styles }: Workbook): Cell {
  if (type === "s") {
    const shared = strings[Number(text)];
    if (shared === undefined) throw new Error("a cell points at a text that is missing");
    return shared;
  }
  if (type === "b") return text === "1" || text === "true";
  if (type === "d" && /^\d{4}-\d\d-\d\d/.test(text)) return new Date(text.replace(/(T[\d:.]+)$/, "$1Z"));
  const number = type === undefined || type === "n" ? Number(text) : NaN;
  // A long id keeps its digits.
  if (!Number.isFinite(number) || (!Number.isSafeInteger(number) && /^-?\d+$/.test(text))) return detach(text);
  const isRounded = text.length > DIGITS && !Number.isInteger(number);
  return styles[Number(style ?? 0)]?.(number) ?? (isRounded ? Number(number.toPrecision(DIGITS)) : number);
}
