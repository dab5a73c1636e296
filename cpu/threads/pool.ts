import { finish, type Pausable } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { Helper } from "../../core/spares.ts";
import { BackendFailure } from "../../solvers/backend.ts";
import type { KernelName, Kernels } from "../kernels/kernels.ts";
import type { Heap } from "../memory/heap.ts";
import { type ChunkedTask, closeTask, cutIntoChunks, workOn } from "./chunks.ts";
import type { HelperMessage } from "./helper.ts";
import type { Task } from "./tasks.ts";
import { sharedCounters } from "./waiting.ts";

// Costs are in multiply-adds, of which a thread does about a million a millisecond.
/** Starting a Worker pays only if there is this much work for it. */
const COST_PER_WORKER = 6e7;
/** Posting a task to a Worker pays only if there is this much of the task for it. */
const COST_PER_HELPER = 5e5;
/** Enough chunks to even out rows of unequal cost, and to report progress by. */
const CHUNKS_PER_THREAD = { fewest: 8, most: 64 };

/** A kernel's arguments: numbers, and views of the shared memory. */
type Operands = (ArrayBufferView | number)[];

function toArguments(operands: Operands): number[] {
  return operands.map((operand) => typeof operand === "number" ? operand : operand.byteOffset);
}

/** A kernel whose last arguments are a range of rows, after its thread's `scratch` if there is any. */
export function rowsTask(name: KernelName, operands: Operands, scratch?: Operands): Task {
  return { kind: "rows", name, args: toArguments(operands), scratch: scratch && toArguments(scratch) };
}

/**
 * The calling thread and its Workers. The caller always works on a task itself and never waits for a Worker to start,
 * so one that is slow to start, or cannot, costs only time. Which thread computes a row has no effect on the result.
 */
export class ThreadPool implements Disposable {
  readonly kernels: Kernels;
  readonly #memory: WebAssembly.Memory;
  readonly #runtime: Runtime;
  readonly #helpers: Helper[] = [];

  constructor({ memory, kernels }: Heap, runtime: Runtime) {
    this.kernels = kernels;
    this.#memory = memory;
    this.#runtime = runtime;
    for (const helper of runtime.spares.helpers.splice(0, runtime.threads - 1)) this.#add(helper);
  }

  get threads(): number {
    return this.#helpers.length + 1;
  }

  /** Starts as many Workers as `cost` multiply-adds can keep busy. */
  expect(cost: number): void {
    while (this.threads < Math.min(this.#runtime.threads, Math.floor(cost / COST_PER_WORKER))) {
      const helper = this.#runtime.startHelper();
      if (!helper) return;
      this.#add(helper);
    }
  }

  run(task: Task, rows: number, cost: number): void {
    finish(this.start(task, rows, cost));
  }

  /** The same, with a pause after each of this thread's chunks. The Workers go on meanwhile. */
  *start(task: Task, rows: number, cost: number): Pausable<void> {
    yield* this.#join(this.#post(task, rows, cost));
  }

  /** Sets only the Workers going, so that this thread can do something else first. One of the two must be called. */
  begin(task: Task, rows: number, cost: number): { finish(): void; abandon(): void } {
    const chunked = this.#post(task, rows, cost);
    return { finish: () => finish(this.#join(chunked)), abandon: () => void closeTask(chunked) };
  }

  /** Runs a kernel once, on this thread. */
  call(name: KernelName, operands: Operands): void {
    this.kernels.call(name, ...toArguments(operands));
  }

  runKernel(name: KernelName, operands: Operands, rows: number, cost: number, scratch?: Operands): void {
    this.run(rowsTask(name, operands, scratch), rows, cost);
  }

  /** Runs a kernel whose last arguments are where to write its sums, and a range of rows. Bands share `out` evenly. */
  runInBands(
    name: KernelName,
    operands: Operands,
    rows: number,
    bandRows: number,
    out: Float32Array,
    cost: number,
  ): void {
    const bands = Math.ceil(rows / bandRows);
    const layout = { rows, bandRows, out: out.byteOffset, outStep: out.byteLength / bands };
    this.run({ kind: "bands", name, args: toArguments(operands), ...layout }, bands, cost);
  }

  /** Runs a kernel whose last arguments are scratch space and a range of entries, on each block of a grid. */
  runOnGrid(
    name: KernelName,
    operands: Operands,
    { starts, stripes }: { starts: Uint32Array; stripes: number },
    scratch: Float32Array[],
    cost: number,
  ): void {
    const layout = {
      starts,
      scratch: toArguments(scratch),
      finished: sharedCounters(stripes),
    };
    this.run({ kind: "grid", name, args: toArguments(operands), ...layout }, stripes, cost);
  }

  [Symbol.dispose](): void {
    for (const helper of this.#helpers.splice(0)) helper.stop();
  }

  #post(task: Task, rows: number, cost: number): ChunkedTask {
    const helpers = this.#helpers.slice(0, Math.max(Math.floor(cost / COST_PER_HELPER) - 1, 0));
    const each = Math.min(Math.max(cost / COST_PER_HELPER, CHUNKS_PER_THREAD.fewest), CHUNKS_PER_THREAD.most);
    const chunks = cost < COST_PER_HELPER ? 1 : each * (helpers.length + 1);
    // A run of a grid's stripes would keep the other threads waiting.
    const chunked = cutIntoChunks(task, rows, task.kind === "grid" ? 1 : Math.ceil(rows / chunks));
    for (const helper of helpers) helper.post(chunked satisfies HelperMessage);
    return chunked;
  }

  *#join(chunked: ChunkedTask): Pausable<void> {
    let succeeded: boolean;
    try {
      yield* workOn(chunked, this.kernels, 0);
    } finally {
      succeeded = closeTask(chunked);
    }
    if (!succeeded) throw new BackendFailure("a Worker failed");
  }

  #add(helper: Helper): void {
    helper.post({ memory: this.#memory, thread: this.threads } satisfies HelperMessage);
    this.#helpers.push(helper);
  }
}
