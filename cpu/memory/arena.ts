import { BackendFailure } from "../../solvers/backend.ts";
import { isFactored, type RowMatrix } from "../../solvers/matrix/row_matrix.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
/** A cache line, so that threads which write to neighbouring arrays do not contend. */
const ALIGNMENT = 64;

/**
 * A shared memory is freed only by the garbage collector, which does not see its size. Handing it on to the next fit
 * keeps a service from piling them up.
 */
let spare: WeakRef<Arena> | undefined;

/** One fit's arrays, in a WebAssembly memory that all threads share. They are all freed together. */
export class Arena implements Disposable {
  readonly memory: WebAssembly.Memory = new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true });
  /** No array starts at 0, which the kernels take for none. */
  #used = ALIGNMENT;
  /** Bytes past this point are still zero. */
  #dirty = 0;

  static open(): Arena {
    const arena = spare?.deref() ?? new Arena();
    spare = undefined;
    return arena;
  }

  /** Zeros. */
  float64(length: number): Float64Array {
    const start = this.#reserve(length * 8);
    return new Float64Array(this.memory.buffer, start, length);
  }

  /** Zeros. */
  float32(length: number): Float32Array {
    const start = this.#reserve(length * 4);
    return new Float32Array(this.memory.buffer, start, length);
  }

  /** Zeros. */
  uint32(length: number): Uint32Array {
    const start = this.#reserve(length * 4);
    return new Uint32Array(this.memory.buffer, start, length);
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

  /** Frees every array. */
  clear(): void {
    this.#dirty = Math.max(this.#dirty, this.#used);
    this.#used = ALIGNMENT;
  }

  [Symbol.dispose](): void {
    this.clear();
    spare = new WeakRef(this);
  }

  #copySparse(matrix: SparseMatrix): SparseMatrix {
    const [offsets, indices] = [matrix.offsets, matrix.indices].map((array) => this.copyIndices(array));
    return { ...matrix, offsets, indices, values: this.copyValues(matrix.values) };
  }

  /** Makes the memory at least this large. */
  growTo(end: number): void {
    const missingPages = Math.ceil((end - this.memory.buffer.byteLength) / PAGE_BYTES);
    try {
      if (missingPages > 0) this.memory.grow(missingPages);
    } catch (cause) {
      const wanted = (end / 2 ** 30).toFixed(1);
      throw new BackendFailure(`could not get ${wanted} GiB of WebAssembly memory, whose limit is 4 GiB`, { cause });
    }
  }

  #reserve(bytes: number): number {
    const start = this.#used;
    const end = start + Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    this.growTo(end);
    new Uint8Array(this.memory.buffer).fill(0, start, Math.min(end, this.#dirty));
    this.#used = end;
    return start;
  }
}

function filled<Target extends Float64Array | Float32Array | Uint32Array>(
  target: Target,
  source: ArrayLike<number>,
): Target {
  target.set(source);
  return target;
}
