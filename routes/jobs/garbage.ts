// V8 paces its collector by the machine's memory and not the instance's, and would leave a few hundred megabytes lying
// in each thread. So it is run by hand.
import { setFlagsFromString } from "node:v8";
import { type Context, createContext, runInContext } from "node:vm";

export class GarbageCollector {
  /** Deno 2.5 has none unless it was started with `--expose-gc`. There, the pool replaces Workers that have grown instead. */
  readonly #collect?: () => void;
  /** Kept alive, since Deno 2.5 can panic when it collects one. */
  readonly #context: Context;

  constructor() {
    setFlagsFromString("--expose-gc");
    this.#context = createContext();
    this.#collect = runInContext("globalThis.gc", this.#context);
  }

  /** Takes tens of milliseconds, and costs the next job its warm memory. */
  collectAll(): void {
    this.#collect?.call(undefined);
  }
}
