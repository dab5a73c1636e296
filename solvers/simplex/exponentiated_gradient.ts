import { adopt, type DenseAlgebra, plainAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, diagonalOf, dot, normalize } from "../matrix/dense.ts";
import { centerGradient, type Outcome, problemScale, type SimplexSolver } from "./problem.ts";

/** The constants of the method, shared with its GPU form. */
export const EG = {
  maxIterations: 500,
  /** Converged means that the gap, and each coordinate's weight or else its gradient, is under this, relatively. */
  doubleTolerance: 1e-12,
  singleTolerance: 2e-6,
  /** Damps the rate of a weight near zero, so that a unit step changes its logarithm by at most 1 / damping. */
  damping: 2,
  /** Bounds on a step's exponent, past which the line search's quadratic model means little. */
  maxGrowth: 1.5,
  maxDecay: 6,
  /** A weight that should grow is lifted to this share of its own Newton step, not left to climb from nothing. */
  revival: 0.01,
  /** A weight of zero could never grow again. */
  smallestWeight: 1e-25,
} as const;

/** The share of the uniform vector that is mixed into a given start. */
const SMOOTHING = 1e-3;

/**
 * Exponentiated gradient (Kivinen and Warmuth, 1997) on the simplex: multiply each weight by exp(η dⱼ) and normalise.
 * There is nothing to tune:
 *
 * - each coordinate has the rate 1 / (xⱼGⱼⱼ + 2|gⱼ|), so that small weights settle as quickly as large ones;
 * - the direction d is the descent at those rates, plus Polak-Ribière momentum;
 * - η minimises the objective along the step's tangent.
 *
 * An iteration costs two products with G.
 */
export class ExponentiatedGradientSolver implements SimplexSolver {
  readonly #algebra: DenseAlgebra;
  readonly #maxIterations: number;
  readonly #gram: DenseMatrix;
  readonly #diagonal: Float64Array;
  readonly #weights: Float64Array;
  readonly #gradient: Float64Array;
  readonly #lastGradient: Float64Array;
  readonly #rates: Float64Array;
  readonly #direction: Float64Array;
  readonly #tangent: Float64Array;
  readonly #bend: Float64Array;

  constructor(gram: DenseMatrix, maxIterations: number = EG.maxIterations, algebra: DenseAlgebra = plainAlgebra) {
    this.#algebra = algebra;
    this.#maxIterations = maxIterations;
    this.#gram = adopt(algebra, gram);
    this.#diagonal = diagonalOf(gram);
    this.#weights = algebra.allocate(gram.rows);
    this.#gradient = algebra.allocate(gram.rows);
    this.#tangent = algebra.allocate(gram.rows);
    this.#bend = algebra.allocate(gram.rows);
    this.#lastGradient = new Float64Array(gram.rows);
    this.#rates = new Float64Array(gram.rows);
    this.#direction = new Float64Array(gram.rows);
  }

  /** Starts from `start`, a probability vector, or from the uniform one. */
  solve(target: Float64Array, out: Float64Array, start?: Float64Array): Outcome {
    const weights = this.#weights.fill(1 / out.length);
    start?.forEach((weight, j) => weights[j] = (1 - SMOOTHING) * weight + SMOOTHING / out.length);
    this.#direction.fill(0);
    this.#lastGradient.fill(0);
    const scale = problemScale(this.#diagonal, target);
    let energy = Infinity;
    for (let iterations = 0;; iterations++) {
      this.#algebra.multiply(this.#gram, weights, this.#gradient);
      const gap = centerGradient(this.#gradient, target, weights);
      const converged = gap <= EG.doubleTolerance * scale && this.#isSettled(scale);
      if (converged || iterations === this.#maxIterations) {
        out.set(weights);
        return { converged, iterations, gap };
      }
      energy = this.#aim(energy, scale);
      this.#step();
    }
  }

  /** Where a weight and its gradient both tend to zero, the gap is their product, and small long before they are. */
  #isSettled(scale: number): boolean {
    const bar = EG.doubleTolerance;
    return this.#weights.every((weight, j) => weight <= bar || Math.abs(this.#gradient[j]) <= bar * scale);
  }

  /** Sets the direction. Takes the last gradient's energy, Σ xⱼ rⱼ gⱼ², and returns this one's. */
  #aim(lastEnergy: number, scale: number): number {
    const weights = this.#weights;
    const gradient = this.#gradient;
    const rates = this.#rates;
    const direction = this.#direction;

    let mobility = 0;
    let level = 0;
    let carried = 0;
    for (let j = 0; j < weights.length; j++) {
      const stiffness = weights[j] * this.#diagonal[j] + EG.damping * Math.abs(gradient[j]);
      rates[j] = 1 / (stiffness + EG.doubleTolerance * scale);
      mobility += weights[j] * rates[j];
      level += weights[j] * rates[j] * gradient[j];
      carried += weights[j] * direction[j];
    }
    // Both shifts keep Σx at 1 to first order.
    level /= mobility;
    carried /= mobility;

    let energy = 0;
    let overlap = 0;
    let climb = 0;
    for (let j = 0; j < weights.length; j++) {
      const slope = gradient[j] -= level;
      direction[j] -= rates[j] * carried;
      energy += weights[j] * rates[j] * slope * slope;
      overlap += weights[j] * rates[j] * slope * this.#lastGradient[j];
      climb += weights[j] * direction[j] * slope;
    }
    let momentum = lastEnergy > 0 ? Math.max((energy - overlap) / lastEnergy, 0) : 0;
    if (momentum * climb >= energy) momentum = 0;

    for (let j = 0; j < weights.length; j++) {
      direction[j] = momentum * direction[j] - rates[j] * gradient[j];
      this.#tangent[j] = weights[j] * direction[j];
    }
    this.#lastGradient.set(gradient);
    return energy;
  }

  #step(): void {
    const weights = this.#weights;
    const gradient = this.#gradient;
    this.#algebra.multiply(this.#gram, this.#tangent, this.#bend);
    const descent = -dot(this.#tangent, gradient);
    const curvature = dot(this.#tangent, this.#bend);
    const length = descent > 0 ? descent / Math.max(curvature, EG.doubleTolerance * descent) : 0;
    for (let j = 0; j < weights.length; j++) {
      const exponent = Math.min(Math.max(length * this.#direction[j], -EG.maxDecay), EG.maxGrowth);
      const lifted = gradient[j] < 0 ? EG.revival * gradient[j] / (gradient[j] - this.#diagonal[j]) : 0;
      weights[j] = Math.max(weights[j] * Math.exp(exponent), lifted, EG.smallestWeight);
    }
    normalize(weights);
  }
}
