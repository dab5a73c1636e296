import { BackendFailure, type OnProgress } from "../../solvers/backend.ts";
import { type KernelName, Kernels } from "../kernels/kernels.ts";
import { closeTask, cutIntoChunks, type WorkerMessage, workOn } from "./chunks.ts";
import type { Task } from "./tasks.ts";

// Costs are in multiply-adds, of which a thread does about a million a millisecond.
/** Starting a Worker pays only if there is this much work for it. */
const COST_PER_WORKER = 6e7;
/** Posting a task to a Worker pays only if there is this much of the task for it. */
const COST_PER_SHARE = 5e5;
/** Enough chunks to even out rows of unequal cost, and to report progress by. */
const CHUNKS_PER_THREAD = { fewest: 8, most: 64 };

/** A kernel's arguments: numbers, and views of the shared memory. */
type Operands = (ArrayBufferView | number)[];

function toArguments(operands: Operands): number[] {
  return operands.map((operand) => typeof operand === "number" ? operand : operand.byteOffset);
}

/**
 * The calling thread and its Workers. The caller always works on a task itself and never waits for a Worker to start,
 * so one that is slow to start, or cannot, costs only time. Which thread computes a row has no effect on the result.
 */
export class ThreadPool implements Disposable {
  readonly kernels: Kernels;
  readonly #memory: WebAssembly.Memory;
  readonly maxThreads: number;
  readonly #workers: Worker[] = [];

  constructor(memory: WebAssembly.Memory, maxThreads: number) {
    this.kernels = new Kernels(memory);
    this.#memory = memory;
    this.maxThreads = maxThreads;
  }

  get threads(): number {
    return this.#workers.length + 1;
  }

  /** Starts as many Workers as `cost` multiply-adds can keep busy. */
  expect(cost: number): void {
    while (this.threads < Math.min(this.maxThreads, Math.floor(cost / COST_PER_WORKER))) this.addWorker();
  }

  /** The Worker starts by touching each page in the first `touchedBytes` of the memory. */
  addWorker(touchedBytes = 0): void {
    const worker = new Worker(new URL("helper.ts", import.meta.url), { type: "module" });
    // Unhandled, a Worker's failure to start would end the process.
    worker.onerror = (event) => event.preventDefault();
    worker.postMessage({ memory: this.#memory, thread: this.threads, touchedBytes } satisfies WorkerMessage);
    this.#workers.push(worker);
  }

  run(task: Task, rows: number, cost: number, onProgress?: OnProgress): void {
    const helpers = this.#workers.slice(0, Math.max(Math.floor(cost / COST_PER_SHARE) - 1, 0));
    const each = Math.min(Math.max(cost / COST_PER_SHARE, CHUNKS_PER_THREAD.fewest), CHUNKS_PER_THREAD.most);
    const chunks = cost < COST_PER_SHARE ? 1 : each * (helpers.length + 1);
    // A run of a grid's stripes would keep the other threads waiting.
    const chunkRows = task.kind === "grid" ? 1 : Math.ceil(rows / chunks);
    const chunked = cutIntoChunks(task, rows, chunkRows);
    for (const helper of helpers) helper.postMessage(chunked satisfies WorkerMessage);
    let succeeded: boolean;
    try {
      workOn(chunked, this.kernels, 0, onProgress);
    } finally {
      succeeded = closeTask(chunked);
    }
    if (!succeeded) throw new BackendFailure("a Worker failed");
  }

  /** Runs a kernel once, on this thread. */
  call(name: KernelName, operands: Operands): void {
    this.kernels.call(name, ...toArguments(operands));
  }

  /** Runs a kernel whose last arguments are a range of rows, after its thread's `scratch` if there is any. */
  runKernel(
    name: KernelName,
    operands: Operands,
    rows: number,
    cost: number,
    { scratch, onProgress }: { scratch?: Operands; onProgress?: OnProgress } = {},
  ): void {
    const task = { kind: "rows", name, args: toArguments(operands), scratch: scratch && toArguments(scratch) } as const;
    this.run(task, rows, cost, onProgress);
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
      finished: new Int32Array(new SharedArrayBuffer(4 * stripes)),
    };
    this.run({ kind: "grid", name, args: toArguments(operands), ...layout }, stripes, cost);
  }

  [Symbol.dispose](): void {
    for (const worker of this.#workers.splice(0)) worker.terminate();
  }
}
