import { plainAlgebra } from "./algebra.ts";
import type { Basis } from "./backend.ts";
import { leadingColumns, multiplyTransposed, rowOf, transposeDense, zeros } from "./dense.ts";
import type { FactoredMatrix } from "./row_matrix.ts";

export function referenceBasis(matrix: FactoredMatrix, columns: Float32Array): Basis {
  const width = columns.length / matrix.rows;
  // Both hold a column in each row.
  let current = transposeDense(leadingColumns(columns, width, width));
  let previous = current;
  return {
    multiply() {
      [previous, current] = [current, zeros(width, matrix.rows)];
      for (let col = 0; col < width; col++) plainAlgebra.multiply(matrix, rowOf(previous, col), rowOf(current, col));
    },
    gram: (block) =>
      Promise.resolve(
        multiplyTransposed(block === "current" ? current : previous, block === "previous" ? previous : current),
      ),
    combine(mixes) {
      [previous, current] = [current, multiplyTransposed(transposeDense(mixes), transposeDense(current))];
    },
    read: (count) => Promise.resolve(leadingColumns(transposeDense(current).values, width, count)),
  };
}
