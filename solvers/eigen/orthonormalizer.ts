import { type DenseMatrix, rowOf, zeros } from "../matrix/dense.ts";

/** A squared length under this share of a column's own is lost in the rounding of a single-precision Gram matrix. */
export const DEPENDENT = { keep: 1e-5, drop: 1e-2 };

/**
 * Gram-Schmidt on columns known by their Gram matrix. Each row of `mixes` combines them into a unit vector, and
 * `lengths` has what was new in each column. A column with nothing new is dropped, or kept short of unit length.
 */
export function orthonormalizer(
  gram: DenseMatrix,
  dependent: "keep" | "drop",
): { mixes: DenseMatrix; lengths: Float64Array } {
  const size = gram.rows;
  const mixes = zeros(size, size);
  const lengths = new Float64Array(size);
  let rows = 0;
  const units = mixes.values;
  for (let col = 0; col < size; col++) {
    const products = rowOf(gram, col);
    const mix = rowOf(mixes, rows).fill(0);
    const floor = DEPENDENT[dependent] * products[col];
    let square = dependent === "keep" ? products[col] + floor : products[col];
    mix[col] = 1;
    for (let earlier = 0; earlier < rows; earlier++) {
      // A unit vector mixes only the columns up to its own.
      square -= projectOut(mix, products, units, earlier * size, earlier + 1 + col - rows) ** 2;
    }
    if (dependent === "drop" && square <= floor) continue;
    lengths[col] = Math.sqrt(Math.max(square, floor));
    for (let i = 0; i <= col; i++) mix[i] = lengths[col] > 0 ? mix[i] / lengths[col] : 0;
    rows++;
  }
  return { mixes: { rows, cols: size, values: mixes.values.subarray(0, rows * size) }, lengths };
}

/** Takes from `mix` its part along the unit vector at `start`, and returns that part's length. */
function projectOut(
  mix: Float64Array,
  products: Float64Array,
  units: Float64Array,
  start: number,
  length: number,
): number {
  let along = 0;
  for (let i = 0; i < length; i++) along += units[start + i] * products[i];
  for (let i = 0; i < length; i++) mix[i] -= along * units[start + i];
  return along;
}
