import { Disposables } from "../core/portable.ts";
import type { Backend } from "../solvers/backend.ts";
import { Workspace } from "./device/workspace.ts";
import { keepCounts } from "./matrices/counts.ts";
import { deviceBasis } from "./operations/basis.ts";
import { deviceNearest } from "./operations/nearest.ts";
import { pivotedPoints, uploadedPoints } from "./operations/points.ts";
import { deviceRefinement } from "./operations/refinement.ts";

/**
 * WGSL kernels in single precision. The active-set solver needs double precision, so it runs on `host`, which this
 * backend takes over and disposes of. `tileBytes` lowers the size of the largest buffer.
 */
export function openGpuBackend(
  device: GPUDevice,
  host: Backend,
  { adapter, tileBytes }: { adapter?: string; tileBytes?: number } = {},
): Backend {
  const owned = new Disposables();
  owned.use(host);
  const openWorkspace = (): Workspace => owned.use(new Workspace(device, tileBytes));
  const lendCounts = keepCounts(openWorkspace);
  return {
    name: "gpu",
    adapter,
    precision: "single",
    defaultSolver: "eg",
    pivotRows: async (matrix, count, onProgress) =>
      await pivotedPoints(openWorkspace(), host, matrix, count, onProgress),
    loadPoints: (points) => uploadedPoints(openWorkspace(), host, points),
    loadBasis: (matrix, columns) => deviceBasis(openWorkspace(), lendCounts, matrix, columns),
    loadRefinement: (problem) => deviceRefinement(openWorkspace(), lendCounts, problem),
    findNearest: (...operands) => deviceNearest(openWorkspace(), ...operands),
    [Symbol.dispose]: () => owned[Symbol.dispose](),
  };
}
