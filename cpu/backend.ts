import type { RowAlgebra } from "../solvers/algebra.ts";
import type { Backend, Points } from "../solvers/backend.ts";
import { type DenseMatrix, selectRows } from "../solvers/dense.ts";
import { describeSimplex, emptyMixtures, mixerFootprint, type SolverName } from "../solvers/mixtures.ts";
import { partialPivotedQr } from "../solvers/partial_qr.ts";
import { type FactoredMatrix, isFactored, normsCost, productCost, type RowMatrix } from "../solvers/row_matrix.ts";
import type { SparseMatrix } from "../solvers/sparse.ts";
import { Arena } from "./arena.ts";
import { pooledBasis } from "./basis.ts";
import { Pool } from "./pool.ts";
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
export function refinedCost(matrix: FactoredMatrix, count: number): number {
  return TYPICAL_PASSES * matrix.right.values.length * count + mixingCost(matrix.rows, count, "active-set");
}

/** WebAssembly SIMD products, on up to `threads` threads. */
export function openCpuBackend(threads: number = navigator.hardwareConcurrency): Backend {
  const arena = Arena.open();
  const pool = new Pool(arena.memory, threads);
  return {
    name: "cpu",
    pivotRows(matrix, count, onProgress) {
      // Workers that the simplex problems will need had better start now.
      pool.expect(classicCost(matrix, count));
      const pivoting = partialPivotedQr(arena.copy(matrix), count, pooledAlgebra(arena, pool), onProgress);
      return Promise.resolve({ ...pivoting, coordinates: pooledPoints(arena, pool, pivoting.coordinates) });
    },
    loadPoints: (points) => pooledPoints(arena, pool, { ...points, values: arena.copyValues(points.values) }),
    loadBasis(matrix, columns) {
      pool.expect(refinedCost(matrix, columns.length / matrix.rows));
      return pooledBasis(arena, pool, matrix, columns);
    },
    loadSharing(problem) {
      pool.expect(TYPICAL_PASSES * problem.counts.values.length * problem.start.cols);
      return pooledSharing(arena, pool, problem);
    },
    release: () => arena.clear(),
    [Symbol.dispose]() {
      pool[Symbol.dispose]();
      arena[Symbol.dispose]();
    },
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
      const cost = mixingCost(points.rows, vertices.length, settings.solver);
      pool.expect(cost);
      const simplex = describeSimplex(selectRows(points, vertices));
      const scratch = scratchForThreads(arena, pool, mixerFootprint(simplex));
      const out = emptyMixtures(points.rows, vertices.length, (length) => arena.float64(length));
      pool.run({ kind: "mix", points, simplex, settings, scratch, out }, points.rows, cost, onProgress);
      return Promise.resolve(out);
    },
    read: () => Promise.resolve(points),
  };
}
