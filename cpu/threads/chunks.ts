import type { Pausable } from "../../core/progress.ts";
import type { Kernels } from "../kernels/kernels.ts";
import { prepareTask, type RowRunner, type Task } from "./tasks.ts";
import { sharedCounters, waitUntil } from "./waiting.ts";

/** A task whose rows are handed out in chunks, each to whichever thread asks first. */
export interface ChunkedTask {
  task: Task;
  rows: number;
  chunkRows: number;
  /** Shared counters: the rows claimed, the rows finished, and the chunks that threw. */
  counters: Int32Array;
}

const CLAIMED = 0;
const FINISHED = 1;
const FAILED = 2;

export function cutIntoChunks(task: Task, rows: number, chunkRows: number): ChunkedTask {
  return { task, rows, chunkRows, counters: sharedCounters(3) };
}

/** Runs chunks until none is left. A thread that comes too late for any touches nothing. */
export function* workOn(chunked: ChunkedTask, kernels: Kernels, thread: number): Pausable<void> {
  const { task, rows, chunkRows, counters } = chunked;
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
    yield to / rows;
  }
}

/**
 * Hands out no more chunks, waits for those under way, and says whether all of them ran without throwing. Blocking is
 * right here: the wait is for one chunk at most.
 */
export function closeTask({ rows, counters }: ChunkedTask): boolean {
  const claimed = Math.min(Atomics.exchange(counters, CLAIMED, rows), rows);
  waitUntil(counters, FINISHED, claimed);
  return Atomics.load(counters, FAILED) === 0;
}
