import type { Sharded } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Workspace } from "../device/workspace.ts";
import { addSegments, markRows } from "../kernels/blocks.ts";
import { gatherRows } from "../kernels/dense.ts";
import { cutIntoBlocks } from "./host_blocks.ts";
import { cutsEvery, rowsPerTile, type Tile } from "./tiles.ts";

/** The entries of a sparse matrix that join one tile of its rows to one tile of its columns. */
export interface Block extends Segments {
  rowTile: number;
  colTile: number;
  /** How many cells it has. They are in the order of their rows. */
  count: number;
  cellRows: GPUBuffer;
  cellCols: GPUBuffer;
  values: GPUBuffer;
}

export interface RowBlock extends Block {
  /** Other values for the same cells, or else the same buffer. */
  damped: GPUBuffer;
}

/** The transpose of a `RowBlock`, whose damped values it has. */
export interface ColumnBlock extends Block {
  /** Where each cell is in that block. */
  sources: GPUBuffer;
}

interface Segments {
  segments: number;
  /** Where each segment starts among the cells. A segment lies within one row. */
  segmentStarts: GPUBuffer;
  /** Where each row starts among the segments. */
  rowStarts: GPUBuffer;
}

const SEGMENT_LENGTH = 64;
/** The most that any one buffer holds for a cell: the two factors of a refinement pass. */
const CELL_BYTES = 8;
// These keep every loop over segments or bands under the loop limit.
const MAX_BLOCK_CELLS = 2 ** 21;
const MAX_TILE_ROWS = 2 ** 20;

/** A block has a segment for each row and for each `SEGMENT_LENGTH` cells, and both kinds must fit in one buffer. */
function tileRows(workspace: Workspace, width: number): number {
  return Math.max(Math.min(Math.floor(rowsPerTile(workspace, width) / 2), MAX_TILE_ROWS), 1);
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

type SparseRows = SparseMatrix & { damped?: Float64Array };

/** What is sent of a block. The device works out the rest. */
interface PackedBlock extends Omit<RowBlock, "cellRows"> {
  rows: number;
  /** The order of its transpose's cells, where that was asked for. */
  transposed?: Segments & Pick<ColumnBlock, "sources">;
}

/** A sharded matrix on the device. */
export interface Uploaded {
  rowCuts: number[];
  colCuts: number[];
  blocks: PackedBlock[];
}

/** Uploads one shard at a time, so that the host never holds more. */
export function uploadSharded(
  workspace: Workspace,
  shards: Sharded<SparseRows>,
  width: number,
  withColumns: boolean,
): Uploaded {
  const colCuts = cutsEvery(shards.cols, tileRows(workspace, width));
  const { rowCuts, blocks }: Uploaded = { rowCuts: [0], colCuts, blocks: [] };
  for (const shard of shards) {
    const cuts = sparseCuts(workspace, shard, width);
    const [firstTile, firstRow] = [rowCuts.length - 1, rowCuts.at(-1)!];
    for (const cut of cuts.slice(1)) rowCuts.push(firstRow + cut);
    for (const block of uploadBlocks(workspace, shard, cuts, colCuts, withColumns)) {
      blocks.push({ ...block, rowTile: firstTile + block.rowTile });
    }
  }
  return { rowCuts, colCuts, blocks };
}

/** The blocks that hold any entry. */
export function uploadBlocks(
  workspace: Workspace,
  matrix: SparseRows,
  rowCuts: number[],
  colCuts: number[],
  withColumns = false,
): PackedBlock[] {
  return Array.from(cutIntoBlocks(matrix, rowCuts, colCuts), ({ rowTile, colTile, offsets, cols, pick }) => {
    const values = workspace.upload(pick(matrix.values));
    return {
      rowTile,
      colTile,
      rows: offsets.length - 1,
      count: cols.length,
      cellCols: workspace.upload(cols),
      values,
      damped: matrix.damped ? workspace.upload(pick(matrix.damped)) : values,
      ...uploadSegments(workspace, offsets),
      ...withColumns && { transposed: uploadOrder(workspace, cols, colCuts[colTile + 1] - colCuts[colTile]) },
    };
  });
}

/** The device has the cells already, so a transpose needs only their new order. `cols` has their columns. */
function uploadOrder(workspace: Workspace, cols: Uint32Array, colCount: number): PackedBlock["transposed"] {
  const count = cols.length;
  const offsets = new Uint32Array(colCount + 1);
  for (let cell = 0; cell < count; cell++) offsets[cols[cell] + 1]++;
  for (let col = 0; col < colCount; col++) offsets[col + 1] += offsets[col];
  const next = offsets.slice();
  const order = new Uint32Array(count);
  for (let cell = 0; cell < count; cell++) order[next[cols[cell]]++] = cell;
  return { sources: workspace.upload(order), ...uploadSegments(workspace, offsets) };
}

/** The blocks by rows and, in the same order, by columns. What this adds to them is in `workspace`. */
export function unpack(workspace: Workspace, blocks: PackedBlock[]): { byRow: RowBlock[]; byCol: ColumnBlock[] } {
  const byCol: ColumnBlock[] = [];
  const byRow = blocks.map(({ transposed, ...packed }) => {
    const { count, rowTile: colTile, colTile: rowTile } = packed;
    const block = { ...packed, cellRows: workspace.allocate(count) };
    workspace.run(markRows, block.segments, block);
    if (!transposed) return block;
    const [cellRows, cellCols, values] = [block.cellCols, block.cellRows, block.damped].map((cells) => {
      const reordered = workspace.allocate(count);
      transposeCells(workspace, { ...transposed, count }, 1, cells, reordered);
      return reordered;
    });
    byCol.push({ ...transposed, rowTile, colTile, count, cellRows, cellCols, values });
    return block;
  });
  return { byRow, byCol };
}

/** Copies `width` numbers for each cell from the order of a block's rows to that of its columns. */
export function transposeCells(
  workspace: Workspace,
  { count, sources: list }: Pick<ColumnBlock, "count" | "sources">,
  width: number,
  byRow: GPUBuffer,
  byCol: GPUBuffer,
): void {
  const whole = { listStart: 0, firstRow: 0, rows: count, cols: width };
  workspace.run(gatherRows, count * width, { ...whole, count, list, tile: byRow, block: byCol });
}

/** Cuts the rows that start at `offsets` into segments. */
function uploadSegments(workspace: Workspace, offsets: Uint32Array): Segments {
  const rowStarts = new Uint32Array(offsets.length);
  const starts: number[] = [];
  for (let row = 1; row < offsets.length; row++) {
    for (let cell = offsets[row - 1]; cell < offsets[row]; cell += SEGMENT_LENGTH) starts.push(cell);
    rowStarts[row] = starts.length;
  }
  return {
    segments: starts.push(offsets.at(-1)!) - 1,
    segmentStarts: workspace.upload(Uint32Array.from(starts)),
    rowStarts: workspace.upload(rowStarts),
  };
}

/** Room for a row of `width` numbers for each segment of any one of `blocks`. */
export function allocateParts(workspace: Workspace, blocks: Block[], width: number): GPUBuffer {
  return workspace.allocate(blocks.reduce((most, { segments }) => Math.max(most, segments), 0) * width);
}

/** Adds what was summed for each segment of `block` to its row of `out`, times that row of `scales`. */
export function addParts(workspace: Workspace, block: Block, parts: GPUBuffer, out: Tile[], scales?: Tile[]): void {
  const { rows, cols, buffer } = out[block.rowTile];
  const scaling = { isScaled: Number(!!scales), scales: scales?.[block.rowTile].buffer ?? parts };
  workspace.run(addSegments, rows * cols / 4, { ...block, ...scaling, rows, quads: cols / 4, parts, out: buffer });
}
