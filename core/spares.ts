/** A Worker that helps the CPU backend. It is only ever told things: its results come through shared memory. */
export interface Helper {
  post(message: unknown): void;
  stop(): void;
}

/** A memory for the CPU backend's threads. */
export interface SharedMemory {
  readonly memory: WebAssembly.Memory;
  /** The bytes past this point are still zero. */
  dirtyBytes: number;
}

/** What is ready for the next fit on the CPU to take. */
export class Spares {
  /** Workers that were started ahead of it. */
  readonly helpers: Helper[] = [];
  #memory?: WeakRef<SharedMemory>;

  /**
   * A shared memory is freed only by the garbage collector, which does not see its size. Handing it on to the next fit
   * keeps a service from piling them up.
   */
  keepMemory(memory: SharedMemory): void {
    this.#memory = new WeakRef(memory);
  }

  takeMemory(): SharedMemory | undefined {
    const memory = this.#memory?.deref();
    this.#memory = undefined;
    return memory;
  }
}
