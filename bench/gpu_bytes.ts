// How many bytes the GPU's kernels load and store, and how fast its memory can move them.
import { defineKernel } from "../gpu/device/kernel.ts";
import { Workspace } from "../gpu/device/workspace.ts";
import { scaleQuads } from "../gpu/kernels/blocks.ts";
import { FLOATS_OUT } from "../gpu/kernels/common.ts";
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

const addBytes = defineKernel({
  name: "addBytes",
  params: { place: "u32", bytes: "f32" },
  buffers: { totals: FLOATS_OUT },
  lanes: 1,
  body: "totals[params.place] += params.bytes;",
});

/** The bytes that each of those kernels moved during `job`. The device adds them up, as it may skip what was queued. */
export async function countBytes(device: GPUDevice, job: () => Promise<unknown>): Promise<Map<string, number>> {
  using meter = new Workspace(device);
  const names = Object.keys(BYTES);
  const totals = meter.allocate(names.length);
  const { run } = Workspace.prototype;
  Workspace.prototype.run = function (kernel, threads, args): void {
    const bytes = BYTES[kernel.name]?.(args as Record<string, number>);
    if (bytes) this.run(addBytes, 1, { place: names.indexOf(kernel.name), bytes, totals });
    run.call(this, kernel, threads, args);
  };
  await job().finally(() => Workspace.prototype.run = run);
  const sums = new Float32Array((await meter.read(totals))[0]);
  return new Map(names.map((name, place) => [name, sums[place]]));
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
