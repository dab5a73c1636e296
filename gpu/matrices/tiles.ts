import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { Workspace } from "../device/workspace.ts";
import { WIDE } from "../kernels/common.ts";
import { BLOCK, keepLeadingColumns, matrixProduct, rowProducts } from "../kernels/dense.ts";

/** Consecutive rows of a dense matrix, in one buffer. */
export interface Tile {
  buffer: GPUBuffer;
  firstRow: number;
  rows: number;
  cols: number;
}

/** Cuts `count` items into consecutive runs of at most `size`. */
export function runs(count: number, size: number): { first: number; length: number }[] {
  return Array.from({ length: Math.ceil(count / size) }, (_, run) => ({
    first: run * size,
    length: Math.min(size, count - run * size),
  }));
}

/** Where those runs start, and then `count`. */
export function cutsEvery(count: number, size: number): number[] {
  return [...runs(count, size).map(({ first }) => first), count];
}

/** How many rows of `cols` numbers fit in one buffer. */
export function rowsPerTile(workspace: Workspace, cols: number): number {
  return Math.max(Math.floor(workspace.tileBytes / (4 * cols)), 1);
}

/** A dense matrix on the device: zeros, or `values`, row after row. */
export function createTiles(
  workspace: Workspace,
  rows: number,
  cols: number,
  values?: Float64Array | Float32Array,
): Tile[] {
  return tilesBetween(workspace, cutsEvery(rows, rowsPerTile(workspace, cols)), cols, values);
}

/** The same, cut where the caller says. */
export function tilesBetween(
  workspace: Workspace,
  cuts: number[],
  cols: number,
  values?: Float64Array | Float32Array,
): Tile[] {
  return cuts.slice(1).map((end, tile) => {
    const [firstRow, rows] = [cuts[tile], end - cuts[tile]];
    const buffer = values
      ? workspace.upload(values.subarray(firstRow * cols, end * cols))
      : workspace.allocate(rows * cols);
    return { buffer, firstRow, rows, cols };
  });
}

/** The first `count` columns of a tiled matrix. The rest stay on the device. */
export async function readTiles(workspace: Workspace, tiles: Tile[], count: number): Promise<DenseMatrix> {
  const result = zeros(heightOf(tiles), count);
  // One at a time, since a staging buffer has a limit too.
  for (const { buffer: tile, firstRow, rows, cols } of tiles) {
    const out = workspace.allocate(rows * count);
    workspace.run(keepLeadingColumns, rows * count, { tile, rows, cols, count, out });
    const [bytes] = await workspace.read(out);
    result.values.set(new Float32Array(bytes, 0, rows * count), firstRow * count);
    workspace.release(out);
  }
  return result;
}

export function heightOf(tiles: Tile[]): number {
  return tiles.reduce((total, { rows }) => total + rows, 0);
}

/** The tiles of a matrix's first `rows` rows. */
export function leadingRows(tiles: Tile[], rows: number): Tile[] {
  return tiles.filter(({ firstRow }) => firstRow < rows)
    .map((tile) => ({ ...tile, rows: Math.min(tile.rows, rows - tile.firstRow) }));
}

/** The buffer that holds `row`, and where the row starts in it. */
export function locateRow(tiles: Tile[], row: number): [GPUBuffer, number] {
  const { buffer, firstRow, cols } = tiles.findLast(({ firstRow }) => firstRow <= row)!;
  return [buffer, (row - firstRow) * cols];
}

/** out[row] = that row · `vector`, or its squared norm where there is no vector. */
export function multiplyRows(workspace: Workspace, tiles: Tile[], vector: GPUBuffer | null, out: GPUBuffer): void {
  for (const { buffer: matrix, firstRow: outStart, rows, cols } of tiles) {
    const operands = { matrix, vector: vector ?? matrix, squared: Number(vector === null) };
    workspace.run(rowProducts, rows * WIDE, { rows, cols, outStart, out, ...operands });
  }
}

/** A matrix inside a buffer: entry (i, j) is at `start + i * rowStep + j * colStep`. */
export interface View {
  buffer: GPUBuffer;
  start?: number;
  rowStep: number;
  colStep?: number;
}

/** out = alpha · a · b, or with `keep` out += alpha · a · b. */
export interface Product {
  rows: number;
  cols: number;
  depth: number;
  a: View;
  b: View;
  out: Omit<View, "colStep">;
  alpha?: number;
  keep?: boolean;
  /** Skips the blocks of columns that are not live in this round. */
  only?: { liveUntil: GPUBuffer; round: number };
}

/** Keeps a lane of `matrixProduct` under the loop limit. */
const MAX_DEPTH = 16384;

export function multiplyMatrices(workspace: Workspace, product: Product): void {
  const { rows, cols, depth, a, b, out, alpha = 1, keep = false, only } = product;
  const blocks = Math.ceil(rows / BLOCK) * Math.ceil(cols / BLOCK);
  for (const { first, length } of runs(depth, MAX_DEPTH)) {
    workspace.run(matrixProduct, blocks * matrixProduct.lanes, {
      rows,
      cols,
      depth: length,
      a: a.buffer,
      aStart: (a.start ?? 0) + first * (a.colStep ?? 1),
      aRowStep: a.rowStep,
      aColStep: a.colStep ?? 1,
      b: b.buffer,
      bStart: (b.start ?? 0) + first * b.rowStep,
      bRowStep: b.rowStep,
      bColStep: b.colStep ?? 1,
      out: out.buffer,
      outStart: out.start ?? 0,
      outRowStep: out.rowStep,
      alpha,
      keep: Number(keep || first > 0),
      liveUntil: only?.liveUntil ?? a.buffer,
      round: only?.round ?? 0,
    });
  }
}
