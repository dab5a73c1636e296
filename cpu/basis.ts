import type { Basis } from "../solvers/backend.ts";
import { leadingColumns, mirrorUpper } from "../solvers/dense.ts";
import type { FactoredMatrix } from "../solvers/row_matrix.ts";
import type { SparseMatrix } from "../solvers/sparse.ts";
import type { Arena } from "./arena.ts";
import type { Pool } from "./pool.ts";
import { sumBands } from "./tasks.ts";

/** A Gram matrix is summed in at most this many bands of rows, whatever the number of threads. */
const GRAM_BANDS = 16;
/** Single precision does about this many multiply-adds in the time that the pool counts as one. */
const SINGLE_SPEED = 4;

export function pooledBasis(arena: Arena, pool: Pool, matrix: FactoredMatrix, columns: Float32Array): Basis {
  const { rows } = matrix;
  const width = columns.length / rows;
  const quads = Math.ceil(rows / 4);
  const [left, right] = [matrix.left, matrix.right].map((factor) => ({
    factor,
    arrays: [arena.copyIndices(factor.offsets), arena.copyIndices(factor.indices), arena.copySingles(factor.values)],
  }));
  const negatedDiagonal = arena.copySingles(matrix.diagonal.map((value) => -value));
  const middle = arena.float32(matrix.right.rows * width);
  const square = arena.float32(width * width);
  const bandRows = Math.max(Math.ceil(rows / GRAM_BANDS), 256);
  const bands = arena.float32(Math.ceil(rows / bandRows) * width * width);
  let current = arena.float32(4 * quads * width);
  let previous = arena.float32(current.length);
  current.set(columns);
  const denseCost = rows * width * width / (2 * SINGLE_SPEED);

  function multiplyBlock(
    { factor, arrays }: { factor: SparseMatrix; arrays: ArrayBufferView[] },
    ...operands: (Float32Array | number)[]
  ): void {
    pool.runKernel("multiplyBlock", [...arrays, ...operands], factor.rows, factor.values.length * width / SINGLE_SPEED);
  }

  return {
    multiply() {
      [previous, current] = [current, previous];
      multiplyBlock(right, previous, 0, 0, width, middle);
      multiplyBlock(left, middle, negatedDiagonal, previous, width, current);
    },
    gram(block) {
      const operands = [block === "current" ? current : previous, block === "previous" ? previous : current, width];
      pool.runInBands("gramOfRows", operands, rows, bandRows, bands, denseCost);
      return Promise.resolve(mirrorUpper({ rows: width, cols: width, values: sumBands(bands, width * width) }));
    },
    combine({ values }) {
      [previous, current] = [current, previous];
      square.set(values);
      const isUpper = values.every((value, entry) => value === 0 || entry % width >= Math.floor(entry / width));
      pool.runKernel("combineRows", [previous, square, Number(isUpper), width, current], quads, denseCost);
    },
    read: (count) => Promise.resolve(leadingColumns(current.subarray(0, rows * width), width, count)),
  };
}
