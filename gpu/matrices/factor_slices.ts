import type { FactoredMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Workspace } from "../device/workspace.ts";

/** Compressed sparse rows on the device. An entry is an index and a value, side by side. */
export interface DeviceSparse {
  rows: number;
  offsets: GPUBuffer;
  entries: GPUBuffer;
}

/** Some columns of a left factor, and the same rows of the right one. The slices' products add up to left · right. */
export interface FactorSlice {
  left: DeviceSparse;
  right: DeviceSparse;
}

// These keep a lane of the sparse kernels under the loop limit, and its sums short enough for single precision.
const MAX_SLICE_ENTRIES = 2 ** 21;
const MAX_SLICE_DEPTH = 2 ** 16;

export function uploadSlices(workspace: Workspace, { left, right }: FactoredMatrix): FactorSlice[] {
  const maxEntries = Math.min(MAX_SLICE_ENTRIES, workspace.tileBytes / 8);
  const maxDepth = Math.min(MAX_SLICE_DEPTH, workspace.tileBytes / 4 - 1);
  const leftColumnEntries = new Uint32Array(left.cols);
  for (let entry = 0; entry < left.indices.length; entry++) leftColumnEntries[left.indices[entry]]++;

  const slices: FactorSlice[] = [];
  const cursors = left.offsets.slice(0, left.rows);
  for (let from = 0, to = 0; from < right.rows; from = to) {
    let leftEntries = 0;
    do leftEntries += leftColumnEntries[to++]; while (
      to < right.rows && to - from < maxDepth && leftEntries + leftColumnEntries[to] <= maxEntries &&
      right.offsets[to + 1] - right.offsets[from] <= maxEntries
    );
    const rightCursors = right.offsets.slice(from, to);
    const rightEntries = right.offsets[to] - right.offsets[from];
    slices.push({
      left: uploadPart(workspace, left, 0, cursors, from, to, leftEntries),
      right: uploadPart(workspace, right, from, rightCursors, 0, right.cols, rightEntries),
    });
  }
  return slices;
}

/**
 * Uploads the `count` entries in columns `from` up to `to` of the rows that start at `firstRow`. `cursors` holds where
 * those entries start in each row, and is moved past them.
 */
function uploadPart(
  workspace: Workspace,
  matrix: SparseMatrix,
  firstRow: number,
  cursors: Uint32Array,
  from: number,
  to: number,
  count: number,
): DeviceSparse {
  const offsets = new Uint32Array(cursors.length + 1);
  const indices = new Uint32Array(2 * count);
  const values = new Float32Array(indices.buffer);
  for (let row = 0, kept = 0; row < cursors.length; row++) {
    const end = matrix.offsets[firstRow + row + 1];
    let entry = cursors[row];
    for (; entry < end && matrix.indices[entry] < to; entry++, kept++) {
      indices[2 * kept] = matrix.indices[entry] - from;
      values[2 * kept + 1] = matrix.values[entry];
    }
    cursors[row] = entry;
    offsets[row + 1] = kept;
  }
  return { rows: cursors.length, offsets: workspace.upload(offsets), entries: workspace.upload(indices) };
}
