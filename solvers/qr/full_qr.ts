import type { Pausable } from "../../core/progress.ts";
import { type DenseMatrix, dot, rowOf, zeros } from "../matrix/dense.ts";
import { type RowMatrix, toDense } from "../matrix/row_matrix.ts";
import { type Pivoting, Residuals } from "./pivoting.ts";

/**
 * The dense Householder QR of `matrix`ᵀ with column pivoting (Businger and Golub, 1965). Every step reflects all the
 * remaining rows and computes their norms afresh. It runs to the matrix's rank, or for `count` steps: later steps
 * never change earlier ones.
 *
 * Holds a dense copy of `matrix`, and costs `rows × cols` a step.
 */
export function* fullPivotedQr(
  matrix: RowMatrix,
  count: number = Math.min(matrix.rows, matrix.cols),
): Pausable<Pivoting<DenseMatrix>> {
  const work = toDense(matrix);
  const remaining = new Set(Array(work.rows).keys());
  const residuals = new Residuals(Float64Array.from(remaining, (row) => dot(rowOf(work, row), rowOf(work, row))));
  const pivots: number[] = [];
  const scores: number[] = [];

  for (let step = 0; step < count; step++) {
    const [pivot] = residuals.contenders();
    if (pivot === undefined) break;
    const score = Math.sqrt(residuals.squares[pivot]);
    remaining.delete(pivot);
    residuals.retire(pivot);

    const column = rowOf(work, pivot).subarray(step);
    // The sign that avoids cancellation in the mirror's first entry.
    const diagonal = column[0] > 0 ? -score : score;
    const mirror = column.slice();
    mirror[0] -= diagonal;
    const scale = 2 / dot(mirror, mirror);
    column.fill(0)[0] = diagonal;
    for (const row of remaining) residuals.record(row, reflect(rowOf(work, row).subarray(step), mirror, scale));

    pivots.push(pivot);
    scores.push(score);
    yield pivots.length / count;
  }

  const coordinates = zeros(work.rows, pivots.length);
  for (let row = 0; row < work.rows; row++) rowOf(coordinates, row).set(rowOf(work, row).subarray(0, pivots.length));
  return { pivots, scores, coordinates };
}

/** Applies I − scale · mirror · mirrorᵀ to `vector`, and returns the norm of all but its first entry. */
function reflect(vector: Float64Array, mirror: Float64Array, scale: number): number {
  const factor = scale * dot(vector, mirror);
  vector[0] -= factor * mirror[0];
  let squares = 0;
  for (let i = 1; i < vector.length; i++) {
    const entry = vector[i] -= factor * mirror[i];
    squares += entry * entry;
  }
  return Math.sqrt(squares);
}
