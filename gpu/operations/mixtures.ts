import type { OnProgress } from "../../core/progress.ts";
import { plainAlgebra } from "../../solvers/matrix/algebra.ts";
import { diagonalOf } from "../../solvers/matrix/dense.ts";
import { emptyMixtures, type Mixtures, type Simplex } from "../../solvers/simplex/mixtures.ts";
import type { Workspace } from "../device/workspace.ts";
import { BLOCK } from "../kernels/dense.ts";
import { aimDescent, OutcomeField, startDescent, Status, stepDescent } from "../kernels/exponentiated_gradient.ts";
import { multiplyMatrices, rowsPerTile, runs, type Tile } from "../matrices/tiles.ts";

/** Most batches are done within this many, and the iterations queued past the end cost little. */
const ITERATIONS_PER_ROUND_TRIP = 48;

/** A simplex on the device. */
interface DeviceSimplex {
  vertices: number;
  dimensions: number;
  spokes: GPUBuffer;
  /** spokes · center */
  centerTerms: GPUBuffer;
  gram: GPUBuffer;
  diagonal: GPUBuffer;
}

/** Runs exponentiated gradient on every column of `coordinates`, as many at a time as a buffer holds. */
export async function mixOnDevice(
  workspace: Workspace,
  coordinates: Tile[],
  { spokes, center, gram, unit }: Simplex,
  maxIterations: number,
  onProgress?: OnProgress,
): Promise<Mixtures> {
  const count = coordinates[0].cols;
  const vertices = spokes.rows;
  const centerTerms = new Float64Array(vertices);
  plainAlgebra.multiply(spokes, center, centerTerms);
  const simplex = {
    vertices,
    dimensions: spokes.cols,
    spokes: workspace.upload(spokes.values),
    centerTerms: workspace.upload(centerTerms),
    gram: workspace.upload(gram.values),
    diagonal: workspace.upload(diagonalOf(gram)),
  };

  const mixtures = emptyMixtures(count, vertices);
  for (const { first, length } of runs(count, rowsPerTile(workspace, Math.max(2 * vertices, OutcomeField.count)))) {
    const [weights, outcomes] = await descend(workspace, coordinates, simplex, first, length, maxIterations);
    for (let point = 0; point < length; point++) {
      const start = (first + point) * vertices;
      for (let j = 0; j < vertices; j++) mixtures.weights.values[start + j] = weights[j * length + point];
      const outcome = point * OutcomeField.count;
      mixtures.converged[first + point] = Number(outcomes[outcome + OutcomeField.status] === Status.converged);
      mixtures.iterations[first + point] = outcomes[outcome + OutcomeField.iterations];
      mixtures.gaps[first + point] = outcomes[outcome + OutcomeField.gap] * unit;
    }
    await onProgress?.((first + length) / count);
  }
  return mixtures;
}

/** Solves one batch of points, and returns their weights, a column to a point, and their outcomes. */
async function descend(
  workspace: Workspace,
  coordinates: Tile[],
  simplex: DeviceSimplex,
  first: number,
  points: number,
  maxIterations: number,
): Promise<Float32Array[]> {
  const { vertices, dimensions } = simplex;
  const buffers = {
    targets: workspace.allocate(vertices * points),
    weights: workspace.allocate(vertices * points),
    product: workspace.allocate(vertices * points),
    tangents: workspace.allocate(vertices * points),
    motions: workspace.allocate(2 * vertices * points),
    outcomes: workspace.allocate(OutcomeField.count * points),
    liveUntil: workspace.allocate(Math.ceil(points / BLOCK)),
  };
  const args = { ...simplex, ...buffers, points, maxIterations };
  const multiplyByGram = (buffer: GPUBuffer, round: number): void =>
    multiplyMatrices(workspace, {
      rows: vertices,
      cols: points,
      depth: vertices,
      a: { buffer: simplex.gram, rowStep: vertices },
      b: { buffer, rowStep: points },
      out: { buffer: buffers.product, rowStep: points },
      only: { liveUntil: buffers.liveUntil, round },
    });

  for (const { buffer, firstRow, rows: depth, cols } of coordinates) {
    multiplyMatrices(workspace, {
      rows: vertices,
      cols: points,
      depth,
      a: { buffer: simplex.spokes, start: firstRow, rowStep: dimensions },
      b: { buffer, start: first, rowStep: cols },
      out: { buffer: buffers.targets, rowStep: points },
      keep: true,
    });
  }
  workspace.run(startDescent, points, args);

  for (let iteration = 0;;) {
    const end = Math.min(iteration + ITERATIONS_PER_ROUND_TRIP, maxIterations + 1);
    for (; iteration < end; iteration++) {
      multiplyByGram(buffers.weights, iteration);
      workspace.run(aimDescent, points, { ...args, iteration });
      multiplyByGram(buffers.tangents, iteration + 1);
      workspace.run(stepDescent, points, args);
    }
    // The first look usually finds the batch done, so the results ride along and spare a round trip.
    const [liveUntil, ...results] = await workspace.read(buffers.liveUntil, buffers.weights, buffers.outcomes);
    if (new Uint32Array(liveUntil).includes(iteration)) continue;
    workspace.release(...Object.values(buffers));
    return results.map((bytes) => new Float32Array(bytes));
  }
}
