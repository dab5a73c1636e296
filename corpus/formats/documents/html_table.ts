import { checkLimit } from "../../../core/limits.ts";
import type { Reading } from "../reading.ts";
import { type Merge, MergedCells } from "../table/merges.ts";
import type { Row } from "../table/rows.ts";

/** The HTML standard's own bound. */
const MAX_COLUMN_SPAN = 1000;

/** Puts the cells of one `table` element in their places. */
export class HtmlTable {
  /** Of all its text. */
  length = 0;
  readonly #reading: Reading;
  readonly #grid: string[][] = [];
  readonly #merges: Merge[] = [];
  /** For each column, the last row that a cell from above covers. */
  readonly #covered: number[] = [];
  #cell?: { column: number; text: string };

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  open(element: string, { colspan, rowspan }: Record<string, string>): void {
    const isCell = element === "td" || element === "th";
    if (element === "tr" || (isCell && this.#grid.length === 0)) this.#grid.push([]);
    if (!isCell) return;
    const { name, limits, allowance } = this.#reading;
    const [line, row] = [this.#grid.length, this.#grid.at(-1)!];
    const before = row.length;
    while (this.#covered[row.length] >= line) row.push("");
    const [across, down] = [colspan, rowspan].map((span) => Math.max(parseInt(span) || 1, 1));
    this.#cell = { column: row.length, text: "" };
    if (across > 1 || down > 1) this.#merges.push({ column: row.length, first: line, last: line + down - 1 });
    for (let left = Math.min(across, MAX_COLUMN_SPAN); left > 0; left--) {
      this.#covered[row.push("") - 1] = line + down - 1;
    }
    checkLimit(row.length, limits.columns, "columns");
    allowance.repeat(8 * (row.length - before), name);
  }

  write(text: string): void {
    if (this.#cell) this.#cell.text += text;
  }

  close(element: string, tidy: (text: string) => string): void {
    if (!this.#cell || (element !== "td" && element !== "th")) return;
    const text = tidy(this.#cell.text);
    this.#grid.at(-1)![this.#cell.column] = text;
    this.length += text.length + 1;
    this.#cell = undefined;
  }

  rows(): Row[] {
    const merged = new MergedCells(this.#merges, this.#reading);
    return this.#grid.map((cells, at) => {
      const hasMerge = cells.some(Boolean) && merged.fill(cells, at + 1);
      return { cells: Array.from(cells, (cell) => cell ?? ""), line: at + 1, hasMerge };
    });
  }
}
