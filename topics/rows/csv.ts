// CSV that a program reads back as it was, and that is safe to open in a spreadsheet.
import type { DocumentTopics } from "../result.ts";
import { cellText, toCell } from "./cells.ts";
import { programColumns, type Table, toTable } from "./table.ts";

/** For programs, a share has this many decimals. */
const DECIMALS = 8;
export const SHARE_UNITS: number = 10 ** DECIMALS;
const ZERO = 48;

/** What a spreadsheet would run as a formula. A signed number is none. */
const FORMULA = /^(?![+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/i;
/** A semicolon and a tab are among these, or a spreadsheet that splits on those would find a formula in the cell. */
const NEEDS_QUOTES = /[",;\t\r\n\ufeff]|^\s|\s$/;

/** A cell's text as it is, behind an apostrophe only where a spreadsheet would run it. Quotes do not prevent that. */
export function csvCell(text: string): string {
  const guard = FORMULA.test(text) ? "'" : "";
  return guard || NEEDS_QUOTES.test(text) ? `"${guard}${text.replaceAll('"', '""')}"` : text;
}

/** The header, and then a piece for each row. `start` goes ahead of them all. */
export function* writeCsv(
  { columns, rows }: Table,
  { start = "", lineEnd = "\n", decimals = DECIMALS } = {},
): Generator<string> {
  yield `${start}${columns.map(({ name }) => csvCell(name)).join(",")}${lineEnd}`;
  const [first, topics] = [
    columns.findIndex(({ role }) => role === "share"),
    columns.filter(({ role }) => role === "share").length,
  ];
  const spellShares = shareSpeller(first, topics, decimals);
  for (const cells of rows) {
    let line = "";
    for (let at = 0; at < cells.length; at++) {
      if (at > 0) line += ",";
      const cell = toCell(cells[at]);
      if (at === first && cell !== null) {
        line += spellShares(cells as number[]);
        at += topics - 1;
      } else line += typeof cell === "string" ? csvCell(cell) : cellText(cell);
    }
    yield line + lineEnd;
  }
}

/** The table for programs, as CSV. */
export function programCsv(
  names: readonly string[],
  rows: Iterable<DocumentTopics>,
  keys: Parameters<typeof programColumns>[1],
): Generator<string> {
  return writeCsv(toTable(programColumns(names, keys), rows));
}

/** Shares are most of a file, and `toFixed` would take longer than finding them. */
function shareSpeller(first: number, topics: number, decimals: number): (cells: readonly number[]) => string {
  const bytes = new TextEncoder().encode(Array(topics).fill((0).toFixed(decimals)).join(","));
  const [decoder, scale] = [new TextDecoder(), 10 ** decimals];
  return (cells) => {
    for (let topic = 0, start = 0; topic < topics; topic++, start += decimals + 3) {
      let units = Math.round(cells[first + topic] * scale) | 0;
      for (let at = start + decimals + 1; at > start + 1; at--, units = units / 10 | 0) bytes[at] = ZERO + units % 10;
      bytes[start] = ZERO + units;
    }
    return decoder.decode(bytes);
  };
}
