import { adopt, type DenseAlgebra } from "../matrix/algebra.ts";
import { type DenseMatrix, diagonalOf, dot, rowOf, sum, zeros } from "../matrix/dense.ts";
import { ActiveSetSolver } from "./active_set.ts";
import { ExponentiatedGradientSolver } from "./exponentiated_gradient.ts";

export type SolverName = "eg" | "active-set";

export interface SolverSettings {
  solver: SolverName;
  /** For `eg`: the most iterations on one point. */
  maxIterations: number;
}

/** The solutions of a batch of simplex problems, with a row or an entry for each point. */
export interface Mixtures {
  weights: DenseMatrix;
  gaps: Float64Array;
  iterations: Float64Array;
  /** 1 or 0. */
  converged: Float64Array;
}

export function emptyMixtures(
  points: number,
  vertices: number,
  allocate: (length: number) => Float64Array = (length) => new Float64Array(length),
): Mixtures {
  return {
    weights: { rows: points, cols: vertices, values: allocate(points * vertices) },
    gaps: allocate(points),
    iterations: allocate(points),
    converged: allocate(points),
  };
}

/**
 * The nearest mix of some vertices to a point p, as a simplex problem: G = `gram`, b = `spokes` · (p − `center`).
 *
 * Moving the origin or the unit changes no solution. Measuring from the vertices' centroid spares G the large part
 * that they all share, which would cancel in the gradient, and the unit brings G's mean diagonal to 1.
 */
export interface Simplex {
  center: Float64Array;
  spokes: DenseMatrix;
  gram: DenseMatrix;
  /** Turns a gap back into the points' own squared units. */
  unit: number;
}

export function describeSimplex(vertices: DenseMatrix): Simplex {
  const { rows, cols } = vertices;
  const center = new Float64Array(cols);
  vertices.values.forEach((value, entry) => center[entry % cols] += value / rows);
  const spokes = { rows, cols, values: vertices.values.map((value, entry) => value - center[entry % cols]) };
  const gram = zeros(rows, rows);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j <= i; j++) {
      gram.values[i * rows + j] = gram.values[j * rows + i] = dot(rowOf(spokes, i), rowOf(spokes, j));
    }
  }
  const unit = sum(diagonalOf(gram)) / rows || 1;
  const inUnits = (matrix: DenseMatrix): DenseMatrix => ({ ...matrix, values: matrix.values.map((v) => v / unit) });
  return { center, spokes: inUnits(spokes), gram: inUnits(gram), unit };
}

/** An upper bound on how many numbers `pointMixer` allocates from its algebra. */
export function mixerFootprint({ spokes: { rows, cols } }: Simplex): number {
  return (3 * rows + 16) * (Math.max(rows, cols) + 2);
}

/** Returns a function that solves the points from `from` up to `to`, into `out`, unless they have converged. */
export function pointMixer(
  points: DenseMatrix,
  simplex: Simplex,
  { solver: name, maxIterations }: SolverSettings,
  algebra: DenseAlgebra,
  out: Mixtures,
): (from: number, to: number) => void {
  const solver = name === "eg"
    ? new ExponentiatedGradientSolver(simplex.gram, maxIterations, algebra)
    : new ActiveSetSolver(simplex.gram, algebra);
  const spokes = adopt(algebra, simplex.spokes);
  const offset = algebra.allocate(points.cols);
  const target = algebra.allocate(spokes.rows);
  return (from, to) => {
    for (let point = from; point < to; point++) {
      if (out.converged[point]) continue;
      for (let j = 0; j < points.cols; j++) offset[j] = points.values[point * points.cols + j] - simplex.center[j];
      algebra.multiply(spokes, offset, target);
      const { converged, iterations, gap } = solver.solve(target, rowOf(out.weights, point));
      out.converged[point] = Number(converged);
      out.iterations[point] = iterations;
      out.gaps[point] = gap * simplex.unit;
    }
  };
}
