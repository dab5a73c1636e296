import { normsCost, productCost, type RowMatrix } from "../solvers/matrix/row_matrix.ts";
import type { SolverName } from "../solvers/simplex/mixtures.ts";

/** Roughly how many multiply-adds the partial QR takes. */
function pivotingCost(matrix: RowMatrix, count: number): number {
  return normsCost(matrix) + count * (productCost(matrix) + count * matrix.cols);
}

/** Roughly how many multiply-adds would take as long as a batch of simplex problems. */
export function mixingCost(points: number, vertices: number, solver: SolverName): number {
  return points * vertices * (solver === "eg" ? 25 * vertices + 1500 : 4 * vertices + 200);
}

/** Roughly how many multiply-adds a classic fit takes on this backend. */
export function classicCost(matrix: RowMatrix, count: number): number {
  return pivotingCost(matrix, count) + mixingCost(matrix.rows, count, "active-set");
}

/** Whole numbers of 16 bits are multiplied this many times as fast as the others. */
const WHOLE_SPEED = 16;

export function nearestCost(points: number, targets: number, dimensions: number): number {
  return points * targets * dimensions / WHOLE_SPEED;
}

/** A refined fit multiplies by each entry and topic about this often. */
const TYPICAL_PASSES = 30;

/** Roughly how many multiply-adds a refined fit takes on this backend. */
export function refinedCost({ words, nonZeros }: { words: number; nonZeros: number }, count: number): number {
  return TYPICAL_PASSES * nonZeros * count + mixingCost(words, count, "active-set");
}
