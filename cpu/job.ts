import type { OnProgress } from "../solvers/backend.ts";
import type { Kernels } from "./kernels.ts";
import { prepareTask, type RowRunner, type Task } from "./tasks.ts";
import { waitUntil } from "./waiting.ts";

/** A task whose rows are handed out in chunks, each to whichever thread asks first. */
export interface Job {
  task: Task;
  rows: number;
  chunkRows: number;
  /** Shared counters: the rows claimed, the rows finished, and the chunks that threw. */
  counters: Int32Array;
}

/** A Worker is sent one greeting, and then jobs. */
export type WorkerMessage = { memory: WebAssembly.Memory; thread: number; touchedBytes: number } | Job;

const CLAIMED = 0;
const FINISHED = 1;
const FAILED = 2;

export function createJob(task: Task, rows: number, chunkRows: number): Job {
  return { task, rows, chunkRows, counters: new Int32Array(new SharedArrayBuffer(12)) };
}

/** Runs chunks until none is left. A thread that comes too late for any touches nothing. */
export function workOn(job: Job, kernels: Kernels, thread: number, onProgress?: OnProgress): void {
  const { task, rows, chunkRows, counters } = job;
  let run: RowRunner | undefined;
  for (let from; (from = Atomics.add(counters, CLAIMED, chunkRows)) < rows;) {
    const to = Math.min(from + chunkRows, rows);
    try {
      run ??= prepareTask(task, kernels, thread);
      run(from, to);
    } catch (error) {
      Atomics.add(counters, FAILED, 1);
      throw error;
    } finally {
      Atomics.add(counters, FINISHED, to - from);
      Atomics.notify(counters, FINISHED);
    }
    onProgress?.(to / rows);
  }
}

/**
 * Hands out no more chunks, waits for those under way, and says whether all of them ran without throwing. Blocking is
 * right here: the wait is for one chunk at most.
 */
export function closeJob({ rows, counters }: Job): boolean {
  const claimed = Math.min(Atomics.exchange(counters, CLAIMED, rows), rows);
  waitUntil(counters, FINISHED, claimed);
  return Atomics.load(counters, FAILED) === 0;
}
