// Nearest neighbours by inner products of whole numbers. Those are exact, so every backend gives the same answer.

/** What a vector of length 1 is multiplied by before it is rounded. An inner product then fits in 32 bits. */
export const UNIT = 2 ** 14;

/** Vectors of length `UNIT` or 0, row after row. `cols` is a multiple of 8, with zeros to fill it. */
export interface UnitRows {
  rows: number;
  cols: number;
  values: Int16Array;
}

/** For each point in turn, `count` targets and its inner products with them: falling, and the earlier among equals. */
export interface Nearest {
  targets: Uint32Array;
  products: Int32Array;
}

/** Below every inner product. */
export const FARTHEST = -(2 ** 31);

export function unitRows(rows: number, dimensions: number): UnitRows {
  const cols = 8 * Math.ceil(dimensions / 8);
  return { rows, cols, values: new Int16Array(rows * cols) };
}

export function unitRow({ cols, values }: UnitRows, row: number): Int16Array {
  return values.subarray(row * cols, (row + 1) * cols);
}

/** Writes the direction of a vector into `out`, or zeros if it has none. */
export function toUnit(vector: ArrayLike<number>, out: Int16Array): void {
  let squares = 0;
  for (let at = 0; at < vector.length; at++) squares += vector[at] * vector[at];
  const scale = squares && UNIT / Math.sqrt(squares);
  for (let at = 0; at < vector.length; at++) out[at] = Math.floor(vector[at] * scale + 0.5);
}

export function innerProduct(a: Int16Array, b: Int16Array): number {
  let product = 0;
  for (let at = 0; at < a.length; at++) product += a[at] * b[at];
  return product;
}
