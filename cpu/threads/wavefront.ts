import { waitUntil } from "./waiting.ts";

/**
 * Runs one stripe of columns of a grid, down its blocks. A block writes to its own stripes of rows and of columns.
 *
 * Each block waits for the one to its left, so a stripe of rows is written by one thread at a time and in one order,
 * however many threads there are. A thread keeps its columns in its cache throughout. Stripes must be claimed in order.
 * `finished` counts, for each stripe of columns, the blocks that it is through.
 */
export function runStripe(finished: Int32Array, stripe: number, height: number, run: (block: number) => void): void {
  try {
    for (let row = 0; row < height; row++) {
      if (stripe > 0) waitUntil(finished, stripe - 1, row + 1);
      run(row * finished.length + stripe);
      Atomics.add(finished, stripe, 1);
      Atomics.notify(finished, stripe);
    }
  } finally {
    // After a failure too, nobody may be left waiting.
    Atomics.store(finished, stripe, height);
    Atomics.notify(finished, stripe);
  }
}
