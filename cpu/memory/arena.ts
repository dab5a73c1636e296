import { isFactored, type RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Extent, Heap } from "./heap.ts";

/** The arrays of one handle, in the heap. They are all freed together. */
export class Arena implements Disposable {
  readonly #heap: Heap;
  readonly #extents = new Set<Extent>();

  constructor(heap: Heap) {
    this.#heap = heap;
  }

  /** Zeros. */
  float64(length: number): Float64Array {
    const start = this.#reserve(length * 8);
    return new Float64Array(this.#heap.memory.buffer, start, length);
  }

  /** Zeros. */
  float32(length: number): Float32Array {
    const start = this.#reserve(length * 4);
    return new Float32Array(this.#heap.memory.buffer, start, length);
  }

  /** Zeros. */
  uint32(length: number): Uint32Array {
    const start = this.#reserve(length * 4);
    return new Uint32Array(this.#heap.memory.buffer, start, length);
  }

  /** Zeros. */
  int32(length: number): Int32Array {
    const start = this.#reserve(length * 4);
    return new Int32Array(this.#heap.memory.buffer, start, length);
  }

  /** Zeros. */
  bytes(length: number): Uint8Array {
    const start = this.#reserve(length);
    return new Uint8Array(this.#heap.memory.buffer, start, length);
  }

  /** With zeros after them, up to `length`. */
  copyBytes(bytes: Uint8Array, length: number = bytes.length): Uint8Array {
    return filled(this.bytes(length), bytes);
  }

  /** Frees one array, and gives the one that takes its place. */
  replace(old: Uint8Array, fresh: Uint8Array): Uint8Array {
    const own = [...this.#extents].filter(({ start }) => start === old.byteOffset);
    this.#heap.free(new Set(own));
    for (const extent of own) this.#extents.delete(extent);
    return fresh;
  }

  copy(matrix: RowMatrix): RowMatrix {
    if (!isFactored(matrix)) return { ...matrix, values: this.copyValues(matrix.values) };
    const { left, right, diagonal } = matrix;
    return {
      ...matrix,
      left: this.#copySparse(left),
      right: this.#copySparse(right),
      diagonal: this.copyValues(diagonal),
    };
  }

  copyValues(values: Float64Array): Float64Array {
    return filled(this.float64(values.length), values);
  }

  copySingles(values: Float64Array): Float32Array {
    return filled(this.float32(values.length), values);
  }

  copyIndices(indices: Uint32Array): Uint32Array {
    return filled(this.uint32(indices.length), indices);
  }

  [Symbol.dispose](): void {
    this.#heap.free(this.#extents);
    this.#extents.clear();
  }

  #copySparse(matrix: SparseMatrix): SparseMatrix {
    const [offsets, indices] = [matrix.offsets, matrix.indices].map((array) => this.copyIndices(array));
    return { ...matrix, offsets, indices, values: this.copyValues(matrix.values) };
  }

  #reserve(bytes: number): number {
    const extent = this.#heap.reserve(bytes);
    this.#extents.add(extent);
    return extent.start;
  }
}

function filled<Target extends Float64Array | Float32Array | Uint32Array | Uint8Array>(
  target: Target,
  source: ArrayLike<number>,
): Target {
  target.set(source);
  return target;
}
