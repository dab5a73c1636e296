/** A Worker. One that helps the CPU backend is only ever told things: its results come through shared memory. */
export interface Helper {
  post(message: unknown): void;
  stop(): void;
}

/** For a Worker that answers. */
export interface Listener {
  onMessage(message: unknown): void;
  onFailure(): void;
}

/** A memory for the CPU backend's threads. */
export interface SharedMemory {
  readonly memory: WebAssembly.Memory;
  /** The bytes past this point are still zero. */
  dirtyBytes: number;
  /** The calling thread's kernels on it, once there are any. */
  instance?: WebAssembly.Instance;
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
