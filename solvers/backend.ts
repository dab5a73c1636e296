import type { DenseMatrix } from "./dense.ts";
import type { Mixtures, SolverSettings } from "./mixtures.ts";
import type { Pivoting } from "./pivoting.ts";
import type { RowMatrix } from "./row_matrix.ts";

export type BackendName = "reference" | "cpu" | "gpu";

/** Told how much of an operation is done, from 0 to 1. */
export type OnProgress = (share: number) => void;

/**
 * Where the heavy arithmetic of one fit runs. Each operation is a whole phase, because a round trip to a GPU costs
 * more than most kernels do. Disposing of a backend frees every handle that it gave out.
 */
export interface Backend extends Disposable {
  readonly name: BackendName;
  /** The partial pivoted QR. It gives fewer than `count` pivots when the rank, at this precision, is lower. */
  pivotRows(matrix: RowMatrix, count: number, onProgress?: OnProgress): Promise<Pivoting<Points>>;
  /** Takes in a matrix with a point in each row. */
  loadPoints(points: DenseMatrix): Points;
}

/** A handle to points that stay in the backend's memory. */
export interface Points {
  /** For every point, the convex combination of the points numbered in `vertices` that comes nearest to it. */
  mix(vertices: readonly number[], settings: SolverSettings, onProgress?: OnProgress): Promise<Mixtures>;
  read(): Promise<DenseMatrix>;
}

/** The backend could not do a sound job: it ran out of memory, or lost its device. */
export class BackendFailure extends Error {
  override readonly name = "BackendFailure";
}
