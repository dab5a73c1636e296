// V8 paces its collector by the machine's memory and not the instance's, and would leave a few hundred megabytes lying
// in each thread. So it is run by hand.

/** V8 collects before it allocates so much. Pages that are never written take no memory. */
const PRESSURE_BYTES = 2 ** 29;

/** Takes tens of milliseconds, and costs the next job its warm memory. */
export function collectGarbage(): void {
  const { gc } = globalThis as { gc?(): void };
  try {
    if (gc) gc();
    else new ArrayBuffer(PRESSURE_BYTES).transfer(0);
  } catch {
    // The system has refused it, and V8 has then collected too.
  }
}
