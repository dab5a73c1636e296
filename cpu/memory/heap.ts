import type { SharedMemory, Spares } from "../../core/spares.ts";
import { BackendFailure } from "../../solvers/backend.ts";
import { instantiateKernels, Kernels } from "../kernels/kernels.ts";

const PAGE_BYTES = 65536;
const MAX_PAGES = 65536;
/** A cache line, so that threads which write to neighbouring arrays do not contend. */
const ALIGNMENT = 64;

/** The bytes from `start` up to `end`, which are in use. */
export interface Extent {
  start: number;
  end: number;
}

/** The WebAssembly memory that all threads of one fit share. It is taken from the spares, and goes back to them. */
export class Heap implements Disposable {
  readonly #shared: SharedMemory;
  readonly #spares: Spares;
  /** Rising. No array starts at 0, which the kernels take for none. */
  #extents: Extent[] = [{ start: 0, end: ALIGNMENT }];

  constructor(spares: Spares) {
    this.#spares = spares;
    // It is shared even where no Worker can see it, since growing any other memory would detach the arrays in it.
    this.#shared = spares.takeMemory() ??
      { memory: new WebAssembly.Memory({ initial: 1, maximum: MAX_PAGES, shared: true }), dirtyBytes: 0 };
  }

  get memory(): WebAssembly.Memory {
    return this.#shared.memory;
  }

  /** For the calling thread. */
  get kernels(): Kernels {
    return new Kernels(this.#shared.instance ??= instantiateKernels(this.memory));
  }

  /** Zeros, in the first gap that is large enough. */
  reserve(bytes: number): Extent {
    const size = Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;
    const before = this.#extents.findIndex(({ end }, at, all) => end + size <= (all[at + 1]?.start ?? Infinity));
    const start = this.#extents[before].end;
    const extent = { start, end: start + size };
    this.growTo(extent.end);
    // Shared memory is filled an element at a time, so the widest are quickest.
    new Float64Array(this.memory.buffer).fill(0, start / 8, Math.min(extent.end, this.#shared.dirtyBytes) / 8);
    this.#shared.dirtyBytes = Math.max(this.#shared.dirtyBytes, extent.end);
    this.#extents.splice(before + 1, 0, extent);
    return extent;
  }

  free(extents: ReadonlySet<Extent>): void {
    this.#extents = this.#extents.filter((extent) => !extents.has(extent));
  }

  clear(): void {
    this.#extents.length = 1;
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

  [Symbol.dispose](): void {
    this.#spares.keepMemory(this.#shared);
  }
}
