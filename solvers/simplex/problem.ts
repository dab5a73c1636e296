import { largestMagnitude, sum } from "../matrix/dense.ts";

/** How a solver fared on one problem: minimise xᵀGx − 2bᵀx over x ≥ 0, Σx = 1. */
export interface Outcome {
  converged: boolean;
  iterations: number;
  /** An upper bound on how far the objective is from its minimum. */
  gap: number;
}

/** Solves many problems that share one G. */
export interface SimplexSolver {
  /** Writes the minimiser for the linear term `target` (b) into `weights` (x). */
  solve(target: Float64Array, weights: Float64Array): Outcome;
}

/**
 * Returns the probability vector nearest to `point` (finite, not empty) in Euclidean distance. Sorts, then finds the
 * one shift that leaves the positive parts summing to 1; O(k log k).
 */
export function projectOntoSimplex(
  point: Float64Array,
  out: Float64Array = new Float64Array(point.length),
): Float64Array {
  out.set(point);
  out.sort();
  // Measuring from the largest entry keeps a far-away point from losing the 1 to rounding.
  const top = out[out.length - 1];
  let total = 0;
  let shift = -Infinity;
  for (let taken = 1; taken <= out.length && out[out.length - taken] - top > shift; taken++) {
    total += out[out.length - taken] - top;
    shift = (total - 1) / taken;
  }
  for (let j = 0; j < out.length; j++) out[j] = Math.max(point[j] - top - shift, 0);
  return out;
}

/**
 * Turns `product`, which holds Gx, into the gradient g = Gx − b less its mean under x, and returns the gap
 * φ = 2 Σ xⱼ(gⱼ − min g). A constant added to g makes no difference on the simplex.
 */
export function centerGradient(product: Float64Array, target: Float64Array, weights: Float64Array): number {
  let level = 0;
  let lowest = Infinity;
  for (let j = 0; j < product.length; j++) {
    const slope = product[j] -= target[j];
    level += weights[j] * slope;
    if (slope < lowest) lowest = slope;
  }
  for (let j = 0; j < product.length; j++) product[j] -= level;
  return Math.max(2 * (level - lowest), 0);
}

/** The size of the numbers in one problem, which every tolerance follows. */
export function problemScale(gramDiagonal: Float64Array, target: Float64Array): number {
  return Math.max(sum(gramDiagonal) / gramDiagonal.length, largestMagnitude(target));
}
