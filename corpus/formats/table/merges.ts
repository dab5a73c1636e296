import type { Reading } from "../reading.ts";

/** A merged cell, by its first column and its rows. */
export interface Merge {
  column: number;
  first: number;
  last: number;
}

/** A cell that spans several rows belongs to each of them. One that spans columns, as a title does, stays in its first. */
export class MergedCells {
  readonly #reading: Reading;
  readonly #waiting: Merge[];
  #open: (Merge & { value: unknown })[] = [];

  constructor(merges: Merge[], reading: Reading) {
    this.#waiting = merges.toSorted((a, b) => b.first - a.first);
    this.#reading = reading;
  }

  /** Fills in a row's cells, for rows in rising order. Returns whether a merged cell starts in this one. */
  fill(cells: unknown[], line: number): boolean {
    if (this.#open.length > 0) this.#open = this.#open.filter(({ last }) => last >= line);
    for (const { column, value } of this.#open) {
      const { allowance, name } = this.#reading;
      allowance.repeat(String(value).length + Math.max(column - cells.length, 0), name);
      cells[column] ||= value;
    }
    let starts = false;
    while (this.#waiting.length > 0 && this.#waiting.at(-1)!.first <= line) {
      const merge = this.#waiting.pop()!;
      const value = merge.first === line ? cells[merge.column] ?? "" : "";
      if (value !== "") this.#open.push({ ...merge, value });
      starts ||= value !== "";
    }
    return starts;
  }
}
