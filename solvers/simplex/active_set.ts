import { adopt, type DenseAlgebra, plainAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, diagonalOf, normalize } from "../matrix/dense.ts";
import { AffineMinimizer, type Face, FixedFace, FreeFace } from "./faces.ts";
import { centerGradient, type Outcome, problemScale, projectOntoSimplex, type SimplexSolver } from "./problem.ts";

/** A multiplier this far below zero, relative to the problem's scale, is more than rounding. */
const RELEASE_TOLERANCE = 100 * Number.EPSILON;
const GAP_TOLERANCE = 1e-12;
const MAX_DESCENTS = 4;

/**
 * The primal active-set method on the simplex, accurate to rounding. G is symmetric and positive semi-definite; it may
 * be singular.
 *
 * It starts from the projection of the affine minimiser, and keeps a Cholesky factor of whichever is smaller, the free
 * coordinates or the fixed ones. The gap of every answer is checked against G itself, and one that falls short is
 * polished on the free coordinates.
 */
export class ActiveSetSolver implements SimplexSolver {
  readonly #algebra: DenseAlgebra;
  readonly #gram: DenseMatrix;
  readonly #diagonal: Float64Array;
  readonly #affine: AffineMinimizer;
  readonly #freeFace: FreeFace;
  readonly #fixedFace: FixedFace;
  readonly #weights: Float64Array;
  readonly #scratch: Float64Array;

  constructor(gram: DenseMatrix, algebra: DenseAlgebra = plainAlgebra) {
    this.#algebra = algebra;
    this.#gram = adopt(algebra, gram);
    this.#diagonal = diagonalOf(gram);
    this.#affine = new AffineMinimizer(gram, algebra);
    this.#freeFace = new FreeFace(gram);
    this.#fixedFace = new FixedFace(this.#affine);
    this.#weights = algebra.allocate(gram.rows);
    this.#scratch = algebra.allocate(gram.rows);
  }

  solve(target: Float64Array, out: Float64Array): Outcome {
    const scale = problemScale(this.#diagonal, target);
    const weights = projectOntoSimplex(this.#affine.solve(target), this.#weights);
    let free = 0;
    for (let j = 0; j < weights.length; j++) if (weights[j] > 0) free++;
    let face: Face = this.#affine.isAccurate && 2 * free > weights.length ? this.#fixedFace : this.#freeFace;

    const outcome = { converged: false, iterations: 0, gap: Infinity };
    for (let descent = 0; descent < MAX_DESCENTS && !outcome.converged; descent++) {
      face.enter(target, weights);
      outcome.iterations += this.#descend(face, RELEASE_TOLERANCE * scale);
      normalize(weights);
      this.#algebra.multiply(this.#gram, weights, this.#scratch);
      outcome.gap = centerGradient(this.#scratch, target, weights);
      outcome.converged = outcome.gap <= GAP_TOLERANCE * scale;
      face = this.#freeFace;
    }
    out.set(weights);
    return outcome;
  }

  /** Walks from face to face until no multiplier is negative, and returns the number of Newton steps. */
  #descend(face: Face, tolerance: number): number {
    const weights = this.#weights;
    const scratch = this.#scratch;
    const maxSteps = Math.max(1000, 4 * weights.length);
    let released = -1;
    for (let step = 1; step <= maxSteps; step++) {
      face.minimize(weights, scratch);
      // A coordinate that is released and at once turns negative had a multiplier of mere rounding.
      if (released >= 0 && scratch[released] <= 0) return step;
      const blocking = stepToward(weights, scratch);
      if (blocking >= 0) {
        face.fix(blocking);
        released = -1;
        continue;
      }
      face.multipliers(weights, scratch);
      released = lowestBelow(scratch, -tolerance);
      if (released < 0) return step;
      face.release(released);
    }
    return maxSteps;
  }
}

/** Moves `weights` to `goal`, or until a coordinate reaches zero. Returns that coordinate, or −1. */
function stepToward(weights: Float64Array, goal: Float64Array): number {
  let blocking = -1;
  let length = Infinity;
  for (let j = 0; j < weights.length; j++) {
    if (goal[j] >= 0) continue;
    const room = weights[j] / (weights[j] - goal[j]);
    if (room < length) {
      length = room;
      blocking = j;
    }
  }
  if (blocking < 0) {
    weights.set(goal);
  } else {
    for (let j = 0; j < weights.length; j++) weights[j] = Math.max(weights[j] + length * (goal[j] - weights[j]), 0);
    weights[blocking] = 0;
  }
  return blocking;
}

/** The position of the lowest value under `bar`, or −1. */
function lowestBelow(values: Float64Array, bar: number): number {
  let lowest = -1;
  for (let j = 0; j < values.length; j++) {
    if (values[j] < bar) {
      bar = values[j];
      lowest = j;
    }
  }
  return lowest;
}
