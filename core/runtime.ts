import type { GpuFinder } from "./gpu_finder.ts";
import { HIGHEST_LIMITS, type Limits } from "./limits.ts";
import type { Scratch } from "./scratch.ts";
import type { Helper, Spares } from "./spares.ts";

/** Waits until a job may take this many bytes. */
export type Admit = (bytes: number) => Promise<void> | void;

/** The most in one shard, unless it is a single row. */
export interface ShardSize {
  readonly entries: number;
  readonly rows: number;
}

/** What it takes to read and hold a corpus. */
export interface Resources {
  readonly limits: Limits;
  /** The cuts set the order of sums, so another size gives other bits. */
  readonly shardSize: ShardSize;
  /** Where a large corpus's counts wait between passes. Without it, they stay in memory. */
  readonly scratch?: Scratch;
}

/**
 * All that the engine needs from its surroundings. A program makes one and keeps it. A job with settings of its own gets
 * a copy, as `{ ...runtime, signal }`, which shares the device and the spares.
 */
export interface Runtime extends Resources {
  /** The most threads that one job may use, its own included. */
  readonly threads: number;
  /** Gives nothing where no Worker can be had, and the job then runs on fewer threads. */
  startHelper(): Helper | undefined;
  /** A browser starts a Worker only while the thread that asked for it is idle. */
  readonly helpersNeedPauses: boolean;
  /** Shards of up to this many bytes in all stay in the CPU backend's own memory. */
  readonly residentBytes: number;
  readonly gpu: GpuFinder;
  readonly spares: Spares;
  /** Whether the process will exit after one fit, and so cannot spread the cost of opening a card over others. */
  readonly isOnlyFit?: boolean;
  readonly admit?: Admit;
  readonly signal?: AbortSignal;
}

/** The highest limits, with everything held in memory. */
export const IN_MEMORY: Resources = Object.freeze({
  limits: HIGHEST_LIMITS,
  shardSize: Object.freeze({ entries: 2 ** 21, rows: 2 ** 16 }),
});
