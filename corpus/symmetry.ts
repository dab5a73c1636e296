import { KedgeError, type Warning } from "../core/errors.ts";
import type { Limits } from "../core/limits.ts";
import { type DenseMatrix, largestMagnitude } from "../solvers/matrix/dense.ts";
import { fromEntries, type SparseMatrix, transpose } from "../solvers/matrix/sparse.ts";
import { EntryList } from "./entry_list.ts";

/** Entries that face each other may differ by this share of the largest entry. */
const TOLERANCE = 1e-6;

type PairVisitor = (row: number, col: number, upper: number, lower: number) => void;

/**
 * Makes a given co-occurrence matrix exactly symmetric, with a largest entry of 1, so that no later sum can overflow or
 * underflow. One triangle alone is mirrored; any other asymmetry is refused. A dense matrix is changed in place.
 */
export function symmetrize(
  matrix: DenseMatrix | SparseMatrix,
  limits: Limits,
  warnings: Warning[],
): DenseMatrix | SparseMatrix {
  const largest = largestMagnitude(matrix.values);
  if (largest === 0) {
    throw new KedgeError("not-enough-data", "cooccurrence has no entry above zero; wanted at least one");
  }
  if (largest === Infinity) {
    throw new KedgeError("invalid-matrix", "cooccurrence has repeated entries that add up to infinity; scale it down");
  }
  const eachPair = "offsets" in matrix ? sparsePairs(matrix) : densePairs(matrix);

  let hasUpper = false;
  let hasLower = false;
  let mismatch: string | undefined;
  eachPair((row, col, upper, lower) => {
    if (row === col) return;
    hasUpper ||= upper > 0;
    hasLower ||= lower > 0;
    if (Math.abs(upper - lower) > TOLERANCE * largest) {
      mismatch ??= `[${row}][${col}] is ${upper} but [${col}][${row}] is ${lower}`;
    }
  });
  const isTriangle = hasUpper !== hasLower;
  if (isTriangle) {
    const message = `cooccurrence holds only its ${hasUpper ? "upper" : "lower"} triangle, which was mirrored`;
    warnings.push({ code: "mirrored-triangle", message });
  } else if (mismatch) {
    const wanted = `wanted them equal to within ${TOLERANCE} of the largest entry, or one triangle alone`;
    throw new KedgeError("invalid-matrix", `cooccurrence is not symmetric: ${mismatch}; ${wanted}`);
  }

  const merge = (upper: number, lower: number): number =>
    isTriangle ? Math.max(upper, lower) / largest : (upper / largest + lower / largest) / 2;
  if ("offsets" in matrix) {
    const entries = new EntryList(limits.nonZeros);
    eachPair((row, col, upper, lower) => {
      entries.push(row, col, merge(upper, lower));
      if (row !== col) entries.push(col, row, merge(upper, lower));
    });
    return fromEntries(matrix.rows, matrix.cols, entries.entries());
  }
  const { cols, values } = matrix;
  eachPair((row, col, upper, lower) => values[row * cols + col] = values[col * cols + row] = merge(upper, lower));
  return matrix;
}

/** Visits every place with row ≤ col. */
function densePairs({ rows, values }: DenseMatrix): (visit: PairVisitor) => void {
  return (visit) => {
    for (let row = 0; row < rows; row++) {
      for (let col = row; col < rows; col++) visit(row, col, values[row * rows + col], values[col * rows + row]);
    }
  };
}

/** Visits every place with row ≤ col where either side has an entry, by merging each row with its column. */
function sparsePairs(matrix: SparseMatrix): (visit: PairVisitor) => void {
  const mirror = transpose(matrix);
  return (visit) => {
    for (let row = 0, a = 0, b = 0; row < matrix.rows; row++) {
      while (a < matrix.offsets[row + 1] || b < mirror.offsets[row + 1]) {
        const colA = a < matrix.offsets[row + 1] ? matrix.indices[a] : Infinity;
        const colB = b < mirror.offsets[row + 1] ? mirror.indices[b] : Infinity;
        const col = Math.min(colA, colB);
        const upper = colA === col ? matrix.values[a++] : 0;
        const lower = colB === col ? mirror.values[b++] : 0;
        if (row <= col) visit(row, col, upper, lower);
      }
    }
  };
}
