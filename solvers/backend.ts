import type { OnProgress } from "../core/progress.ts";
import type { DenseMatrix } from "./matrix/dense.ts";
import type { RowMatrix, SymmetricMatrix } from "./matrix/row_matrix.ts";
import type { Nearest, UnitRows } from "./nearest.ts";
import type { Pivoting } from "./qr/pivoting.ts";
import type { RefinementProblem } from "./refinement/pass.ts";
import type { Refinement } from "./refinement/rounds.ts";
import type { Mixtures, SolverName, SolverSettings } from "./simplex/mixtures.ts";

/**
 * Where the heavy arithmetic of one fit runs. Each operation is a whole phase, because a round trip to a GPU costs
 * more than most kernels do. Dispose of each handle to make room for the next. Disposing of the backend frees those that
 * are left.
 */
export interface Backend extends Disposable {
  /** For the diagnostics alone. What a caller needs to know about a backend is stated below. */
  readonly name: string;
  /** The device that it runs on, if that has a name. */
  readonly adapter?: string;
  /** That of its QR and its simplex problems. */
  readonly precision: "single" | "double";
  /** The simplex solver that suits it best. */
  readonly defaultSolver: SolverName;
  /** The partial pivoted QR. It gives fewer than `count` pivots when the rank, at this precision, is lower. */
  pivotRows(matrix: RowMatrix, count: number, onProgress?: OnProgress): Promise<Pivoting<Points>>;
  /** Takes in a matrix with a point in each row. */
  loadPoints(points: DenseMatrix): Points;
  /** Takes in a symmetric matrix, and columns to multiply by it. */
  loadBasis(matrix: SymmetricMatrix, columns: Columns): Basis;
  /** Takes in counts to divide among topics. */
  loadRefinement(problem: RefinementProblem): Refinement;
  /** For each point, the `count` targets with which it has the largest inner products. There are at least so many. */
  findNearest(points: UnitRows, targets: UnitRows, count: number): Promise<Nearest>;
}

/** A tall block of columns, which the backend finds room for. */
export interface Columns {
  /** A multiple of 16. */
  width: number;
  /** Writes the block, row after row, over zeros. */
  fill(values: Float32Array): void;
}

/** A handle to a tall block of columns, in single precision or better. */
export interface Basis extends Disposable {
  /** Multiplies the columns by the matrix less `shift` · I. What they were is then the previous block. */
  multiply(shift: number): void;
  /** The inner products within the current block, within the previous one, or across the two. All are symmetric. */
  gram(block: "current" | "previous" | "across"): Promise<DenseMatrix>;
  /** Multiplies the block by a square matrix on the right. What it was is then the previous block. */
  combine(mixes: DenseMatrix): void;
  /**
   * Only where reads are slow. It combines the block as `orthonormalizer` says, keeping every column, and reads nothing
   * until the function that it returns is asked for the `lengths`.
   */
  orthonormalize?(): () => Promise<Float64Array>;
  /** The first `count` columns. There is no previous block after it. */
  read(count: number): Promise<DenseMatrix>;
}

/** A handle to points that stay in the backend's memory. What it returns may live there too, and ends with it. */
export interface Points extends Disposable {
  /** For every point, the convex combination of the points numbered in `vertices` that comes nearest to it. */
  mix(vertices: readonly number[], settings: SolverSettings, onProgress?: OnProgress): Promise<Mixtures>;
  read(): Promise<DenseMatrix>;
}

/** The backend could not do a sound job: it ran out of memory, or lost its device. */
export class BackendFailure extends Error {
  override readonly name = "BackendFailure";
}
