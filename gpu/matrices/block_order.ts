import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";

/** A sparse matrix's entries, regrouped into the blocks of a grid. Within a block they keep their order. */
export interface BlockOrder {
  /** Where each block's entries start, one stripe of rows after another, and then where the last block ends. */
  starts: Uint32Array;
  /** Each entry's row. */
  rows: Uint32Array;
  /** Each entry's position in the matrix. */
  sources: Uint32Array;
}

/** Each list of cuts rises from 0 to the matrix's size, and stripe i lies between cuts i and i + 1. */
export function orderByBlock(
  { cols, offsets, indices }: SparseMatrix,
  rowCuts: number[],
  colCuts: number[],
): BlockOrder {
  const across = colCuts.length - 1;
  const stripeOf = new Uint32Array(cols);
  for (let stripe = 0; stripe < across; stripe++) stripeOf.fill(stripe, colCuts[stripe], colCuts[stripe + 1]);
  const starts = new Uint32Array((rowCuts.length - 1) * across + 1);
  const rows = new Uint32Array(indices.length);
  const sources = new Uint32Array(indices.length);

  for (let stripe = 0; stripe < rowCuts.length - 1; stripe++) {
    const [first, last] = [rowCuts[stripe], rowCuts[stripe + 1]];
    const ends = starts.subarray(stripe * across + 1, (stripe + 1) * across + 1);
    for (let entry = offsets[first]; entry < offsets[last]; entry++) ends[stripeOf[indices[entry]]]++;
    // Each block's count becomes its start, which filling it moves on to its end.
    for (let block = 0, next = offsets[first]; block < across; block++) {
      [ends[block], next] = [next, next + ends[block]];
    }
    for (let row = first; row < last; row++) {
      for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
        const slot = ends[stripeOf[indices[entry]]]++;
        rows[slot] = row;
        sources[slot] = entry;
      }
    }
  }
  return { starts, rows, sources };
}
