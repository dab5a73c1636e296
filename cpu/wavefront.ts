import { waitUntil } from "./waiting.ts";

/**
 * Runs the `step`th block of a square grid, whose blocks each write to their own stripe of rows and stripe of columns.
 *
 * Steps go along one wrapped diagonal after another, and a block waits for the blocks before it in both its stripes.
 * So every stripe is written by one thread at a time and in one order, however many threads there are. Steps must be
 * claimed in order. `finished` counts, for each stripe of rows, the diagonals that it is through.
 */
export function runStep(finished: Int32Array, step: number, run: (block: number) => void): void {
  const stripes = finished.length;
  const diagonal = Math.floor(step / stripes);
  const stripe = step % stripes;
  // On the diagonal before, the next stripe of rows had this block's columns.
  for (const awaited of [stripe, (stripe + 1) % stripes]) waitUntil(finished, awaited, diagonal);
  try {
    run(stripe * stripes + (stripe + diagonal) % stripes);
  } finally {
    Atomics.add(finished, stripe, 1);
    Atomics.notify(finished, stripe);
  }
}
