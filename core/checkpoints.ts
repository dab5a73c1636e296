import type { Runtime } from "./runtime.ts";

/** How long a job may keep its thread to itself. A pause takes 1 to 4 ms. */
const SLICE_MS = 50;

/**
 * Returns a function that throws the reason of the runtime's signal, once that is aborted. A timer or a message can
 * abort it only while the thread is idle, so the function also pauses now and then, unless nothing waits for that.
 */
export function checkpoints(
  { signal, helpersNeedPauses }: Pick<Runtime, "signal" | "helpersNeedPauses">,
): () => Promise<void> | void {
  let pauseAt = signal || helpersNeedPauses ? performance.now() + SLICE_MS : Infinity;
  return () => {
    signal?.throwIfAborted();
    if (pauseAt === Infinity || performance.now() < pauseAt) return;
    // A message would come back sooner, but Deno then never gets to its timers.
    return new Promise((resolve) => setTimeout(resolve)).then(() => {
      pauseAt = performance.now() + SLICE_MS;
      signal?.throwIfAborted();
    });
  };
}
