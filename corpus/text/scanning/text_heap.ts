import type { Limits } from "../../../core/limits.ts";
import type { Resources } from "../../../core/resources.ts";
import { bytesOf } from "../../../core/scratch.ts";
import { Spares } from "../../../core/spares.ts";
import type { KernelName, Kernels } from "../../../cpu/kernels/kernels.ts";
import { Arena } from "../../../cpu/memory/arena.ts";
import { Heap } from "../../../cpu/memory/heap.ts";

type Operand = Int32Array | Uint32Array | Uint8Array | number;

/** Room for what a kernel finds, unless that proves to be more. */
const USUAL_FINDS = { least: 256, perToken: 1 / 16 };

/** The memory that text is read in, and its kernels. Tokens are views of it, so they are valid until it is disposed of. */
export class TextHeap implements Disposable {
  readonly limits: Limits;
  readonly #heap: Heap;
  readonly #kernels: Kernels;

  constructor({ limits, spares = new Spares() }: Pick<Resources, "limits" | "spares">) {
    this.limits = limits;
    this.#heap = new Heap(spares);
    this.#kernels = this.#heap.kernels;
  }

  open(): Arena {
    return new Arena(this.#heap);
  }

  /** Frees all that it holds. */
  clear(): void {
    this.#heap.clear();
  }

  /** Runs a kernel. An array that is not in the heap is copied in for it, and back afterwards. */
  call(name: KernelName, ...operands: Operand[]): number {
    using arena = this.open();
    const copies = operands.map((operand) =>
      typeof operand !== "number" && operand.buffer instanceof ArrayBuffer ? arena.copyBytes(bytesOf(operand)) : operand
    );
    const result = this.#kernels.call(name, ...copies.map((copy) => typeof copy === "number" ? copy : copy.byteOffset));
    operands.forEach((operand, at) => {
      if (typeof operand !== "number" && operand !== copies[at]) bytesOf(operand).set(copies[at] as Uint8Array);
    });
    return result;
  }

  /** The same with only numbers and addresses, for a caller that has many small jobs. */
  callDirectly(name: KernelName, ...addressesAndSizes: number[]): number {
    return this.#kernels.call(name, ...addressesAndSizes);
  }

  /** Runs a kernel that finds things in `tokens`, and gives those. */
  find(name: KernelName, tokens: Int32Array, ...operands: Operand[]): Int32Array {
    for (let room = Math.ceil(USUAL_FINDS.least + USUAL_FINDS.perToken * tokens.length);;) {
      using arena = this.open();
      const out = arena.int32(room), found = this.call(name, tokens, ...operands, out, room);
      if (found <= room) return out.slice(0, found);
      room = found;
    }
  }

  [Symbol.dispose](): void {
    this.#heap[Symbol.dispose]();
  }
}
