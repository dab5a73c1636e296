/** About a tenth of a millisecond. Waking a thread that sleeps can take longer than the work that it waits for. */
const SPINS = 20_000;

/** Blocks until a shared counter has reached `wanted`. Whoever raises the counter must notify. */
export function waitUntil(counters: Int32Array, index: number, wanted: number): void {
  for (let spins = 0, value; (value = Atomics.load(counters, index)) < wanted; spins++) {
    if (spins >= SPINS) Atomics.wait(counters, index, value);
  }
}

/** Zeros. Where there is no shared memory there are no Workers either, and plain memory does as well. */
export function sharedCounters(count: number): Int32Array {
  return typeof SharedArrayBuffer === "undefined"
    ? new Int32Array(count)
    : new Int32Array(new SharedArrayBuffer(4 * count));
}
