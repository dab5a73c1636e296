import { type DenseMatrix, normalize, rowOf } from "../../../solvers/matrix/dense.ts";
import { type RowMatrix, toDense } from "../../../solvers/matrix/row_matrix.ts";
import { identity, mapEntries, rowSums, type SparseMatrix, transpose } from "../../../solvers/matrix/sparse.ts";
import { TRIMMING } from "../../recipe.ts";

/** A co-occurrence matrix Q, scaled to sum to 1, as diag(probabilities) · conditionals. */
export interface WordRows<Matrix = RowMatrix> {
  /** Q̄: row i is the distribution of the words that appear with word i, or zeros if none does. */
  conditionals: Matrix;
  /** s: the row sums of Q. */
  probabilities: Float64Array;
}

/**
 * The rows of Q = Σ (hhᵀ − diag h) / (n(n − 1)), summed over documents with counts h and length n. Q is kept as two
 * sparse factors less a diagonal, so memory follows the counts and not words × words.
 *
 * Weighted counts can fall under 1 and push a diagonal entry below zero. It is raised to zero.
 */
export function rowsFromCounts(counts: SparseMatrix): WordRows {
  const lengths = rowSums(counts);
  const right = mapEntries(
    counts,
    (count, row) => lengths[row] >= TRIMMING.shortestDocument ? count / lengths[row] : 0,
  );
  const left = transpose(right);
  const diagonal = new Float64Array(counts.cols);
  const sums = new Float64Array(counts.cols);
  const { offsets, indices, values } = left;

  for (let word = 0; word < counts.cols; word++) {
    let selfPairs = 0;
    let removed = 0;
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
      const length = lengths[indices[entry]];
      const share = values[entry];
      const weight = values[entry] = share * length / (length - 1);
      sums[word] += weight;
      selfPairs += weight * share;
      removed += weight / length;
    }
    removed = Math.min(removed, selfPairs);
    sums[word] -= removed;
    if (sums[word] > 0) diagonal[word] = removed / sums[word];
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) values[entry] /= sums[word];
  }
  normalize(sums);
  return { conditionals: { rows: counts.cols, cols: counts.cols, left, right, diagonal }, probabilities: sums };
}

/** The rows of a given Q, at any scale. A dense one is changed in place. */
export function rowsFromMatrix(matrix: DenseMatrix): WordRows<DenseMatrix>;
export function rowsFromMatrix(matrix: DenseMatrix | SparseMatrix): WordRows;
export function rowsFromMatrix(matrix: DenseMatrix | SparseMatrix): WordRows {
  const { rows, cols } = matrix;
  let conditionals: RowMatrix;
  let sums: Float64Array;
  if ("offsets" in matrix) {
    sums = rowSums(matrix);
    const right = mapEntries(matrix, (value, row) => value / sums[row]);
    conditionals = { rows, cols, left: identity(rows), right, diagonal: new Float64Array(rows) };
  } else {
    sums = Float64Array.from({ length: rows }, (_, row) => normalize(rowOf(matrix, row)));
    conditionals = matrix;
  }
  normalize(sums);
  return { conditionals, probabilities: sums };
}

/** Q itself, scaled to sum to 1, in words × words memory. A fit never forms it. */
export function cooccurrence(counts: SparseMatrix): DenseMatrix {
  const { conditionals, probabilities } = rowsFromCounts(counts);
  const matrix = toDense(conditionals);
  // A diagonal entry that should be zero can round to just under it.
  const values = matrix.values.map((value, entry) =>
    Math.max(value, 0) * probabilities[Math.floor(entry / matrix.cols)]
  );
  return { ...matrix, values };
}
