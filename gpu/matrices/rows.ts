import { multiplySparse } from "../../solvers/matrix/algebra.ts";
import { type DenseMatrix, largestMagnitude } from "../../solvers/matrix/dense.ts";
import { type FactoredMatrix, isFactored, type RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { Workspace } from "../device/workspace.ts";
import { gatherRows } from "../kernels/dense.ts";
import {
  finishRows,
  LANES_PER_SLICE,
  LANES_PER_SPARSE_ROW,
  negatedDiagonalProduct,
  scatterRows,
  sparseProduct,
} from "../kernels/sparse.ts";
import { uploadSlices } from "./factor_slices.ts";
import { createTiles, multiplyRows, rowsPerTile, runs } from "./tiles.ts";

/** A `RowMatrix` on the device. */
export interface DeviceRows {
  rows: number;
  cols: number;
  /** Room for `blockRows` dense rows. */
  block: GPUBuffer;
  blockRows: number;
  /** Writes the `count` rows that `list` numbers, from `listStart` on, into `block`. */
  copyRows(list: GPUBuffer, listStart: number, count: number): void;
  multiply(vector: GPUBuffer, out: GPUBuffer): void;
  squaredNorms(out: GPUBuffer): void;
}

/** A block of this many numbers stays in a large card's cache, and is no burden to a small one. */
const BLOCK_LENGTH = 2 ** 22;

export function uploadRows(workspace: Workspace, matrix: RowMatrix): DeviceRows {
  const { rows, cols } = matrix;
  const blockRows = Math.min(rows, rowsPerTile(workspace, cols), Math.ceil(BLOCK_LENGTH / cols));
  const shape = { rows, cols, blockRows, block: workspace.allocate(blockRows * cols) };
  return isFactored(matrix) ? uploadFactored(workspace, matrix, shape) : uploadDense(workspace, matrix, shape);
}

type Shape = Pick<DeviceRows, "rows" | "cols" | "block" | "blockRows">;

function uploadDense(workspace: Workspace, matrix: DenseMatrix, shape: Shape): DeviceRows {
  const tiles = createTiles(workspace, matrix.rows, matrix.cols, matrix.values);
  return {
    ...shape,
    copyRows(list, listStart, count) {
      for (const { buffer: tile, ...span } of tiles) {
        workspace.run(gatherRows, count * span.cols, { ...span, tile, list, listStart, count, block: shape.block });
      }
    },
    multiply: (vector, out) => multiplyRows(workspace, tiles, vector, out),
    squaredNorms: (out) => multiplyRows(workspace, tiles, null, out),
  };
}

function uploadFactored(workspace: Workspace, matrix: FactoredMatrix, shape: Shape): DeviceRows {
  const { rows, cols, block, blockRows } = shape;
  const factorSlices = uploadSlices(workspace, matrix);
  const diagonal = workspace.upload(matrix.diagonal);
  const scales = workspace.upload(fixedPointScales(matrix));
  const sums = workspace.allocate(blockRows * cols);
  const middle = workspace.allocate(Math.max(0, ...factorSlices.map(({ right }) => right.rows)));

  function copyRows(list: GPUBuffer, listStart: number, count: number): void {
    const common = { list, listStart, count, cols, scales, sums };
    // Few rows must be spread over more groups to fill a card.
    const slices = Math.min(Math.max(Math.ceil(4096 / count), 8), 128);
    for (const { left, right } of factorSlices) {
      workspace.run(scatterRows, count * slices * LANES_PER_SLICE, {
        ...common,
        slices,
        leftOffsets: left.offsets,
        leftEntries: left.entries,
        rightOffsets: right.offsets,
        rightEntries: right.entries,
      });
    }
    workspace.run(finishRows, count * cols, { ...common, diagonal, block });
  }

  return {
    ...shape,
    copyRows,
    multiply(vector, out) {
      workspace.run(negatedDiagonalProduct, rows, { rows, diagonal, vector, out });
      for (const { left, right } of factorSlices) {
        workspace.run(sparseProduct, right.rows * LANES_PER_SPARSE_ROW, { ...right, vector, out: middle, keep: 0 });
        workspace.run(sparseProduct, left.rows * LANES_PER_SPARSE_ROW, { ...left, vector: middle, out, keep: 1 });
      }
    },
    squaredNorms(out) {
      const everyRow = workspace.upload(Uint32Array.from({ length: rows }, (_, row) => row));
      for (const { first, length } of runs(rows, blockRows)) {
        copyRows(everyRow, first, length);
        multiplyRows(workspace, [{ buffer: block, firstRow: first, rows: length, cols }], null, out);
      }
    },
  };
}

/** For each row of left · right, the largest power of two that keeps every entry of it under 2³¹. */
function fixedPointScales({ left, right }: FactoredMatrix): Float64Array {
  const peaks = Float64Array.from(
    { length: right.rows },
    (_, row) => largestMagnitude(right.values.subarray(right.offsets[row], right.offsets[row + 1])),
  );
  return multiplySparse(left, peaks).map((bound) => bound > 0 ? 2 ** Math.floor(31 - Math.log2(bound)) : 1);
}
