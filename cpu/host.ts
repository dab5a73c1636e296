import { Disposables } from "../core/portable.ts";
import type { Runtime } from "../core/runtime.ts";
import { Arena } from "./memory/arena.ts";
import type { Heap } from "./memory/heap.ts";
import { ShardCache } from "./memory/shard_cache.ts";
import type { ThreadPool } from "./threads/pool.ts";

/** What one handle works with: arrays and scratch files of its own, and the threads of its backend. */
export class Host implements Disposable {
  readonly arena: Arena;
  readonly pool: ThreadPool;
  readonly runtime: Runtime;
  readonly #owned = new Disposables();

  constructor(heap: Heap, pool: ThreadPool, runtime: Runtime) {
    this.arena = this.#owned.use(new Arena(heap));
    this.pool = pool;
    this.runtime = runtime;
  }

  /** An array of zeros for each thread. */
  scratchForThreads<Kind extends "float32" | "float64">(kind: Kind, length: number): ReturnType<Arena[Kind]>[] {
    return Array.from({ length: this.pool.threads }, () => this.arena[kind](length) as ReturnType<Arena[Kind]>);
  }

  /** For shards that take about `bytes` together. */
  openShardCache(bytes: number): ShardCache {
    return this.#owned.use(new ShardCache(this.arena, bytes, this.runtime));
  }

  [Symbol.dispose](): void {
    this.#owned[Symbol.dispose]();
  }
}
