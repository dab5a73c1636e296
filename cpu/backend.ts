import { plainAlgebra, type RowAlgebra } from "../solvers/algebra.ts";
import type { Backend, Points } from "../solvers/backend.ts";
import { type DenseMatrix, selectRows, sum } from "../solvers/dense.ts";
import { AffineMinimizer } from "../solvers/faces.ts";
import { describeSimplex, emptyMixtures, mixerFootprint, type SolverName } from "../solvers/mixtures.ts";
import { partialPivotedQr } from "../solvers/partial_qr.ts";
import { isFactored, normsCost, productCost, type RowMatrix } from "../solvers/row_matrix.ts";
import type { Scratch } from "../solvers/scratch.ts";
import type { SparseMatrix } from "../solvers/sparse.ts";
import type { Arena } from "./arena.ts";
import { pooledBasis } from "./basis.ts";
import { Host } from "./host.ts";
import type { Pool } from "./pool.ts";
import { pooledSharing } from "./sharing.ts";

/** Roughly how many multiply-adds the partial QR takes. */
function pivotingCost(matrix: RowMatrix, count: number): number {
  return normsCost(matrix) + count * (productCost(matrix) + count * matrix.cols);
}

/** Roughly how many multiply-adds would take as long as a batch of simplex problems. */
function mixingCost(points: number, vertices: number, solver: SolverName): number {
  return points * vertices * (solver === "eg" ? 25 * vertices + 1500 : 4 * vertices + 200);
}

/** Roughly how many multiply-adds a classic fit takes on this backend. */
export function classicCost(matrix: RowMatrix, count: number): number {
  return pivotingCost(matrix, count) + mixingCost(matrix.rows, count, "active-set");
}

/** A refined fit multiplies by each entry and topic about this often. */
const TYPICAL_PASSES = 30;

/** Roughly how many multiply-adds a refined fit takes on this backend. */
export function refinedCost({ words, nonZeros }: { words: number; nonZeros: number }, count: number): number {
  return TYPICAL_PASSES * nonZeros * count + mixingCost(words, count, "active-set");
}

export interface CpuSettings {
  /** Default: one for each core. */
  threads?: number;
  /** Where large arrays wait between passes. Without it they wait in memory, outside WebAssembly's. */
  scratch?: Scratch;
  /** About how many multiply-adds are coming, so that Workers can start while the first job is being prepared. */
  cost?: number;
}

/** WebAssembly SIMD kernels, on several threads. */
export function openCpuBackend(
  { threads = navigator.hardwareConcurrency, scratch, cost = 0 }: CpuSettings = {},
): Backend {
  const host = Host.open(threads, scratch);
  const { arena, pool } = host;
  pool.expect(cost);
  return {
    name: "cpu",
    pivotRows(matrix, count, onProgress) {
      const pivoting = partialPivotedQr(arena.copy(matrix), count, pooledAlgebra(arena, pool), onProgress);
      return Promise.resolve({ ...pivoting, coordinates: pooledPoints(arena, pool, pivoting.coordinates) });
    },
    loadPoints: (points) => pooledPoints(arena, pool, { ...points, values: arena.copyValues(points.values) }),
    loadBasis: (matrix, columns) => pooledBasis(host, matrix, columns),
    loadSharing: (problem) => pooledSharing(host, problem),
    release: () => host.release(),
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}

function scratchForThreads(arena: Arena, pool: Pool, length: number): Float64Array[] {
  return Array.from({ length: pool.threads }, () => arena.float64(length));
}

function pooledAlgebra(arena: Arena, pool: Pool): RowAlgebra {
  let middle: Float64Array = new Float64Array();
  const multiply = (matrix: DenseMatrix | SparseMatrix, vector: Float64Array, out: Float64Array): void =>
    pool.run({ kind: "multiply", matrix, vector, out }, matrix.rows, matrix.values.length);
  return {
    allocate: (length) => arena.float64(length),
    multiply(matrix, vector, out) {
      if (!isFactored(matrix)) return multiply(matrix, vector, out);
      if (middle.length < matrix.right.rows) middle = arena.float64(matrix.right.rows);
      multiply(matrix.right, vector, middle);
      multiply(matrix.left, middle, out);
      for (let row = 0; row < matrix.rows; row++) out[row] -= matrix.diagonal[row] * vector[row];
    },
    subtractRows: (matrix, factors, vector) => pool.kernels.subtractRows(matrix, factors, vector),
    squaredRowNorms(matrix) {
      const out = arena.float64(matrix.rows);
      const scratch = scratchForThreads(arena, pool, matrix.cols + 3);
      pool.run({ kind: "norms", matrix, scratch, out }, matrix.rows, normsCost(matrix));
      return out;
    },
  };
}

function pooledPoints(arena: Arena, pool: Pool, points: DenseMatrix): Points {
  return {
    mix(vertices, settings, onProgress) {
      const size = vertices.length;
      const cost = mixingCost(points.rows, size, settings.solver);
      pool.expect(cost);
      const simplex = describeSimplex(selectRows(points, vertices));
      const scratch = scratchForThreads(arena, pool, mixerFootprint(simplex));
      const out = emptyMixtures(points.rows, size, (length) => arena.float64(length));
      if (settings.solver === "active-set") {
        const { response, center } = new AffineMinimizer(simplex.gram, plainAlgebra);
        const shared = [simplex.center, simplex.spokes.values, simplex.gram.values, response.values, center];
        const problem = [
          points.values,
          points.cols,
          ...shared.map((values) => arena.copyValues(values)),
          size,
          simplex.unit,
        ];
        const results = [out.weights.values, out.gaps, out.iterations, out.converged];
        pool.runKernel("mixPoints", [...problem, ...results], points.rows, cost, { scratch, onProgress });
      }
      const left = 1 - sum(out.converged) / points.rows;
      // The solvers count on zeros.
      for (const own of scratch) own.fill(0);
      if (left > 0) {
        pool.run({ kind: "mix", points, simplex, settings, scratch, out }, points.rows, left * cost, onProgress);
      }
      return Promise.resolve(out);
    },
    read: () => Promise.resolve(points),
  };
}
