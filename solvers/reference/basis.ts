import type { Basis, Columns } from "../backend.ts";
import { plainAlgebra } from "../matrix/algebra.ts";
import { leadingColumns, multiplyTransposed, rowOf, transposeDense, zeros } from "../matrix/dense.ts";
import type { SymmetricMatrix } from "../matrix/row_matrix.ts";
import { identity, stackRows, transpose } from "../matrix/sparse.ts";

export function referenceBasis({ factor, isGram, diagonal }: SymmetricMatrix, { width, fill }: Columns): Basis {
  const { rows, cols, nonZeros } = factor;
  const right = stackRows(factor, rows, nonZeros);
  const matrix = { rows: cols, cols, left: isGram ? transpose(right) : identity(cols), right, diagonal };
  const columns = new Float32Array(cols * width);
  fill(columns);
  // Both hold a column in each row.
  let current = transposeDense(leadingColumns(columns, width, width));
  let previous = current;
  return {
    multiply(shift) {
      const shifted = { ...matrix, diagonal: diagonal.map((value) => value + shift) };
      [previous, current] = [current, zeros(width, matrix.rows)];
      for (let col = 0; col < width; col++) plainAlgebra.multiply(shifted, rowOf(previous, col), rowOf(current, col));
    },
    gram: (block) =>
      Promise.resolve(
        multiplyTransposed(block === "current" ? current : previous, block === "previous" ? previous : current),
      ),
    combine(mixes) {
      [previous, current] = [current, multiplyTransposed(transposeDense(mixes), transposeDense(current))];
    },
    read: (count) => Promise.resolve(leadingColumns(transposeDense(current).values, width, count)),
    [Symbol.dispose]() {},
  };
}
