import type { DampedShard } from "../refinement/pass.ts";
import { type DenseMatrix, rowOf, zeros } from "./dense.ts";
import type { Sharded } from "./shards.ts";
import type { SparseMatrix } from "./sparse.ts";

/** The square matrix `left · right − diag(diagonal)`, never multiplied out. The factors are non-negative. */
export interface FactoredMatrix {
  rows: number;
  cols: number;
  left: SparseMatrix;
  right: SparseMatrix;
  diagonal: Float64Array;
}

/** A symmetric matrix: Fᵀ · F − diag(diagonal) for a Gram matrix, and else F − diag(diagonal), with F in one shard. */
export interface SymmetricMatrix {
  factor: Sharded<SparseMatrix>;
  isGram: boolean;
  diagonal: Float64Array;
  /** A Gram matrix's F again, as scaled damped counts. A backend that keeps those needs no other copy. */
  scaled?: { counts: Sharded<DampedShard>; rowScale(length: number, row: number): number; colScales: Float64Array };
}

/** Either form of a matrix whose rows are to be pivoted. */
export type RowMatrix = DenseMatrix | FactoredMatrix;

export function isFactored(matrix: RowMatrix): matrix is FactoredMatrix {
  return "left" in matrix;
}

export function copyRow(matrix: RowMatrix, row: number, out: Float64Array): void {
  if (!isFactored(matrix)) return out.set(rowOf(matrix, row));
  const { left, right: { offsets, indices, values }, diagonal } = matrix;
  out.fill(0);
  for (let outer = left.offsets[row]; outer < left.offsets[row + 1]; outer++) {
    const middle = left.indices[outer];
    const factor = left.values[outer];
    for (let inner = offsets[middle]; inner < offsets[middle + 1]; inner++) {
      out[indices[inner]] += factor * values[inner];
    }
  }
  out[row] -= diagonal[row];
}

/** A dense copy, in `rows × cols` memory. */
export function toDense(matrix: RowMatrix): DenseMatrix {
  const dense = zeros(matrix.rows, matrix.cols);
  for (let row = 0; row < matrix.rows; row++) copyRow(matrix, row, rowOf(dense, row));
  return dense;
}

/** The multiply-adds in one product with a vector. */
export function productCost(matrix: RowMatrix): number {
  return isFactored(matrix) ? matrix.left.values.length + matrix.right.values.length : matrix.values.length;
}

/** The multiply-adds in finding the norm of every row. */
export function normsCost(matrix: RowMatrix): number {
  if (!isFactored(matrix)) return matrix.values.length;
  const { left: { indices }, right: { offsets } } = matrix;
  let cost = 0;
  for (let entry = 0; entry < indices.length; entry++) cost += offsets[indices[entry] + 1] - offsets[indices[entry]];
  return cost;
}
