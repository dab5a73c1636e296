import type { Resources } from "../../core/resources.ts";
import { Spool } from "../../core/scratch.ts";
import { discard } from "./dense.ts";
import { sliceRows, type SparseMatrix, stackRows } from "./sparse.ts";

/**
 * A sparse matrix as runs of its rows, or something worked out from each run. It can be gone over many times. A shard's
 * arrays may be written over once the next is asked for.
 */
export interface Sharded<Shard> extends Iterable<Shard> {
  readonly rows: number;
  readonly cols: number;
  /** Or more. */
  readonly nonZeros: number;
}

/**
 * Works each shard out again on every pass, unless there is only one. `madeBy` names an array that `change` has made, to
 * be freed at once and not when the collector comes round.
 */
export function mapShards<From extends { rows: number }, To extends object>(
  source: Sharded<From>,
  change: (shard: From, firstRow: number) => To,
  madeBy?: (shard: To) => Float64Array,
): Sharded<To> {
  const { rows, cols, nonZeros } = source;
  let only: To | undefined;
  return {
    rows,
    cols,
    nonZeros,
    *[Symbol.iterator]() {
      if (only) return yield only;
      let firstRow = 0;
      for (const shard of source) {
        const changed = change(shard, firstRow);
        if (shard.rows === rows) only = changed;
        firstRow += shard.rows;
        yield changed;
        if (madeBy && !only) discard(madeBy(changed));
      }
    },
  };
}

/** A matrix that is all in memory, as one shard of any size. */
export function oneShard<Shard extends SparseMatrix>(shard: Shard): Sharded<Shard> {
  const { rows, cols, indices } = shard;
  return { rows, cols, nonZeros: indices.length, [Symbol.iterator]: () => [shard].values() };
}

/**
 * Each shard costs some work for every column, and several arrays of its size are in memory at once. So a matrix that
 * needs more than one is cut into smaller ones, down to this share of the most, as far as its columns allow.
 */
const SMALLER = { share: 0.25, entriesPerColumn: 10 };

type Kept = { firstRow: number; rows: number; entries: number } & ({ matrix: SparseMatrix } | { positions: number[] });

/** A sparse matrix in shards. With a `Scratch`, a matrix of several is kept there, and only one is in memory. */
export class Shards implements Sharded<SparseMatrix>, Disposable {
  rows = 0;
  cols = 0;
  nonZeros = 0;
  readonly #kept: Kept[] = [];
  readonly #resources: Resources;
  #open: { pieces: SparseMatrix[]; rows: number; entries: number } = { pieces: [], rows: 0, entries: 0 };
  /** In a shard, once it is known that there will be several. */
  #mostEntries?: number;
  #spool?: Spool;
  /** The shard that was last read, in arrays that every shard fits. */
  #loaded?: { kept: Kept; matrix: SparseMatrix };
  #room?: Pick<SparseMatrix, "offsets" | "indices" | "values">;

  /** Stacks the rows of `pieces`, which are its own from then on, and has as many columns as the widest. */
  constructor(pieces: Iterable<SparseMatrix>, resources: Resources) {
    this.#resources = resources;
    for (const piece of pieces) this.append(piece);
    this.close();
  }

  /** Stacks more rows. They count once `close` has been called. */
  append(piece: SparseMatrix): void {
    const { shardSize, scratch } = this.#resources;
    this.cols = Math.max(this.cols, piece.cols);
    for (let from = 0; from < piece.rows;) {
      const open = this.#open;
      const to = lastFitting(
        piece,
        from,
        shardSize.rows - open.rows,
        (this.#mostEntries ?? shardSize.entries) - open.entries,
        open.rows === 0,
      );
      if (to > from) open.pieces.push(sliceRows(piece, from, to));
      open.rows += to - from;
      open.entries += piece.offsets[to] - piece.offsets[from];
      if ((from = to) === piece.rows) continue;
      if (scratch) this.#spool ??= new Spool(scratch);
      if (this.#mostEntries === undefined) this.cutSmaller(this.cols);
      else this.close();
    }
  }

  /** For a matrix of `cols` columns that need not be one shard. No shard may have been ended yet. */
  cutSmaller(cols: number): void {
    const { entries } = this.#resources.shardSize;
    this.#mostEntries = Math.min(Math.max(SMALLER.share * entries, SMALLER.entriesPerColumn * cols), entries);
    const { pieces } = this.#open;
    this.#open = { pieces: [], rows: 0, entries: 0 };
    for (const piece of pieces) this.append(piece);
  }

  /** Ends the shard that is being filled. */
  close(): void {
    const { pieces, rows, entries } = this.#open;
    this.#open = { pieces: [], rows: 0, entries: 0 };
    if (rows === 0) return;
    const matrix = pieces.length === 1 ? pieces[0] : stackRows(pieces, rows, entries);
    this.#keep(matrix);
    if (this.#spool && pieces.length > 1) [matrix.indices, matrix.values].forEach(discard);
  }

  *[Symbol.iterator](): Generator<SparseMatrix> {
    for (const kept of this.#kept) yield this.#load(kept);
  }

  /** The shard that holds a row. Asking for rising rows reads each shard once. */
  around(row: number): { matrix: SparseMatrix; firstRow: number } {
    const holds = ({ firstRow, rows }: Kept): boolean => row >= firstRow && row < firstRow + rows;
    const kept = this.#loaded && holds(this.#loaded.kept) ? this.#loaded.kept : this.#kept.find(holds)!;
    return { matrix: this.#load(kept), firstRow: kept.firstRow };
  }

  /** All of it, in memory. */
  whole(): SparseMatrix {
    const matrix = this.#kept.length === 1 ? this.#load(this.#kept[0]) : stackRows(this, this.rows, this.nonZeros);
    return { ...matrix, cols: this.cols };
  }

  [Symbol.dispose](): void {
    this.#spool?.[Symbol.dispose]();
    this.#loaded = this.#room = undefined;
  }

  #keep(matrix: SparseMatrix): void {
    const { rows, offsets, indices, values } = matrix;
    const place = this.#spool ? { positions: this.#spool.append([offsets, indices, values]) } : { matrix };
    this.#kept.push({ firstRow: this.rows, rows, entries: indices.length, ...place });
    this.rows += rows;
    this.nonZeros += indices.length;
  }

  #load(kept: Kept): SparseMatrix {
    if (this.#loaded?.kept !== kept) {
      const arrays = "matrix" in kept ? kept.matrix : this.#read(kept);
      this.#loaded = {
        kept,
        matrix: {
          rows: kept.rows,
          cols: this.cols,
          offsets: arrays.offsets,
          indices: arrays.indices,
          values: arrays.values,
        },
      };
    }
    return this.#loaded.matrix;
  }

  #read({ rows, entries, positions }: Kept & { positions: number[] }): Omit<SparseMatrix, "rows" | "cols"> {
    const room = this.#room ??= this.#makeRoom();
    return {
      offsets: this.#spool!.read(room.offsets.subarray(0, rows + 1), positions[0]),
      indices: this.#spool!.read(room.indices.subarray(0, entries), positions[1]),
      values: this.#spool!.read(room.values.subarray(0, entries), positions[2]),
    };
  }

  #makeRoom(): Omit<SparseMatrix, "rows" | "cols"> {
    const most = (size: "rows" | "entries"): number => this.#kept.reduce((most, kept) => Math.max(most, kept[size]), 0);
    const entries = most("entries");
    return {
      offsets: new Uint32Array(most("rows") + 1),
      indices: new Uint32Array(entries),
      values: new Float64Array(entries),
    };
  }
}

/** Where the rows from `from` end that fit in the room that is left. An empty shard takes one row of any length. */
function lastFitting(
  { rows, offsets }: SparseMatrix,
  from: number,
  rowRoom: number,
  entryRoom: number,
  isEmpty: boolean,
): number {
  let low = from + Number(isEmpty);
  for (let high = Math.min(from + rowRoom, rows); low < high;) {
    const middle = Math.ceil((low + high) / 2);
    if (offsets[middle] - offsets[from] <= entryRoom) low = middle;
    else high = middle - 1;
  }
  return low;
}
