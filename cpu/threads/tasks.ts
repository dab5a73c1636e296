import type { DenseAlgebra } from "../../solvers/matrix/algebra.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import { isFactored, type RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { type Mixtures, pointMixer, type Simplex, type SolverSettings } from "../../solvers/simplex/mixtures.ts";
import type { KernelName, Kernels } from "../kernels/kernels.ts";
import { runStripe } from "./wavefront.ts";

/** A kernel and its first arguments. Each kind of task adds the rest. */
interface Call {
  name: KernelName;
  args: number[];
}

/**
 * Work that splits by rows, as plain data that can be posted to a Worker. The large arrays are views of the shared
 * memory, so posting copies none of them. `scratch` has one array for each thread.
 */
export type Task =
  | { kind: "multiply"; matrix: DenseMatrix | SparseMatrix; vector: Float64Array; out: Float64Array }
  | { kind: "norms"; matrix: RowMatrix; scratch: Float64Array[]; out: Float64Array }
  | {
    kind: "mix";
    points: DenseMatrix;
    simplex: Simplex;
    settings: SolverSettings;
    scratch: Float64Array[];
    out: Mixtures;
  }
  | Call & { kind: "rows"; scratch?: number[] }
  | Call & { kind: "bands"; rows: number; bandRows: number; out: number; outStep: number }
  | Call & { kind: "grid"; starts: Uint32Array; scratch: number[]; finished: Int32Array };

export type RowRunner = (from: number, to: number) => void;

/** Sets up `task` on one thread. */
export function prepareTask(task: Task, kernels: Kernels, thread: number): RowRunner {
  switch (task.kind) {
    case "multiply": {
      const { matrix, vector, out } = task;
      return "offsets" in matrix
        ? (from, to) => kernels.multiplySparse(matrix, vector, out, from, to)
        : (from, to) => kernels.multiplyDense(matrix, vector, out, from, to);
    }
    case "norms": {
      const { matrix, scratch, out } = task;
      return isFactored(matrix)
        ? (from, to) => kernels.factoredNorms(matrix, scratch[thread], out, from, to)
        : (from, to) => kernels.denseNorms(matrix, out, from, to);
    }
    case "mix":
      return pointMixer(
        task.points,
        task.simplex,
        task.settings,
        localAlgebra(kernels, task.scratch[thread]),
        task.out,
      );
    case "rows": {
      const args = task.scratch ? [...task.args, task.scratch[thread]] : task.args;
      return (from, to) => kernels.call(task.name, ...args, from, to);
    }
    case "bands": {
      const { name, args, rows, bandRows, out, outStep } = task;
      return oneByOne((band) =>
        kernels.call(name, ...args, out + band * outStep, band * bandRows, Math.min((band + 1) * bandRows, rows))
      );
    }
    case "grid": {
      const { name, args, starts, scratch, finished } = task;
      const run = (block: number): number =>
        kernels.call(name, ...args, scratch[thread], starts[block], starts[block + 1]);
      return oneByOne((stripe) => runStripe(finished, stripe, (starts.length - 1) / finished.length, run));
    }
  }
}

function oneByOne(run: (item: number) => void): RowRunner {
  return (from, to) => {
    for (let item = from; item < to; item++) run(item);
  };
}

/** Adds up, in order, what each band of a task wrote: `length` numbers. */
export function sumBands(
  bands: Float32Array,
  length: number,
  sums: Float64Array = new Float64Array(length),
): Float64Array {
  for (let start = 0; start < bands.length; start += length) {
    for (let i = 0; i < length; i++) sums[i] += bands[start + i];
  }
  return sums;
}

/** SIMD products on the calling thread, with arrays carved out of `scratch`. */
function localAlgebra(kernels: Kernels, scratch: Float64Array): DenseAlgebra {
  let used = 0;
  return {
    allocate(length) {
      if (used + length > scratch.length) throw new RangeError("A solver outgrew its scratch space");
      return scratch.subarray(used, used += length);
    },
    multiply: (matrix, vector, out) => kernels.multiplyDense(matrix, vector, out, 0, matrix.rows),
  };
}
