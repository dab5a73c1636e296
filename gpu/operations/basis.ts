import type { Basis, Columns } from "../../solvers/backend.ts";
import { leadingColumns, mirrorUpper } from "../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../solvers/matrix/row_matrix.ts";
import { identity } from "../../solvers/matrix/sparse.ts";
import type { Workspace } from "../device/workspace.ts";
import { multiplySegments, scaleQuads } from "../kernels/blocks.ts";
import { eliminateColumns, finishMixes } from "../kernels/cholesky.ts";
import { WIDE } from "../kernels/common.ts";
import { addParts, allocateParts, type Block, unpack, uploadBlocks, uploadSharded } from "../matrices/blocks.ts";
import type { LendCounts } from "../matrices/counts.ts";
import { multiplyMatrices, readTiles, runs, type Tile, tilesBetween } from "../matrices/tiles.ts";

/** Up to this width, one group eliminates every column of a Gram matrix in one dispatch. */
const NARROW = 128;

export function deviceBasis(
  workspace: Workspace,
  lendCounts: LendCounts,
  matrix: SymmetricMatrix,
  { width, fill }: Columns,
): Basis {
  const columns = new Float32Array(matrix.diagonal.length * width);
  fill(columns);
  const quads = width / 4;
  const { scaled } = matrix;
  const counts = scaled && lendCounts(workspace, scaled.counts, width);
  const { rowCuts: middleCuts, colCuts: cuts, blocks } = counts ??
    uploadSharded(workspace, matrix.factor, width, matrix.isGram);
  const { byRow, byCol } = unpack(workspace, blocks);
  const right = byRow.map((block) => ({ ...block, values: block.damped }));
  // With F = R · counts · C, a product is C · countsᵀ · R² · counts · C, so only dense blocks need scaling.
  const rowScales = counts &&
    tilesBetween(workspace, middleCuts, 1, counts.lengths.map((length, row) => scaled.rowScale(length, row) ** 2));
  const colScales = scaled && tilesBetween(workspace, cuts, 1, scaled.colScales);
  // The identity only moves rows from the middle's tiles to the block's.
  const left = matrix.isGram
    ? byCol
    : unpack(workspace, uploadBlocks(workspace, identity(matrix.factor.rows), cuts, middleCuts)).byRow;
  const parts = allocateParts(workspace, [...left, ...right], width);
  const factors = workspace.upload(matrix.diagonal);
  const [mixes, gram, work] = [0, 1, 2].map(() => workspace.allocate(width * width));
  const middle = tilesBetween(workspace, middleCuts, width);
  let current = tilesBetween(workspace, cuts, width, columns);
  let previous = tilesBetween(workspace, cuts, width);

  /** out = scales · blocks · other − (diagonal + shift) · own, or without that last term. */
  function multiplyBlocks(blocks: Block[], other: Tile[], out: Tile[], scales?: Tile[], own?: Tile[], shift = 0): void {
    out.forEach(({ buffer, ...span }, tile) => {
      const start = own ? { sign: -1, source: own[tile].buffer } : { sign: 0, source: factors };
      workspace.run(scaleQuads, span.rows * quads, { ...span, ...start, shift, quads, factors, out: buffer });
    });
    for (const block of blocks) {
      workspace.run(multiplySegments, block.segments * quads, {
        ...block,
        quads,
        other: other[block.colTile].buffer,
        parts,
      });
      addParts(workspace, block, parts, out, scales);
    }
  }

  /** out = firstᵀ · second */
  function innerProducts(first: Tile[], second: Tile[], out: GPUBuffer): void {
    first.forEach(({ buffer, rows }, tile) =>
      multiplyMatrices(workspace, {
        rows: width,
        cols: width,
        depth: rows,
        a: { buffer, rowStep: 1, colStep: width },
        b: { buffer: second[tile].buffer, rowStep: width },
        out: { buffer: out, rowStep: width },
        keep: tile > 0,
      })
    );
  }

  function applyMixes(): void {
    [previous, current] = [current, previous];
    previous.forEach(({ buffer, rows }, tile) =>
      multiplyMatrices(workspace, {
        rows,
        cols: width,
        depth: width,
        a: { buffer, rowStep: width },
        b: { buffer: mixes, rowStep: width },
        out: { buffer: current[tile].buffer, rowStep: width },
      })
    );
  }

  return {
    multiply(shift) {
      [previous, current] = [current, previous];
      colScales?.forEach(({ buffer: factors, rows }, tile) => {
        const buffers = { factors, source: previous[tile].buffer, out: current[tile].buffer };
        workspace.run(scaleQuads, rows * quads, { rows, quads, firstRow: 0, sign: 1, shift: 0, ...buffers });
      });
      multiplyBlocks(right, colScales ? current : previous, middle, rowScales);
      multiplyBlocks(left, middle, current, colScales, previous, shift);
    },
    async gram(block) {
      const square = workspace.allocate(width * width);
      innerProducts(block === "current" ? current : previous, block === "previous" ? previous : current, square);
      const [bytes] = await workspace.read(square);
      workspace.release(square);
      return mirrorUpper(leadingColumns(new Float32Array(bytes), width, width));
    },
    combine({ values }) {
      workspace.write(mixes, new Float32Array(values));
      applyMixes();
    },
    orthonormalize() {
      const lengths = workspace.allocate(width);
      innerProducts(current, current, gram);
      workspace.copy(gram, work);
      const [threads, steps] = width <= NARROW ? [WIDE, width] : [width * width, 1];
      for (const run of runs(width, steps)) {
        workspace.run(eliminateColumns, threads, { ...run, width, threads, gram, work });
      }
      workspace.run(finishMixes, width * width, { width, gram, work, mixes, lengths });
      applyMixes();
      return async () => new Float64Array(new Float32Array((await workspace.read(lengths))[0]));
    },
    read: (count) => readTiles(workspace, current, count),
    [Symbol.dispose]: () => workspace[Symbol.dispose](),
  };
}
