import type { RowAlgebra } from "../../solvers/matrix/algebra.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import { isFactored, normsCost } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Host } from "../host.ts";

export function pooledAlgebra(host: Host): RowAlgebra {
  const { arena, pool } = host;
  let middle: Float64Array = new Float64Array();
  const multiply = (matrix: DenseMatrix | SparseMatrix, vector: Float64Array, out: Float64Array): void =>
    pool.run({ kind: "multiply", matrix, vector, out }, matrix.rows, matrix.values.length);
  return {
    allocate: (length) => arena.float64(length),
    multiply(matrix, vector, out) {
      if (!isFactored(matrix)) return multiply(matrix, vector, out);
      if (middle.length < matrix.right.rows) middle = arena.float64(matrix.right.rows);
      multiply(matrix.right, vector, middle);
      multiply(matrix.left, middle, out);
      for (let row = 0; row < matrix.rows; row++) out[row] -= matrix.diagonal[row] * vector[row];
    },
    subtractRows: (matrix, factors, vector) => pool.kernels.subtractRows(matrix, factors, vector),
    squaredRowNorms(matrix) {
      const out = arena.float64(matrix.rows);
      const scratch = host.scratchForThreads("float64", matrix.cols + 3);
      pool.run({ kind: "norms", matrix, scratch, out }, matrix.rows, normsCost(matrix));
      return out;
    },
  };
}
