import { type DenseMatrix, dot, rowOf } from "./dense.ts";
import { copyRow, isFactored, type RowMatrix } from "./row_matrix.ts";
import type { SparseMatrix } from "./sparse.ts";

/**
 * The products that the simplex solvers lean on, so that a backend can swap in faster ones. Every array passed to a
 * product must come from the same algebra's `allocate`.
 */
export interface DenseAlgebra {
  /** Zeros. */
  allocate(length: number): Float64Array;
  /** out = matrix · vector */
  multiply(matrix: DenseMatrix, vector: Float64Array, out: Float64Array): void;
}

/** The products that the partial QR leans on. */
export interface RowAlgebra extends DenseAlgebra {
  multiply(matrix: RowMatrix, vector: Float64Array, out: Float64Array): void;
  /** vector −= matrixᵀ · factors */
  subtractRows(matrix: DenseMatrix, factors: Float64Array, vector: Float64Array): void;
  squaredRowNorms(matrix: RowMatrix): Float64Array;
}

/** A copy of `matrix` that `algebra` can multiply by. */
export function adopt(algebra: DenseAlgebra, matrix: DenseMatrix): DenseMatrix {
  const values = algebra.allocate(matrix.values.length);
  values.set(matrix.values);
  return { ...matrix, values };
}

export function multiplySparse({ rows, offsets, indices, values }: SparseMatrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      product[row] += values[entry] * vector[indices[entry]];
    }
  }
  return product;
}

/** Each product written as its definition. */
export const plainAlgebra: RowAlgebra = {
  allocate: (length: number): Float64Array => new Float64Array(length),

  multiply(matrix: RowMatrix, vector: Float64Array, out: Float64Array): void {
    if (isFactored(matrix)) {
      const product = multiplySparse(matrix.left, multiplySparse(matrix.right, vector));
      for (let row = 0; row < matrix.rows; row++) out[row] = product[row] - matrix.diagonal[row] * vector[row];
    } else {
      for (let row = 0; row < matrix.rows; row++) out[row] = dot(rowOf(matrix, row), vector);
    }
  },

  subtractRows({ rows, cols, values }: DenseMatrix, factors: Float64Array, vector: Float64Array): void {
    for (let row = 0; row < rows; row++) {
      for (let col = 0; col < cols; col++) vector[col] -= factors[row] * values[row * cols + col];
    }
  },

  squaredRowNorms(matrix: RowMatrix): Float64Array {
    const entries = new Float64Array(matrix.cols);
    return Float64Array.from({ length: matrix.rows }, (_, row) => {
      copyRow(matrix, row, entries);
      return dot(entries, entries);
    });
  },
};
