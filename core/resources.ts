import { HIGHEST_LIMITS, type Limits } from "./limits.ts";
import type { Scratch } from "./scratch.ts";
import type { Spares } from "./spares.ts";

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
  /** Without them, each job makes a memory of its own. */
  readonly spares?: Spares;
}

/** The highest limits, with everything held in memory. */
export const IN_MEMORY: Resources = Object.freeze({
  limits: HIGHEST_LIMITS,
  shardSize: Object.freeze({ entries: 2 ** 21, rows: 2 ** 16 }),
});
