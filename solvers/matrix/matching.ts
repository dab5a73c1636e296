import { type DenseMatrix, zeros } from "./dense.ts";

/** For columns that are distributions over the same rows: Σ min of each column of `a`, by row, with each of `b`. */
export function overlaps(a: DenseMatrix, b: DenseMatrix, least = 0): DenseMatrix {
  const shared = zeros(a.cols, b.cols);
  const present = new Uint32Array(b.cols);
  for (let row = 0; row < a.rows; row++) {
    let found = 0;
    for (let col = 0; col < b.cols; col++) if (b.values[row * b.cols + col] > least) present[found++] = col;
    for (let col = 0; col < a.cols; col++) {
      const weight = a.values[row * a.cols + col];
      for (let at = 0; at < found && weight > least; at++) {
        shared.values[col * b.cols + present[at]] += Math.min(weight, b.values[row * b.cols + present[at]]);
      }
    }
  }
  return shared;
}

/** Pairs rows with columns, the highest scores first. Returns each row's column, or −1 if none is left for it. */
export function matchColumns({ rows, cols, values }: DenseMatrix): number[] {
  const matches = Array<number>(rows).fill(-1);
  const isTaken = new Uint8Array(cols);
  for (const pair of Uint32Array.from(values.keys()).sort((a, b) => values[b] - values[a])) {
    const [row, col] = [Math.floor(pair / cols), pair % cols];
    if (matches[row] >= 0 || isTaken[col]) continue;
    matches[row] = col;
    isTaken[col] = 1;
  }
  return matches;
}
