/**
 * The steps of the classic method, one function each, for those who want to run or study them apart. They work in double
 * precision on the calling thread, leave their arguments as they were, and trust them: only `toCorpus` checks its input.
 *
 * @module
 */
import { HIGHEST_LIMITS } from "../core/limits.ts";
import { finish } from "../core/progress.ts";
import type { BagsOfWords, MatrixInput } from "../corpus/corpus.ts";
import { toBags } from "../corpus/matrix_input.ts";
import type { DenseMatrix } from "../solvers/matrix/dense.ts";
import { fullPivotedQr } from "../solvers/qr/full_qr.ts";
import { partialPivotedQr } from "../solvers/qr/partial_qr.ts";
import type { Pivoting } from "../solvers/qr/pivoting.ts";
import { ActiveSetSolver } from "../solvers/simplex/active_set.ts";
import { ExponentiatedGradientSolver } from "../solvers/simplex/exponentiated_gradient.ts";
import { type Outcome, projectOntoSimplex as projectInto } from "../solvers/simplex/problem.ts";
import { rowsFromMatrix, type WordRows } from "./learn/classic/cooccurrence.ts";

export type { BagsOfWords as Corpus } from "../corpus/corpus.ts";
export { statistics, weighByIdf } from "../corpus/statistics.ts";
export { compact, trim } from "../corpus/trimming.ts";
export type { DenseMatrix } from "../solvers/matrix/dense.ts";
export type { SparseMatrix } from "../solvers/matrix/sparse.ts";
export { cooccurrence } from "./learn/classic/cooccurrence.ts";
export { recoverTopics } from "./learn/recovery.ts";

/** Checks and compresses a documents-by-words matrix. Without `vocabulary`, a word is its index. */
export function toCorpus(counts: MatrixInput, vocabulary?: readonly string[]): BagsOfWords {
  return toBags(counts, vocabulary, HIGHEST_LIMITS);
}

/** Splits Q into its row sums and its rows scaled to sum to 1. */
export function normalizeRows(matrix: DenseMatrix): WordRows<DenseMatrix> {
  return rowsFromMatrix({ ...matrix, values: matrix.values.slice() });
}

/** The first `count` pivots among the rows of `matrix`, or fewer if its rank is lower, by Gram-Schmidt. */
export function partialQr(matrix: DenseMatrix, count: number): Pivoting<DenseMatrix> {
  return finish(partialPivotedQr(matrix, count));
}

/** Every pivot among the rows of `matrix`, up to its rank, by Householder reflections. */
export function fullQr(matrix: DenseMatrix): Pivoting<DenseMatrix> {
  return finish(fullPivotedQr(matrix));
}

/** The probability vector nearest to `point`. */
export function projectOntoSimplex(point: Float64Array): Float64Array {
  return projectInto(point);
}

/** Minimises xᵀGx − 2bᵀx over the simplex, to rounding, for G = `gram` and b = `target`. */
export function solveByActiveSet(gram: DenseMatrix, target: Float64Array): Outcome & { weights: Float64Array } {
  const weights = new Float64Array(target.length);
  return { ...new ActiveSetSolver(gram).solve(target, weights), weights };
}

/** Minimises xᵀGx − 2bᵀx over the simplex by exponentiated gradient, from `start` or from the uniform vector. */
export function solveByEg(
  gram: DenseMatrix,
  target: Float64Array,
  { start, maxIterations }: { start?: Float64Array; maxIterations?: number } = {},
): Outcome & { weights: Float64Array } {
  const weights = new Float64Array(target.length);
  return { ...new ExponentiatedGradientSolver(gram, maxIterations).solve(target, weights, start), weights };
}
