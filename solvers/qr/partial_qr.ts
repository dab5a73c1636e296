import type { Pausable } from "../../core/progress.ts";
import { plainAlgebra, type RowAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, dot, rowOf } from "../matrix/dense.ts";
import { copyRow, type RowMatrix } from "../matrix/row_matrix.ts";
import { type Pivoting, Residuals } from "./pivoting.ts";

/**
 * The first `count` steps of a pivoted QR of `matrix`ᵀ: each takes the row with the largest norm left after projecting
 * out those already taken, and the first such row in a tie. Stops early when only rounding error is left.
 *
 * Gram-Schmidt with reorthogonalisation. A step costs one product with `matrix`, which is only read, and memory is
 * `count × (rows + cols)`.
 */
export function* partialPivotedQr(
  matrix: RowMatrix,
  count: number,
  algebra: RowAlgebra = plainAlgebra,
): Pausable<Pivoting<DenseMatrix>> {
  const { rows, cols } = matrix;
  const residuals = new Residuals(algebra.squaredRowNorms(matrix));
  const coordinates = { rows, cols: count, values: algebra.allocate(rows * count) };
  const basis = { rows: 0, cols, values: algebra.allocate(count * cols) };
  const factors = algebra.allocate(count);
  const product = algebra.allocate(rows);
  const pivots: number[] = [];
  const scores: number[] = [];

  /** Writes the part of `row` that is orthogonal to the basis into `out`, and returns its norm. */
  function project(row: number, out: Float64Array): number {
    copyRow(matrix, row, out);
    const before = dot(out, out);
    algebra.subtractRows(basis, rowOf(coordinates, row), out);
    const after = dot(out, out);
    // Kahan's "twice is enough": a second pass is needed only when the first cancelled much.
    if (after > before / 2) return Math.sqrt(after);
    algebra.multiply(basis, out, factors);
    algebra.subtractRows(basis, factors, out);
    return Math.sqrt(dot(out, out));
  }

  while (pivots.length < count) {
    const direction = rowOf(basis, basis.rows);
    const contenders = residuals.contenders();
    if (contenders.length === 0) break;
    const stale = contenders.length > 1 ? contenders.filter((row) => residuals.isStale(row)) : [];
    for (const row of stale) residuals.record(row, project(row, direction));
    if (stale.length > 0) continue;

    const [pivot] = contenders;
    const score = project(pivot, direction);
    if (!residuals.record(pivot, score)) continue;
    residuals.retire(pivot);
    for (let col = 0; col < cols; col++) direction[col] /= score;
    algebra.multiply(matrix, direction, product);
    downdate(residuals.squares, coordinates, basis.rows++, product);
    pivots.push(pivot);
    scores.push(score);
    yield pivots.length / count;
  }
  return { pivots, scores, coordinates };
}

/** Stores every row's component along a new direction, and takes it out of the row's squared norm. */
function downdate(squares: Float64Array, coordinates: DenseMatrix, step: number, components: Float64Array): void {
  const { rows, cols, values } = coordinates;
  for (let row = 0; row < rows; row++) {
    values[row * cols + step] = components[row];
    squares[row] -= components[row] * components[row];
  }
}
