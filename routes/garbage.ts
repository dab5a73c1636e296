// V8 paces its collector by the machine's memory and not the instance's, and would leave a few hundred megabytes lying
// in each thread. So it is run by hand.
import { setFlagsFromString } from "node:v8";
import { type Context, createContext, runInContext } from "node:vm";

const PIECES_BYTES = 2 ** 23;

export class GarbageCollector {
  /** Deno 2.5 has none unless it was started with `--expose-gc`. There, the pool replaces Workers that have grown instead. */
  readonly #collect?: (options?: { type: "minor" }) => void;
  /** Kept alive, since Deno 2.5 can panic when it collects one. */
  readonly #context: Context;
  #dropped = 0;

  constructor() {
    setFlagsFromString("--expose-gc");
    this.#context = createContext();
    this.#collect = runInContext("globalThis.gc", this.#context);
  }

  /** Takes tens of milliseconds, and costs the next job its warm memory. */
  collectAll(): void {
    this.#collect?.call(undefined);
  }

  /** For the pieces of a body. They die young, so a collection that takes a millisecond frees them. */
  dropPiece(bytes: number): void {
    if ((this.#dropped += bytes) < PIECES_BYTES) return;
    this.#dropped = 0;
    this.#collect?.call(undefined, { type: "minor" });
  }
}
