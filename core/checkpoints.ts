import type { Runtime } from "./runtime.ts";

/** How long a job may keep its thread to itself before it pauses. */
const SLICE_MS = 20;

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
    return nextTurn().then(() => {
      pauseAt = performance.now() + SLICE_MS;
      signal?.throwIfAborted();
    });
  };
}

/** A timer would do, but browsers stretch those to 4 ms, and to a second in a hidden tab. */
function nextTurn(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
