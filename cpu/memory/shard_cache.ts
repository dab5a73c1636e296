import type { Runtime } from "../../core/runtime.ts";
import { Spool } from "../../core/scratch.ts";
import type { Arena } from "./arena.ts";

type Numbers = Uint32Array | Float32Array;

/** One shard's arrays. Only those of the shard that was last added or loaded are sure to hold their own numbers. */
export interface CachedShard<Name extends string> {
  arrays: Record<Name, Uint32Array>;
  save(...names: Name[]): void;
  load(...names: Name[]): void;
}

/** The same bytes, as singles. */
export function asSingles({ buffer, byteOffset, length }: Numbers): Float32Array {
  return new Float32Array(buffer, byteOffset, length);
}

/** Keeps the arrays of many shards. Where they are large, they take turns in one part of the arena. */
export class ShardCache implements Disposable {
  readonly #arena: Arena;
  readonly #spool?: Spool;
  #slot: Uint32Array = new Uint32Array();

  /** `bytes` is about what the shards will take together. */
  constructor(arena: Arena, bytes: number, { residentBytes, scratch }: Pick<Runtime, "residentBytes" | "scratch">) {
    this.#arena = arena;
    if (bytes > residentBytes) this.#spool = new Spool(scratch);
  }

  /** Arrays of the given lengths, with any numbers in them. `isOnly` says that there will be no other shard. */
  add<Name extends string>(lengths: Record<Name, number>, isOnly: boolean): CachedShard<Name> {
    const spool = isOnly ? undefined : this.#spool;
    const sizes = Object.entries<number>(lengths);
    const total = sizes.reduce((total, [, length]) => total + inLines(length), 0);
    // Shards are nearly of one size, so a little slack saves making room again.
    if (!spool || this.#slot.length < total) this.#slot = this.#arena.uint32(spool ? Math.ceil(1.1 * total) : total);
    let used = 0;
    const arrays = Object.fromEntries(sizes.map(([name, length]) => {
      used += inLines(length);
      return [name, this.#slot.subarray(used - inLines(length), used).subarray(0, length)];
    })) as Record<Name, Uint32Array>;
    const positions = new Map<Name, number>();
    return {
      arrays,
      save(...names) {
        for (const name of spool ? names : []) {
          if (positions.has(name)) spool!.write(arrays[name], positions.get(name)!);
          else positions.set(name, spool!.append([arrays[name]])[0]);
        }
      },
      load(...names) {
        for (const name of names) spool?.read(arrays[name], positions.get(name)!);
      },
    };
  }

  [Symbol.dispose](): void {
    this.#spool?.[Symbol.dispose]();
  }
}

/** Rounds up to whole cache lines. */
function inLines(length: number): number {
  return 16 * Math.ceil(length / 16);
}
