import { type DenseMatrix, leadingColumns } from "../solvers/dense.ts";
import { cutIntoGrid } from "../solvers/grid.ts";
import { type SparseMatrix, transpose } from "../solvers/sparse.ts";
import { addSegments } from "./kernels/blocks.ts";
import { rowsPerTile, runs, type Tile } from "./tiles.ts";
import type { Workspace } from "./workspace.ts";

/** The entries of a sparse matrix that join one tile of its rows to one tile of its columns. */
export interface Block {
  rowTile: number;
  colTile: number;
  count: number;
  cells: GPUBuffer;
  segments: number;
  /** Where each segment starts among the cells. A segment lies within one row. */
  segmentStarts: GPUBuffer;
  /** Where each row starts among the segments. */
  rowStarts: GPUBuffer;
}

const SEGMENT_LENGTH = 64;
const CELL_BYTES = 16;
// These keep every loop over segments or bands under the loop limit.
const MAX_BLOCK_CELLS = 2 ** 21;
const MAX_TILE_ROWS = 2 ** 20;

/** A block has a segment for each row and for each `SEGMENT_LENGTH` cells, and both kinds must fit in one buffer. */
function tileRows(workspace: Workspace, width: number): number {
  return Math.max(Math.min(Math.floor(rowsPerTile(workspace, width) / 2), MAX_TILE_ROWS), 1);
}

/** Where to cut `count` rows of `width` numbers into tiles. */
export function denseCuts(workspace: Workspace, count: number, width: number): number[] {
  return [...runs(count, tileRows(workspace, width)).map(({ first }) => first), count];
}

/** Where to cut the rows of `matrix` into tiles, so that its blocks, and those of its transpose, fit too. */
function sparseCuts(workspace: Workspace, { rows, offsets }: SparseMatrix, width: number): number[] {
  const maxRows = tileRows(workspace, width);
  const maxCells = Math.min(MAX_BLOCK_CELLS, workspace.tileBytes / CELL_BYTES, maxRows * SEGMENT_LENGTH);
  const cuts = [0];
  for (let row = 1, first = 0; row < rows; row++) {
    if (row - first === maxRows || offsets[row + 1] - offsets[first] > maxCells) cuts.push(first = row);
  }
  return [...cuts, rows];
}

/** Rows of `width` numbers between the cuts: zeros, or `values`. */
export function tilesBetween(workspace: Workspace, cuts: number[], width: number, values?: Float32Array): Tile[] {
  return cuts.slice(1).map((end, tile) => {
    const [firstRow, rows] = [cuts[tile], end - cuts[tile]];
    const buffer = values
      ? workspace.upload(values.subarray(firstRow * width, end * width))
      : workspace.allocate(rows * width);
    return { buffer, firstRow, rows, cols: width };
  });
}

/** The first `count` columns of a tiled matrix. */
export async function readTiles(workspace: Workspace, tiles: Tile[], count: number): Promise<DenseMatrix> {
  const { firstRow, rows, cols } = tiles.at(-1)!;
  const values = new Float32Array((firstRow + rows) * cols);
  // One at a time, since a staging buffer has a limit too.
  for (const tile of tiles) {
    const [bytes] = await workspace.read(tile.buffer);
    values.set(new Float32Array(bytes, 0, tile.rows * cols), tile.firstRow * cols);
  }
  return leadingColumns(values, cols, count);
}

/** A sharded matrix on the device, by rows and, where that was asked for, by columns. */
export interface Uploaded {
  rowCuts: number[];
  byRow: Block[];
  byCol: Block[];
}

/** Uploads one shard at a time, so that the host never holds more. A shard's `damped` values are its cells' second. */
export function uploadSharded(
  workspace: Workspace,
  shards: Iterable<SparseMatrix & { damped?: Float64Array }>,
  colCuts: number[],
  width: number,
  withColumns: boolean,
): Uploaded {
  const { rowCuts, byRow, byCol }: Uploaded = { rowCuts: [0], byRow: [], byCol: [] };
  for (const shard of shards) {
    const cuts = sparseCuts(workspace, shard, width);
    const [firstTile, firstRow] = [rowCuts.length - 1, rowCuts.at(-1)!];
    for (const cut of cuts.slice(1)) rowCuts.push(firstRow + cut);
    for (const block of uploadBlocks(workspace, shard, cuts, colCuts, shard.damped)) {
      byRow.push({ ...block, rowTile: firstTile + block.rowTile });
    }
    if (!withColumns) continue;
    const damped = shard.damped && transpose({ ...shard, values: shard.damped }).values;
    for (const block of uploadBlocks(workspace, transpose(shard), colCuts, cuts, damped)) {
      byCol.push({ ...block, colTile: firstTile + block.colTile });
    }
  }
  return { rowCuts, byRow, byCol };
}

/** The blocks that hold any entry. A cell's second value is from `alternative`, in the order of the matrix's own. */
export function uploadBlocks(
  workspace: Workspace,
  matrix: SparseMatrix,
  rowCuts: number[],
  colCuts: number[],
  alternative: Float64Array = matrix.values,
): Block[] {
  const { starts, rows, sources } = cutIntoGrid(matrix, rowCuts, colCuts);
  const across = colCuts.length - 1;
  return Array.from(starts.subarray(1)).flatMap((end, block) => {
    const [start, rowTile, colTile] = [starts[block], Math.floor(block / across), block % across];
    const count = end - start;
    if (count === 0) return [];
    const cells = new Uint32Array(4 * count);
    const values = new Float32Array(cells.buffer);
    const rowStarts = new Uint32Array(rowCuts[rowTile + 1] - rowCuts[rowTile] + 1);
    const segmentStarts: number[] = [];
    for (let cell = 0, opened = 0; cell < count; cell++) {
      const source = sources[start + cell];
      const row = cells[4 * cell] = rows[start + cell] - rowCuts[rowTile];
      cells[4 * cell + 1] = matrix.indices[source] - colCuts[colTile];
      values[4 * cell + 2] = matrix.values[source];
      values[4 * cell + 3] = alternative[source];
      if (cell > 0 && row === cells[4 * opened] && cell - opened < SEGMENT_LENGTH) continue;
      segmentStarts.push(opened = cell);
      rowStarts[row + 1]++;
    }
    for (let row = 1; row < rowStarts.length; row++) rowStarts[row] += rowStarts[row - 1];
    return {
      rowTile,
      colTile,
      count,
      cells: workspace.upload(cells),
      segments: segmentStarts.push(count) - 1,
      segmentStarts: workspace.upload(Uint32Array.from(segmentStarts)),
      rowStarts: workspace.upload(rowStarts),
    };
  });
}

/** Room for a row of `width` numbers for each segment of any one of `blocks`. */
export function allocateParts(workspace: Workspace, blocks: Block[], width: number): GPUBuffer {
  return workspace.allocate(blocks.reduce((most, { segments }) => Math.max(most, segments), 0) * width);
}

/** Adds what was summed for each segment of `block` to its row of `out`. */
export function addParts(workspace: Workspace, { rowTile, rowStarts }: Block, parts: GPUBuffer, out: Tile[]): void {
  const { rows, cols, buffer } = out[rowTile];
  workspace.run(addSegments, rows * cols / 4, { rows, quads: cols / 4, rowStarts, parts, out: buffer });
}
