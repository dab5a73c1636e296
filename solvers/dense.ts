/** A matrix stored row after row: entry (i, j) is `values[i * cols + j]`. */
export interface DenseMatrix {
  rows: number;
  cols: number;
  values: Float64Array;
}

export function zeros(rows: number, cols: number): DenseMatrix {
  return { rows, cols, values: new Float64Array(rows * cols) };
}

/** A view of one row, not a copy. */
export function rowOf({ cols, values }: DenseMatrix, row: number): Float64Array {
  return values.subarray(row * cols, (row + 1) * cols);
}

export function selectRows(matrix: DenseMatrix, rows: readonly number[]): DenseMatrix {
  const selected = zeros(rows.length, matrix.cols);
  rows.forEach((row, position) => selected.values.set(rowOf(matrix, row), position * matrix.cols));
  return selected;
}

export function diagonalOf({ rows, cols, values }: DenseMatrix): Float64Array {
  return Float64Array.from({ length: rows }, (_, i) => values[i * cols + i]);
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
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

/** The positions of the `count` largest values, falling, and the earlier first among equals. */
export function positionsOfLargest(values: Float64Array, count: number): number[] {
  let kept: number[] = [];
  let bar = -Infinity;
  const prune = (): number[] => kept.sort((a, b) => values[b] - values[a] || a - b).slice(0, count);
  for (let position = 0; position < values.length; position++) {
    if (values[position] <= bar || kept.push(position) < 2 * count) continue;
    kept = prune();
    bar = values[kept[count - 1]];
  }
  return prune();
}
