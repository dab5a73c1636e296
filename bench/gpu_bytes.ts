// How many bytes the GPU's kernels load and store, and how fast its memory can move them.
import { Workspace } from "../gpu/device/workspace.ts";
import { scaleQuads } from "../gpu/kernels/blocks.ts";
import { timeKernels } from "./gpu_clock.ts";

const QUAD_BYTES = 16;
const COPIES = 20;

/**
 * By kernel, from a dispatch's arguments. Only the kernels that go over every entry or every row of topics are here. The
 * count has loads that a cache may serve, but not the priors, which all threads share.
 */
const BYTES: Record<string, (args: Record<string, number>) => number> = {
  weighCells: ({ count, quads, leaveOut }) => count * ((leaveOut > 0 ? 4 : 2) * QUAD_BYTES * quads + 20),
  shareSegments: ({ count, segments, quads }) => (count + 2 * segments) * QUAD_BYTES * quads + 12 * count,
  sumLogLifts: ({ count, segments, quads }) => (count + 2 * segments) * QUAD_BYTES * quads + 12 * count,
  multiplySegments: ({ count, segments, quads }) => (count + segments) * QUAD_BYTES * quads + 8 * count,
  spreadChances: ({ count, segments, quads }) => (count + segments) * QUAD_BYTES * quads + 8 * count,
  addSegments: ({ rows, segments, quads }) => (2 * rows + segments) * QUAD_BYTES * quads,
  prepareColumns: ({ rows, quads }) => 5 * rows * QUAD_BYTES * quads,
  prepareRows: ({ rows, quads }) => 3 * rows * QUAD_BYTES * quads,
  scaleQuads: ({ rows, quads, sign }) => (sign === 0 ? 1 : 2) * rows * QUAD_BYTES * quads,
  gatherRows: ({ count, cols }) => count * (4 + 8 * cols),
};

/** The bytes that each of those kernels moved during `job`. */
export async function countBytes(job: () => Promise<unknown>): Promise<Map<string, number>> {
  const bytes = new Map<string, number>();
  const { run } = Workspace.prototype;
  Workspace.prototype.run = function (kernel, threads, args): void {
    const moved = BYTES[kernel.name]?.(args as Record<string, number>);
    if (moved) bytes.set(kernel.name, (bytes.get(kernel.name) ?? 0) + moved);
    run.call(this, kernel, threads, args);
  };
  await job().finally(() => Workspace.prototype.run = run);
  return bytes;
}

/** In bytes a millisecond, from copies of the largest tile, which is more than a card's cache holds. */
export async function measureBandwidth(device: GPUDevice): Promise<number> {
  using workspace = new Workspace(device);
  const [source, out] = [0, 1].map(() => workspace.allocate(workspace.tileBytes / 4));
  const [quads, factors] = [workspace.tileBytes / QUAD_BYTES, workspace.allocate(1)];
  const copy = async (times: number): Promise<void> => {
    for (let left = times; left > 0; left--) {
      workspace.run(scaleQuads, quads, { rows: 1, quads, firstRow: 0, sign: 1, shift: 1, factors, source, out });
    }
    await workspace.read(factors);
  };
  await copy(1);
  return 2 * COPIES * workspace.tileBytes / (await timeKernels(device, () => copy(COPIES))).get(scaleQuads.name)!;
}
