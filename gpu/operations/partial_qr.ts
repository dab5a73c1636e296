import type { OnProgress } from "../../core/progress.ts";
import { type Pivoting, STALE_SHARE } from "../../solvers/qr/pivoting.ts";
import type { Workspace } from "../device/workspace.ts";
import { WIDE } from "../kernels/common.ts";
import { subtractRows } from "../kernels/dense.ts";
import { acceptPivot, choosePivot, downdateNorms, Halt, startResiduals, StateWord } from "../kernels/pivoting.ts";
import type { DeviceRows } from "../matrices/rows.ts";
import {
  createTiles,
  leadingRows,
  locateRow,
  multiplyMatrices,
  multiplyRows,
  runs,
  type Tile,
} from "../matrices/tiles.ts";

const STEPS_PER_ROUND_TRIP = 128;
/** Halts come in clusters, and the steps queued behind one are wasted. */
const STEPS_AFTER_HALT = 4;

/**
 * The partial pivoted QR of solvers/qr/partial_qr.ts, in single precision. The device picks its own pivots, and calls on
 * the host only when norms must be computed afresh. The coordinates have a column for each row of the matrix.
 */
export async function pivotOnDevice(
  workspace: Workspace,
  matrix: DeviceRows,
  count: number,
  onProgress?: OnProgress,
): Promise<Pivoting<Tile[]>> {
  const qr = new DeviceQr(workspace, matrix, count);
  for (let steps = 0, batch = STEPS_PER_ROUND_TRIP;;) {
    for (let step = steps; step < Math.min(steps + batch, count); step++) qr.queueStep(step);
    const [bytes] = await workspace.read(qr.state);
    const words = new Uint32Array(bytes);
    const floats = new Float32Array(bytes);
    const halt = words[StateWord.halt];
    steps = words[StateWord.steps];
    await onProgress?.(steps / count);

    if (steps === count || halt === Halt.onlyNoiseLeft) {
      const pivots = Array.from({ length: steps }, (_, step) => words[StateWord.taken + 2 * step]);
      const scores = Array.from({ length: steps }, (_, step) => floats[StateWord.taken + 2 * step + 1]);
      return { pivots, scores, coordinates: qr.coordinates };
    }
    if (halt === Halt.staleNorms) await qr.refreshStaleNorms(steps, floats[StateWord.noise]);
    workspace.write(qr.state, Uint32Array.of(Halt.running), 4 * StateWord.halt);
    batch = halt === Halt.running ? Math.min(2 * batch, STEPS_PER_ROUND_TRIP) : STEPS_AFTER_HALT;
  }
}

class DeviceQr {
  readonly state: GPUBuffer;
  readonly coordinates: Tile[];
  readonly #workspace: Workspace;
  readonly #matrix: DeviceRows;
  readonly #count: number;
  readonly #basis: Tile[];
  readonly #residuals: { rows: number; squares: GPUBuffer; lengths: GPUBuffer; computed: GPUBuffer; state: GPUBuffer };
  readonly #factors: GPUBuffer;
  readonly #components: GPUBuffer;

  constructor(workspace: Workspace, matrix: DeviceRows, count: number) {
    const { rows, cols, blockRows } = matrix;
    this.#workspace = workspace;
    this.#matrix = matrix;
    this.#count = count;
    this.state = workspace.allocate(StateWord.taken + 2 * count);
    this.coordinates = createTiles(workspace, count, rows);
    this.#basis = createTiles(workspace, count, cols);
    this.#factors = workspace.allocate(blockRows * count);
    this.#components = workspace.allocate(rows);
    const [squares, lengths, computed] = [0, 1, 2].map(() => workspace.allocate(rows));
    this.#residuals = { rows, squares, lengths, computed, state: this.state };
    matrix.squaredNorms(squares);
    workspace.run(startResiduals, WIDE, this.#residuals);
  }

  queueStep(step: number): void {
    const workspace = this.#workspace;
    const { rows, cols, block: direction } = this.#matrix;
    const factors = this.#factors;
    const components = this.#components;

    workspace.run(choosePivot, WIDE, this.#residuals);
    this.#matrix.copyRows(this.state, StateWord.pivot, 1);
    const taken = leadingRows(this.#basis, step);
    for (let pass = 0; pass < 2; pass++) {
      multiplyRows(workspace, taken, direction, factors);
      for (const { buffer: matrix, firstRow: factorsStart, rows } of taken) {
        workspace.run(subtractRows, cols, { rows, cols, matrix, factors, factorsStart, vector: direction });
      }
    }
    const [basis, basisStart] = locateRow(this.#basis, step);
    workspace.run(acceptPivot, WIDE, { ...this.#residuals, cols, direction, basis, basisStart });
    this.#matrix.multiply(direction, components);
    const [coordinates, coordinatesStart] = locateRow(this.coordinates, step);
    workspace.run(downdateNorms, rows, { ...this.#residuals, components, coordinates, coordinatesStart });
  }

  /** Computes afresh every norm that downdating has eaten, not only the contenders', to spare later round trips. */
  async refreshStaleNorms(steps: number, noise: number): Promise<void> {
    const workspace = this.#workspace;
    const { rows, cols, block, blockRows } = this.#matrix;
    const [squares, computed] = (await workspace.read(this.#residuals.squares, this.#residuals.computed))
      .map((bytes) => new Float32Array(bytes));
    // Twice the device's bar, so that rounding cannot hide a row that it found stale.
    const stale = Uint32Array.from(Array(rows).keys())
      .filter((row) => computed[row] > 0 && squares[row] < 2 * STALE_SHARE * computed[row] ** 2);
    const list = workspace.upload(stale);
    for (const { first, length } of runs(stale.length, blockRows)) {
      this.#matrix.copyRows(list, first, length);
      for (let pass = 0; pass < 2; pass++) this.#projectBlock(length, leadingRows(this.#basis, steps));
      multiplyRows(workspace, [{ buffer: block, firstRow: first, rows: length, cols }], null, this.#components);
    }
    const fresh = new Float32Array((await workspace.read(this.#components))[0]);
    workspace.release(list);
    stale.forEach((row, position) => {
      squares[row] = fresh[position];
      computed[row] = fresh[position] > noise ** 2 ? Math.sqrt(fresh[position]) : 0;
    });
    workspace.write(this.#residuals.squares, squares);
    workspace.write(this.#residuals.computed, computed);
  }

  /** block −= block · basisᵀ · basis */
  #projectBlock(rows: number, basis: Tile[]): void {
    const { cols } = this.#matrix;
    const block = { buffer: this.#matrix.block, rowStep: cols };
    const factors = { buffer: this.#factors, rowStep: this.#count };
    for (const { buffer, rows: depth } of basis) {
      const transposed = { buffer, rowStep: 1, colStep: cols };
      multiplyMatrices(this.#workspace, { rows, cols: depth, depth: cols, a: block, b: transposed, out: factors });
      const b = { buffer, rowStep: cols };
      multiplyMatrices(this.#workspace, { rows, cols, depth, a: factors, b, out: block, alpha: -1, keep: true });
    }
  }
}
