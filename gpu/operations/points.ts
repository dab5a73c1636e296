import { Disposables } from "../../core/portable.ts";
import type { OnProgress } from "../../core/progress.ts";
import type { Backend, Points } from "../../solvers/backend.ts";
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { Pivoting } from "../../solvers/qr/pivoting.ts";
import { describeSimplex } from "../../solvers/simplex/mixtures.ts";
import type { Workspace } from "../device/workspace.ts";
import { gatherColumns } from "../kernels/dense.ts";
import { uploadRows } from "../matrices/rows.ts";
import { createTiles, heightOf, rowsPerTile, runs, type Tile } from "../matrices/tiles.ts";
import { mixOnDevice } from "./mixtures.ts";
import { pivotOnDevice } from "./partial_qr.ts";

export async function pivotedPoints(
  workspace: Workspace,
  host: Backend,
  matrix: RowMatrix,
  count: number,
  onProgress?: OnProgress,
): Promise<Pivoting<Points>> {
  const pivoting = await pivotOnDevice(workspace, uploadRows(workspace, matrix), count, onProgress);
  const tiles = pivoting.coordinates;
  const select: Select = (points) => readColumns(workspace, tiles, points);
  return { ...pivoting, coordinates: devicePoints(workspace, host, tiles, select) };
}

export function uploadedPoints(workspace: Workspace, host: Backend, { rows, cols, values }: DenseMatrix): Points {
  const transposed = new Float32Array(values.length);
  values.forEach((value, entry) => transposed[entry % cols * rows + Math.floor(entry / cols)] = value);
  // The host's copy spares a round trip.
  const select: Select = (points) => {
    const selected = zeros(points.length, cols);
    points.forEach((point, row) => {
      for (let col = 0; col < cols; col++) selected.values[row * cols + col] = transposed[col * rows + point];
    });
    return Promise.resolve(selected);
  };
  return devicePoints(workspace, host, createTiles(workspace, cols, rows, transposed), select);
}

/** Gives some of the points, as rows. */
type Select = (points: readonly number[]) => Promise<DenseMatrix>;

/** The points are the columns of `coordinates`. */
function devicePoints(workspace: Workspace, host: Backend, coordinates: Tile[], select: Select): Points {
  const read = (): Promise<DenseMatrix> => select([...Array(coordinates[0].cols).keys()]);
  const owned = new Disposables();
  owned.use(workspace);
  return {
    async mix(vertices, settings, onProgress) {
      if (settings.solver === "active-set") {
        return await owned.use(host.loadPoints(await read())).mix(vertices, settings, onProgress);
      }
      const simplex = describeSimplex(await select(vertices));
      return await mixOnDevice(workspace, coordinates, simplex, settings.maxIterations, onProgress);
    },
    read,
    [Symbol.dispose]: () => owned[Symbol.dispose](),
  };
}

/** Some columns of a matrix on the device, as rows. */
async function readColumns(workspace: Workspace, tiles: Tile[], columns: readonly number[]): Promise<DenseMatrix> {
  const height = heightOf(tiles);
  const result = zeros(columns.length, height);
  for (const { first, length: count } of runs(columns.length, rowsPerTile(workspace, height))) {
    const list = workspace.upload(Uint32Array.from(columns.slice(first, first + count)));
    const out = workspace.allocate(count * height);
    for (const { buffer: tile, ...span } of tiles) {
      workspace.run(gatherColumns, count * span.rows, { ...span, tile, list, count, height, out });
    }
    const [bytes] = await workspace.read(out);
    result.values.set(new Float32Array(bytes, 0, count * height), first * height);
    workspace.release(list, out);
  }
  return result;
}
