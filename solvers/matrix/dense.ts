import { resized } from "../../core/portable.ts";

/** A matrix stored row after row: entry (i, j) is `values[i * cols + j]`. */
export interface DenseMatrix {
  rows: number;
  cols: number;
  values: Float64Array;
}

export function zeros(rows: number, cols: number): DenseMatrix {
  return { rows, cols, values: new Float64Array(rows * cols) };
}

/**
 * Frees an array that nothing will read again. The garbage collector would get to it only after several more of its
 * size had been made, which at 300,000 words adds some 80 MB.
 */
export function discard(values: Float64Array | Float32Array | Int32Array | Uint32Array): void {
  resized(values.buffer, 0);
}

/** A view of one row, not a copy. */
export function rowOf({ cols, values }: DenseMatrix, row: number): Float64Array {
  return values.subarray(row * cols, (row + 1) * cols);
}

export function columnOf({ rows, cols, values }: DenseMatrix, col: number): Float64Array {
  return new Float64Array(rows).map((_, row) => values[row * cols + col]);
}

export function selectRows(
  matrix: DenseMatrix,
  rows: readonly number[],
  selected: DenseMatrix = zeros(rows.length, matrix.cols),
): DenseMatrix {
  rows.forEach((row, position) => selected.values.set(rowOf(matrix, row), position * matrix.cols));
  return selected;
}

export function transposeDense({ rows, cols, values }: DenseMatrix): DenseMatrix {
  const result = zeros(cols, rows);
  // A band of rows at a time, so that both sides stay in the cache.
  for (let first = 0; first < rows; first += 64) {
    for (let col = 0; col < cols; col++) {
      for (let row = first; row < Math.min(first + 64, rows); row++) {
        result.values[col * rows + row] = values[row * cols + col];
      }
    }
  }
  return result;
}

/** Copies the upper triangle of a square matrix over its lower one. */
export function mirrorUpper(matrix: DenseMatrix): DenseMatrix {
  const { rows, values } = matrix;
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < i; j++) values[i * rows + j] = values[j * rows + i];
  }
  return matrix;
}

/** a · bᵀ */
export function multiplyTransposed(a: DenseMatrix, b: DenseMatrix): DenseMatrix {
  const product = zeros(a.rows, b.rows);
  const others = Array.from({ length: b.rows }, (_, row) => rowOf(b, row));
  for (let i = 0; i < a.rows; i++) {
    const row = rowOf(a, i);
    for (let j = 0; j < b.rows; j++) product.values[i * b.rows + j] = dot(row, others[j]);
  }
  return product;
}

/** Multiplies each row by its factor, in place. */
export function scaleRows(matrix: DenseMatrix, factors: Float64Array): DenseMatrix {
  const { rows, cols, values } = matrix;
  for (let row = 0; row < rows; row++) scaleRange(values, row * cols, (row + 1) * cols, factors[row]);
  return matrix;
}

function scaleRange(values: Float64Array, start: number, end: number, factor: number): void {
  for (let entry = start; entry < end; entry++) values[entry] *= factor;
}

/** The first `cols` numbers of each row, from rows that are `width` long. */
export function leadingColumns(
  values: Float32Array | Float64Array,
  width: number,
  cols: number,
  out: Float64Array = new Float64Array(values.length / width * cols),
): DenseMatrix {
  const result = { rows: values.length / width, cols, values: out };
  if (cols === width) result.values.set(values);
  else {
    for (let row = 0; row < result.rows; row++) {
      result.values.set(values.subarray(row * width, row * width + cols), row * cols);
    }
  }
  return result;
}

/** Copies the rows of a matrix to the starts of rows that are `width` long. */
export function padRows({ rows, cols, values }: DenseMatrix, width: number, out: Float32Array): Float32Array {
  if (cols === width) out.set(values);
  else for (let row = 0; row < rows; row++) out.set(values.subarray(row * cols, (row + 1) * cols), row * width);
  return out;
}

export function columnSums({ cols, values }: DenseMatrix): Float64Array {
  const sums = new Float64Array(cols);
  for (let start = 0; start < values.length; start += cols) {
    for (let col = 0; col < cols; col++) sums[col] += values[start + col];
  }
  return sums;
}

export function diagonalOf({ rows, cols, values }: DenseMatrix): Float64Array {
  return Float64Array.from({ length: rows }, (_, i) => values[i * cols + i]);
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** Adds `factor` times `values` to `target`. */
export function addScaled(target: Float64Array, values: Float64Array, factor: number): void {
  for (let at = 0; at < target.length; at++) target[at] += factor * values[at];
}

export function sum(vector: Float64Array): number {
  let total = 0;
  for (let i = 0; i < vector.length; i++) total += vector[i];
  return total;
}

export function largestMagnitude(vector: Float64Array): number {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]));
  return largest;
}

/** Scales `vector` in place to sum to 1, unless it sums to 0, and returns the sum that it had. */
export function normalize(vector: Float64Array): number {
  const total = sum(vector);
  if (total !== 0) {
    for (let i = 0; i < vector.length; i++) vector[i] /= total;
  }
  return total;
}
