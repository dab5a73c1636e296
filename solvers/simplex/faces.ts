import { adopt, type DenseAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, diagonalOf, largestMagnitude, normalize, rowOf, sum, zeros } from "../matrix/dense.ts";
import { CholeskyFactor } from "./cholesky.ts";
import { problemScale } from "./problem.ts";

/**
 * A face of the simplex: some coordinates are fixed at zero, and the free ones sum to 1. The active-set method moves
 * from face to face, and this is the linear algebra that it needs on each.
 */
export interface Face {
  /** Starts on the face whose free coordinates are the positive `weights`. */
  enter(target: Float64Array, weights: Float64Array): void;
  fix(coordinate: number): void;
  release(coordinate: number): void;
  /** The Newton step from `weights`: the objective's minimiser on the face's affine hull. */
  minimize(weights: Float64Array, out: Float64Array): void;
  /** At the minimiser just found, the Lagrange multiplier of each fixed coordinate, and 0 for each free one. */
  multipliers(weights: Float64Array, out: Float64Array): void;
}

/**
 * G + α11ᵀ + εI. On the simplex the α term is a constant, and it makes the matrix definite whenever the minimiser is
 * unique. ε is `ridge` times the largest diagonal entry.
 */
function stiffen(gram: DenseMatrix, ridge: number): DenseMatrix {
  const largest = largestMagnitude(diagonalOf(gram)) || 1;
  const values = gram.values.map((value) => value + largest / gram.rows);
  for (let j = 0; j < gram.rows; j++) values[j * gram.rows + j] += ridge * largest;
  return { ...gram, values };
}

/** Factors G on the free coordinates. Cheap when few are free, and accurate however ill-conditioned G is. */
export class FreeFace implements Face {
  readonly #gram: DenseMatrix;
  readonly #factor: CholeskyFactor;
  readonly #step: Float64Array;
  readonly #ones: Float64Array;
  readonly #diagonal: Float64Array;
  #target: Float64Array = new Float64Array();
  #noise = 0;

  constructor(gram: DenseMatrix) {
    this.#gram = gram;
    this.#diagonal = diagonalOf(gram);
    // The ridge only damps steps along flat directions. The gradient is G's own, so the solution does not move.
    this.#factor = new CholeskyFactor(stiffen(gram, gram.rows * Number.EPSILON));
    this.#step = new Float64Array(gram.rows);
    this.#ones = new Float64Array(gram.rows);
  }

  enter(target: Float64Array, weights: Float64Array): void {
    this.#target = target;
    this.#noise = 8 * Number.EPSILON * problemScale(this.#diagonal, target);
    this.#factor.clear();
    for (let j = 0; j < weights.length; j++) if (weights[j] > 0) this.#factor.add(j);
  }

  fix(coordinate: number): void {
    this.#factor.remove(coordinate);
  }

  release(coordinate: number): void {
    this.#factor.add(coordinate);
  }

  minimize(weights: Float64Array, out: Float64Array): void {
    const { members, size } = this.#factor;
    const step = this.#step.fill(0);
    const ones = this.#ones.fill(0).fill(1, 0, size);
    const level = this.#slope(members[0], weights);
    for (let i = 1; i < size; i++) {
      const descent = level - this.#slope(members[i], weights);
      // Along a nearly flat direction, rounding error would swell into a step that swamps the real one.
      if (Math.abs(descent) > this.#noise) step[i] = descent;
    }
    this.#factor.solve(step);
    this.#factor.solve(ones);
    // Aiming at Σx = 1, rather than at a step that sums to 0, also undoes the rounding of earlier steps.
    const drift = (sum(weights) - 1 + sum(step)) / sum(ones);
    out.fill(0);
    for (let i = 0; i < size; i++) out[members[i]] = weights[members[i]] + (step[i] - drift * ones[i]);
  }

  multipliers(weights: Float64Array, out: Float64Array): void {
    const { members, size } = this.#factor;
    let level = 0;
    for (let j = 0; j < out.length; j++) {
      out[j] = this.#slope(j, weights);
      level += weights[j] * out[j];
    }
    for (let j = 0; j < out.length; j++) out[j] -= level;
    for (let i = 0; i < size; i++) out[members[i]] = 0;
  }

  /** One entry of Gx − b. */
  #slope(coordinate: number, weights: Float64Array): number {
    const { members, size } = this.#factor;
    const { values, cols } = this.#gram;
    let slope = -this.#target[coordinate];
    for (let i = 0; i < size; i++) slope += values[coordinate * cols + members[i]] * weights[members[i]];
    return slope;
  }
}

/** The minimiser under Σx = 1 alone, which is linear in b: x = center + response · b. */
export class AffineMinimizer {
  readonly response: DenseMatrix;
  /** Whether `response` is accurate enough to solve with, rather than only to start from. */
  readonly isAccurate: boolean;
  /** The minimiser for the last target passed to `solve`. */
  readonly point: Float64Array;
  readonly center: Float64Array;
  readonly #target: Float64Array;
  readonly #algebra: DenseAlgebra;

  constructor(gram: DenseMatrix, algebra: DenseAlgebra) {
    const size = gram.rows;
    let inverse = invert(stiffen(gram, 0));
    this.isAccurate = largestMagnitude(diagonalOf(inverse)) * largestMagnitude(diagonalOf(gram)) < 1e4;
    if (!this.isAccurate) inverse = invert(stiffen(gram, 1e-10));
    this.center = Float64Array.from({ length: size }, (_, j) => sum(rowOf(inverse, j)));
    const total = normalize(this.center);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j < size; j++) inverse.values[i * size + j] -= total * this.center[i] * this.center[j];
    }
    this.response = adopt(algebra, inverse);
    this.point = algebra.allocate(size);
    this.#target = algebra.allocate(size);
    this.#algebra = algebra;
  }

  solve(target: Float64Array): Float64Array {
    this.#target.set(target);
    this.#algebra.multiply(this.response, this.#target, this.point);
    for (let j = 0; j < this.point.length; j++) this.point[j] += this.center[j];
    return this.point;
  }
}

function invert(matrix: DenseMatrix): DenseMatrix {
  const factor = new CholeskyFactor(matrix);
  for (let j = 0; j < matrix.rows; j++) factor.add(j);
  const inverse = zeros(matrix.rows, matrix.rows);
  for (let j = 0; j < matrix.rows; j++) factor.solve(rowOf(inverse, j).fill(1, j, j + 1));
  return inverse;
}

/**
 * Factors the affine minimiser's response on the fixed coordinates, and solves for the multipliers that push them to
 * zero. Cheap when few are fixed, as is usual in the classic method. `affine` must have been solved for the target.
 */
export class FixedFace implements Face {
  readonly #affine: AffineMinimizer;
  readonly #factor: CholeskyFactor;
  readonly #pushes: Float64Array;

  constructor(affine: AffineMinimizer) {
    this.#affine = affine;
    this.#factor = new CholeskyFactor(affine.response);
    this.#pushes = new Float64Array(affine.response.rows + 2);
  }

  enter(_target: Float64Array, weights: Float64Array): void {
    this.#factor.clear();
    for (let j = 0; j < weights.length; j++) if (weights[j] === 0) this.#factor.add(j);
  }

  fix(coordinate: number): void {
    this.#factor.add(coordinate);
  }

  release(coordinate: number): void {
    this.#factor.remove(coordinate);
  }

  minimize(_weights: Float64Array, out: Float64Array): void {
    const { members, size } = this.#factor;
    const { point, response: { values, cols } } = this.#affine;
    const pushes = this.#pushes;
    for (let i = 0; i < size; i++) pushes[i] = -point[members[i]];
    this.#factor.solve(pushes);
    out.set(point);
    // The solver's hottest loop. Three rows share each load and store, and zero pushes pad the last three.
    pushes[size] = pushes[size + 1] = 0;
    for (let i = 0; i < size; i += 3) {
      const a = members[i] * cols, b = members[(i + 1) % size] * cols, c = members[(i + 2) % size] * cols;
      const pushA = pushes[i], pushB = pushes[i + 1], pushC = pushes[i + 2];
      for (let j = 0; j < cols; j++) out[j] += pushA * values[a + j] + pushB * values[b + j] + pushC * values[c + j];
    }
    for (let i = 0; i < size; i++) out[members[i]] = 0;
  }

  multipliers(_weights: Float64Array, out: Float64Array): void {
    const { members, size } = this.#factor;
    out.fill(0);
    for (let i = 0; i < size; i++) out[members[i]] = this.#pushes[i];
  }
}
