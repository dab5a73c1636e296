import { resized } from "../core/portable.ts";
import type { Resources } from "../core/resources.ts";
import { Spool } from "../core/scratch.ts";
import { Shards } from "../solvers/matrix/shards.ts";
import { fromEntries, type SparseMatrix } from "../solvers/matrix/sparse.ts";
import type { SparseInput } from "./corpus.ts";
import { EntryList } from "./entry_list.ts";

/** Entries that were set aside together, sorted by row. */
interface Run {
  firstRow: number;
  lastRow: number;
  /** Of its offsets, indices and values. */
  positions: number[];
}

/** The most entries in a matrix of counts. */
export function entryLimit({ limits, scratch }: Resources): number {
  return scratch ? limits.streamedNonZeros : limits.nonZeros;
}

/** Checked counts, gathered in any order. With a `Scratch`, a long list is sorted there, a run at a time. */
export class CountList {
  length = 0;
  /** The most entries that it takes. */
  readonly limit: number;
  readonly #resources: Resources;
  readonly #entries: EntryList;
  readonly #runs: Run[] = [];
  #spool?: Spool;
  /** How many entries each row has in the runs. */
  #rowSizes = new Uint32Array();

  constructor(resources: Resources) {
    this.#resources = resources;
    this.#entries = new EntryList(resources.limits.nonZeros);
    this.limit = entryLimit(resources);
  }

  push(row: number, col: number, count: number): void {
    const { shardSize, scratch } = this.#resources;
    if (this.#entries.length === shardSize.entries && scratch) this.#setAside();
    this.#entries.push(row, col, count);
    this.length++;
  }

  finish([rows, cols]: readonly number[]): SparseInput | Shards {
    if (!this.#spool) return { shape: [rows, cols], ...this.#entries.entries() };
    this.#setAside();
    using _ = this.#spool;
    return new Shards(this.#merge(rows, cols), this.#resources);
  }

  #setAside(): void {
    const entries = this.#entries.entries();
    let [firstRow, lastRow, cols] = [Infinity, 0, 0];
    for (let entry = 0; entry < entries.rows.length; entry++) {
      firstRow = Math.min(firstRow, entries.rows[entry]);
      lastRow = Math.max(lastRow, entries.rows[entry]);
      cols = Math.max(cols, entries.cols[entry] + 1);
    }
    for (let entry = 0; entry < entries.rows.length; entry++) entries.rows[entry] -= firstRow;
    const { rows, offsets, indices, values } = fromEntries(lastRow + 1 - firstRow, cols, entries);
    if (this.#rowSizes.length <= lastRow) {
      this.#rowSizes = new Uint32Array(resized(this.#rowSizes.buffer, 8 * (lastRow + 1)));
    }
    for (let row = 0; row < rows; row++) this.#rowSizes[firstRow + row] += offsets[row + 1] - offsets[row];
    this.#spool ??= new Spool(this.#resources.scratch);
    this.#runs.push({ firstRow, lastRow, positions: this.#spool.append([offsets, indices, values]) });
    this.#entries.length = 0;
  }

  /** About a shard of rows at a time, each with its entries from every run. */
  *#merge(rows: number, cols: number): Generator<SparseMatrix> {
    const spool = this.#spool!;
    for (let from = 0, to = 0; from < rows; from = to) {
      let size = 0;
      while (to < rows && size < this.#resources.shardSize.entries / 2) size += this.#rowSizes[to++] ?? 0;
      const entries = { rows: new Uint32Array(size), cols: new Uint32Array(size), values: new Float64Array(size) };
      let filled = 0;
      for (const { firstRow, lastRow, positions } of this.#runs) {
        const [first, end] = [Math.max(from, firstRow), Math.min(to, lastRow + 1)];
        if (first >= end) continue;
        const offsets = spool.read(new Uint32Array(end - first + 1), positions[0], first - firstRow);
        const count = offsets[end - first] - offsets[0];
        spool.read(entries.cols.subarray(filled, filled + count), positions[1], offsets[0]);
        spool.read(entries.values.subarray(filled, filled + count), positions[2], offsets[0]);
        for (let row = first; row < end; row++) {
          entries.rows.fill(row - from, filled, filled += offsets[row - first + 1] - offsets[row - first]);
        }
      }
      yield fromEntries(to - from, cols, entries);
    }
  }
}
