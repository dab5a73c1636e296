// CSV that a program reads back as it was, and that is safe to open in a spreadsheet.
import { cellText, toCell } from "./cells.ts";
import { csvCell } from "./csv_cell.ts";
import type { Table } from "./table.ts";

/** Without it, Excel reads the file in the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

export function* writeCsv({ columns, rows }: Table): Generator<string> {
  yield `${BYTE_ORDER_MARK}${columns.map(({ name }) => csvCell(name)).join(",")}\r\n`;
  for (const { cells } of rows) {
    yield `${cells.map(toCell).map((cell) => typeof cell === "string" ? csvCell(cell) : cellText(cell)).join(",")}\r\n`;
  }
}
