import type { Scratch } from "../core/scratch.ts";
import { Arena } from "./memory/arena.ts";
import { ShardCache } from "./memory/shard_cache.ts";
import { ThreadPool } from "./threads/pool.ts";

/** About what the smallest fit that is worth a Worker writes to. */
const EARLY_BYTES = 20 * 2 ** 20;

let early: Host | undefined;

/** One fit's memory, threads and scratch files. */
export class Host implements Disposable {
  readonly arena: Arena = Arena.open();
  readonly pool: ThreadPool;
  #scratch?: Scratch;
  readonly #shelves: ShardCache[] = [];

  private constructor(threads: number) {
    this.pool = new ThreadPool(this.arena.memory, threads);
  }

  static open(threads: number, scratch?: Scratch): Host {
    const host = early?.pool.maxThreads === threads ? early : new Host(threads);
    if (host === early) early = undefined;
    host.#scratch = scratch;
    return host;
  }

  /**
   * Gets the next fit's first Worker going, and has it fetch pages from the system, while this thread still reads. It
   * is stopped on disposal, unless a fit has taken it.
   */
  static openEarly(threads: number): Disposable {
    const host = early ??= new Host(threads);
    if (threads > 1) {
      host.arena.growTo(EARLY_BYTES);
      host.pool.addWorker(EARLY_BYTES);
    }
    return {
      [Symbol.dispose]() {
        if (early !== host) return;
        early = undefined;
        host[Symbol.dispose]();
      },
    };
  }

  /** An array of zeros for each thread. */
  scratchForThreads(length: number): Float64Array[] {
    return Array.from({ length: this.pool.threads }, () => this.arena.float64(length));
  }

  /** For shards that take about `bytes` together. */
  openShardCache(bytes: number): ShardCache {
    const cache = new ShardCache(this.arena, bytes, this.#scratch);
    this.#shelves.push(cache);
    return cache;
  }

  /** Frees every array and cache. */
  release(): void {
    for (const cache of this.#shelves.splice(0)) cache[Symbol.dispose]();
    this.arena.clear();
  }

  [Symbol.dispose](): void {
    this.pool[Symbol.dispose]();
    this.release();
    this.arena[Symbol.dispose]();
  }
}
