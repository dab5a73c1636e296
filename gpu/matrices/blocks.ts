import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Workspace } from "../device/workspace.ts";
import { addSegments, markRows } from "../kernels/blocks.ts";
import { gatherRows } from "../kernels/dense.ts";
import { orderByBlock } from "./block_order.ts";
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
  /** Other values for the same cells, or else the same buffer. */
  damped: GPUBuffer;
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

/** Where to cut `count` rows of `width` numbers into tiles. */
export function denseCuts(workspace: Workspace, count: number, width: number): number[] {
  return cutsEvery(count, tileRows(workspace, width));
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

/** A sharded matrix on the device, by rows and, where that was asked for, by columns. */
export interface Uploaded {
  rowCuts: number[];
  byRow: Block[];
  byCol: Block[];
}

/** Uploads one shard at a time, so that the host never holds more. */
export function uploadSharded(
  workspace: Workspace,
  shards: Iterable<SparseRows>,
  colCuts: number[],
  width: number,
  withColumns: boolean,
): Uploaded {
  const { rowCuts, byRow, byCol }: Uploaded = { rowCuts: [0], byRow: [], byCol: [] };
  for (const shard of shards) {
    const cuts = sparseCuts(workspace, shard, width);
    const [firstTile, firstRow] = [rowCuts.length - 1, rowCuts.at(-1)!];
    for (const cut of cuts.slice(1)) rowCuts.push(firstRow + cut);
    const blocks = uploadBlocks(workspace, shard, cuts, colCuts, withColumns);
    for (const block of blocks.byRow) byRow.push({ ...block, rowTile: firstTile + block.rowTile });
    for (const block of blocks.byCol) byCol.push({ ...block, colTile: firstTile + block.colTile });
  }
  return { rowCuts, byRow, byCol };
}

/** The blocks that hold any entry. */
export function uploadBlocks(
  workspace: Workspace,
  matrix: SparseRows,
  rowCuts: number[],
  colCuts: number[],
  withColumns = false,
): Omit<Uploaded, "rowCuts"> {
  const order = orderByBlock(matrix, rowCuts, colCuts);
  const across = colCuts.length - 1;
  const [byRow, byCol]: Block[][] = [[], []];
  for (let place = 0; place + 1 < order.starts.length; place++) {
    const [start, end] = order.starts.subarray(place);
    if (start === end) continue;
    const [rowTile, colTile, count] = [Math.floor(place / across), place % across, end - start];
    const [firstRow, firstCol] = [rowCuts[rowTile], colCuts[colTile]];
    const sources = order.sources.subarray(start, end);
    const cols = sources.map((source) => matrix.indices[source] - firstCol);
    const rows = rowCuts[rowTile + 1] - firstRow;
    const values = workspace.upload(pick(matrix.values, sources));
    const block = {
      rowTile,
      colTile,
      count,
      cellRows: workspace.allocate(count),
      cellCols: workspace.upload(cols),
      values,
      damped: matrix.damped ? workspace.upload(pick(matrix.damped, sources)) : values,
      ...uploadSegments(workspace, offsetsOf(order.rows.subarray(start, end), firstRow, rows)),
    };
    workspace.run(markRows, block.segments, { ...block, rows });
    byRow.push(block);
    if (withColumns) byCol.push(transposeBlock(workspace, block, cols, colCuts[colTile + 1] - firstCol));
  }
  return { byRow, byCol };
}

/** The device has the cells already, so it is sent only their new order. `cols` is the host's copy of their columns. */
function transposeBlock(workspace: Workspace, block: Block, cols: Uint32Array, colCount: number): Block {
  const { count } = block;
  const offsets = offsetsOf(cols, 0, colCount);
  const next = offsets.slice();
  const order = new Uint32Array(count);
  for (let cell = 0; cell < count; cell++) order[next[cols[cell]]++] = cell;
  const list = workspace.upload(order);
  const reorder = (tile: GPUBuffer): GPUBuffer => {
    const out = workspace.allocate(count);
    workspace.run(gatherRows, count, {
      count,
      list,
      listStart: 0,
      tile,
      firstRow: 0,
      rows: count,
      cols: 1,
      block: out,
    });
    return out;
  };
  const values = reorder(block.values);
  const transposed = {
    rowTile: block.colTile,
    colTile: block.rowTile,
    count,
    cellRows: reorder(block.cellCols),
    cellCols: reorder(block.cellRows),
    values,
    damped: block.damped === block.values ? values : reorder(block.damped),
    ...uploadSegments(workspace, offsets),
  };
  workspace.release(list);
  return transposed;
}

function pick(values: Float64Array, sources: Uint32Array): Float32Array {
  const picked = new Float32Array(sources.length);
  for (let cell = 0; cell < sources.length; cell++) picked[cell] = values[sources[cell]];
  return picked;
}

/** Where each of the `count` keys from `first` on would start, if `keys` were sorted. */
function offsetsOf(keys: Uint32Array, first: number, count: number): Uint32Array {
  const offsets = new Uint32Array(count + 1);
  for (let cell = 0; cell < keys.length; cell++) offsets[keys[cell] - first + 1]++;
  for (let key = 0; key < count; key++) offsets[key + 1] += offsets[key];
  return offsets;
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

/** Adds what was summed for each segment of `block` to its row of `out`. */
export function addParts(workspace: Workspace, { rowTile, rowStarts }: Block, parts: GPUBuffer, out: Tile[]): void {
  const { rows, cols, buffer } = out[rowTile];
  workspace.run(addSegments, rows * cols / 4, { rows, quads: cols / 4, rowStarts, parts, out: buffer });
}
