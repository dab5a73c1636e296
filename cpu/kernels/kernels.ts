import { lazy } from "../../core/lazy.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";
import type { FactoredMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { FUSED_KERNELS, UNFUSED_KERNELS } from "./wasm.ts";

/** The kernels that are called by name. */
export type KernelName =
  | "multiplyBlock"
  | "copyPanels"
  | "gramOfRows"
  | "combineRows"
  | "prepareColumns"
  | "prepareRows"
  | "tallyRows"
  | "shareEntries"
  | "listTopics"
  | "shareAmongListed"
  | "liftColumns"
  | "startProducts"
  | "multiplyLifts"
  | "finishProducts"
  | "spreadChances"
  | "startsByKey"
  | "transposeRows"
  | "cutStripes"
  | "mixPoints"
  | "levelWeights"
  | "findShares"
  | "findMoments"
  | "sumRows"
  | "findNearest"
  | "scanRuns"
  | "moveRuns"
  | "tallyTokens"
  | "findTokens"
  | "dropRemoved"
  | "keepWords"
  | "countPairs"
  | "findPairs"
  | "listForms"
  | "countRows"
  | "hashDocuments"
  | "findLeastHashes"
  | "findPieces"
  | "spin";

type Exports = Record<
  "multiplyDense" | "multiplySparse" | "subtractRows" | "denseNorms" | "factoredNorms" | KernelName,
  (...pointersAndSizes: number[]) => number
>;

function compile(base64: string): WebAssembly.Module {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new WebAssembly.Module(bytes);
}

/** Fused multiply-adds are quicker, but they are part of relaxed SIMD, which Node 20 cannot compile. */
export const compileKernels: () => WebAssembly.Module = lazy(() => {
  try {
    return compile(FUSED_KERNELS);
  } catch {
    return compile(UNFUSED_KERNELS);
  }
});

export function instantiateKernels(memory: WebAssembly.Memory): WebAssembly.Instance {
  return new WebAssembly.Instance(compileKernels(), { env: { memory } });
}

/**
 * The SIMD kernels of `assembly/`, which documents them. Every array must be a view of their memory, so that its
 * byte offset is its pointer. `from` and `to` bound the rows to compute.
 */
export class Kernels {
  readonly #exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as Exports;
  }

  call(name: KernelName, ...pointersAndSizes: number[]): number {
    return this.#exports[name](...pointersAndSizes);
  }

  multiplyDense(matrix: DenseMatrix, vector: Float64Array, out: Float64Array, from: number, to: number): void {
    this.#exports.multiplyDense(matrix.values.byteOffset, matrix.cols, vector.byteOffset, out.byteOffset, from, to);
  }

  multiplySparse(matrix: SparseMatrix, vector: Float64Array, out: Float64Array, from: number, to: number): void {
    this.#exports.multiplySparse(...pointersOf(matrix), vector.byteOffset, out.byteOffset, from, to);
  }

  subtractRows({ values, rows, cols }: DenseMatrix, factors: Float64Array, vector: Float64Array): void {
    this.#exports.subtractRows(values.byteOffset, rows, cols, factors.byteOffset, vector.byteOffset);
  }

  denseNorms(matrix: DenseMatrix, out: Float64Array, from: number, to: number): void {
    this.#exports.denseNorms(matrix.values.byteOffset, matrix.cols, out.byteOffset, from, to);
  }

  factoredNorms(matrix: FactoredMatrix, scratch: Float64Array, out: Float64Array, from: number, to: number): void {
    const factors = [...pointersOf(matrix.left), ...pointersOf(matrix.right), matrix.diagonal.byteOffset];
    this.#exports.factoredNorms(...factors, matrix.cols, scratch.byteOffset, out.byteOffset, from, to);
  }
}

function pointersOf({ offsets, indices, values }: SparseMatrix): number[] {
  return [offsets.byteOffset, indices.byteOffset, values.byteOffset];
}
