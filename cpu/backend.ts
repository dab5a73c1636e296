import { Disposables } from "../core/portable.ts";
import { follow } from "../core/progress.ts";
import type { Runtime } from "../core/runtime.ts";
import type { Backend } from "../solvers/backend.ts";
import { partialPivotedQr } from "../solvers/qr/partial_qr.ts";
import { withRounds } from "../solvers/refinement/rounds.ts";
import { Host } from "./host.ts";
import { compileKernels } from "./kernels/kernels.ts";
import { Heap } from "./memory/heap.ts";
import { pooledAlgebra } from "./operations/algebra.ts";
import { pooledBasis } from "./operations/basis.ts";
import { pooledNearest } from "./operations/nearest.ts";
import { pooledPoints } from "./operations/points.ts";
import { pooledRefinement } from "./operations/refinement.ts";
import type { HelperMessage } from "./threads/helper.ts";
import { ThreadPool } from "./threads/pool.ts";

/** About what the smallest fit that is worth a Worker writes to. */
const WARM_BYTES = 20 * 2 ** 20;

/**
 * WebAssembly SIMD kernels, on several threads. `cost` is about how many multiply-adds are coming, so that Workers can
 * start while the first task is being prepared.
 */
export function openCpuBackend(runtime: Runtime, cost = 0): Backend {
  const owned = new Disposables();
  const heap = owned.use(new Heap(runtime.spares));
  const pool = owned.use(new ThreadPool(heap, runtime));
  const openHost = (): Host => owned.use(new Host(heap, pool, runtime));
  pool.expect(cost);
  return {
    name: "cpu",
    precision: "double",
    defaultSolver: "active-set",
    async pivotRows(matrix, count, onProgress) {
      const host = openHost();
      const pivoting = await follow(partialPivotedQr(host.arena.copy(matrix), count, pooledAlgebra(host)), onProgress);
      return { ...pivoting, coordinates: pooledPoints(host, pivoting.coordinates) };
    },
    loadPoints(points) {
      const host = openHost();
      return pooledPoints(host, { ...points, values: host.arena.copyValues(points.values) });
    },
    loadBasis: (matrix, columns) => pooledBasis(openHost(), matrix, columns),
    loadRefinement: (problem) => withRounds(pooledRefinement(openHost(), problem), problem.earlier),
    findNearest: (...operands) => Promise.resolve(pooledNearest(openHost(), ...operands)),
    [Symbol.dispose]: () => owned[Symbol.dispose](),
  };
}

/**
 * Gets the next fit's first Worker going, and has it fetch pages from the system, while this thread still reads. It is
 * stopped on disposal, unless a fit has taken it.
 */
export function warmUpCpu({ threads, startHelper, spares }: Runtime): Disposable | undefined {
  const helper = threads > 1 ? startHelper() : undefined;
  if (!helper) return undefined;
  using heap = new Heap(spares);
  heap.growTo(WARM_BYTES);
  helper.post({ memory: heap.memory, touchedBytes: WARM_BYTES } satisfies HelperMessage);
  spares.helpers.push(helper);
  compileKernels();
  // The spares hold a memory only weakly, and this keeps it from being collected meanwhile.
  const warm = { heap, [Symbol.dispose]: () => spares.helpers.splice(0).forEach((unused) => unused.stop()) };
  return warm;
}
