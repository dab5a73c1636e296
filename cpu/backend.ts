import type { Scratch } from "../core/scratch.ts";
import type { Backend } from "../solvers/backend.ts";
import { partialPivotedQr } from "../solvers/qr/partial_qr.ts";
import { Host } from "./host.ts";
import { pooledAlgebra } from "./operations/algebra.ts";
import { pooledBasis } from "./operations/basis.ts";
import { pooledPoints } from "./operations/points.ts";
import { pooledRefinement } from "./operations/refinement.ts";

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
      const pivoting = partialPivotedQr(arena.copy(matrix), count, pooledAlgebra(host), onProgress);
      return Promise.resolve({ ...pivoting, coordinates: pooledPoints(host, pivoting.coordinates) });
    },
    loadPoints: (points) => pooledPoints(host, { ...points, values: arena.copyValues(points.values) }),
    loadBasis: (matrix, columns) => pooledBasis(host, matrix, columns),
    loadRefinement: (problem) => pooledRefinement(host, problem),
    release: () => host.release(),
    [Symbol.dispose]: () => host[Symbol.dispose](),
  };
}
