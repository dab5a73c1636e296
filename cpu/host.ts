import type { Scratch } from "../solvers/scratch.ts";
import { Arena } from "./arena.ts";
import { Pool } from "./pool.ts";
import { Shelf } from "./shelf.ts";

/** One fit's memory, threads and scratch files. */
export class Host implements Disposable {
  readonly arena: Arena = Arena.open();
  readonly pool: Pool;
  readonly #scratch?: Scratch;
  readonly #shelves: Shelf[] = [];

  constructor(threads: number, scratch?: Scratch) {
    this.pool = new Pool(this.arena.memory, threads);
    this.#scratch = scratch;
  }

  /** For shards that take about `bytes` together. */
  openShelf(bytes: number): Shelf {
    const shelf = new Shelf(this.arena, bytes, this.#scratch);
    this.#shelves.push(shelf);
    return shelf;
  }

  /** Frees every array and shelf. */
  release(): void {
    for (const shelf of this.#shelves.splice(0)) shelf[Symbol.dispose]();
    this.arena.clear();
  }

  [Symbol.dispose](): void {
    this.pool[Symbol.dispose]();
    this.release();
    this.arena[Symbol.dispose]();
  }
}
