import { type DenseMatrix, diagonalOf, dot, largestMagnitude, rowOf, selectRows, zeros } from "../matrix/dense.ts";

export interface Eigensystem {
  /** Falling. */
  values: Float64Array;
  /** Orthonormal, one in each row. */
  vectors: DenseMatrix;
}

/**
 * Every eigenpair of a finite symmetric matrix, in O(n³): Householder reflections make it tridiagonal, and implicit QR
 * steps with Wilkinson's shift make that diagonal.
 */
export function symmetricEigen(matrix: DenseMatrix): Eigensystem {
  const size = matrix.rows;
  const work = { ...matrix, values: matrix.values.slice() };
  const vectors = zeros(size, size);
  for (let i = 0; i < size; i++) vectors.values[i * size + i] = 1;
  const beside = tridiagonalize(work, vectors);
  const diagonal = diagonalOf(work);

  const negligible = Number.EPSILON * Math.max(largestMagnitude(diagonal), largestMagnitude(beside));
  for (let last = size - 1; last > 0;) {
    let first = last;
    while (first > 0 && Math.abs(beside[first - 1]) > negligible) first--;
    if (first === last) last--;
    else chaseBulge(diagonal, beside, first, last, vectors);
  }
  const order = [...diagonal.keys()].sort((a, b) => diagonal[b] - diagonal[a]);
  return { values: Float64Array.from(order, (i) => diagonal[i]), vectors: selectRows(vectors, order) };
}

/** Leaves the new diagonal in `matrix`, reflects the rows of `vectors` alike, and returns the entries beside it. */
function tridiagonalize(matrix: DenseMatrix, vectors: DenseMatrix): Float64Array {
  const size = matrix.rows;
  const beside = new Float64Array(size);
  for (let step = 0; step < size - 1; step++) {
    const start = step + 1;
    const trailingRow = (i: number): Float64Array => rowOf(matrix, start + i).subarray(start);
    const normal = rowOf(matrix, step).slice(start);
    const length = Math.sqrt(dot(normal, normal));
    beside[step] = normal[0] > 0 ? -length : length;
    normal[0] -= beside[step];
    const weight = 2 / dot(normal, normal);
    if (!Number.isFinite(weight)) continue;

    const image = normal.map((_, i) => weight * dot(trailingRow(i), normal));
    addMultiple(image, -weight / 2 * dot(image, normal), normal);
    const along = new Float64Array(size);
    for (let i = 0; i < normal.length; i++) {
      addMultiple(trailingRow(i), -normal[i], image);
      addMultiple(trailingRow(i), -image[i], normal);
      addMultiple(along, normal[i], rowOf(vectors, start + i));
    }
    for (let i = 0; i < normal.length; i++) addMultiple(rowOf(vectors, start + i), -weight * normal[i], along);
  }
  return beside;
}

function addMultiple(target: Float64Array, factor: number, source: Float64Array): void {
  for (let i = 0; i < target.length; i++) target[i] += factor * source[i];
}

/** One implicit QR step on the rows from `first` to `last`. */
function chaseBulge(
  diagonal: Float64Array,
  beside: Float64Array,
  first: number,
  last: number,
  vectors: DenseMatrix,
): void {
  const halfGap = (diagonal[last - 1] - diagonal[last]) / 2;
  const corner = beside[last - 1];
  const shift = diagonal[last] - corner * (corner / (halfGap + (halfGap < 0 ? -1 : 1) * Math.hypot(halfGap, corner)));
  let kept = diagonal[first] - shift;
  let bulge = beside[first];
  for (let i = first; i < last; i++) {
    const radius = Math.hypot(kept, bulge);
    const cos = radius > 0 ? kept / radius : 1;
    const sin = radius > 0 ? bulge / radius : 0;
    if (i > first) beside[i - 1] = radius;
    const gap = diagonal[i + 1] - diagonal[i];
    const moved = sin * (sin * gap + 2 * cos * beside[i]);
    diagonal[i] += moved;
    diagonal[i + 1] -= moved;
    kept = beside[i] = cos * sin * gap + (cos * cos - sin * sin) * beside[i];
    if (i + 1 < last) {
      bulge = sin * beside[i + 1];
      beside[i + 1] *= cos;
    }
    rotateRows(vectors, i, cos, sin);
  }
}

function rotateRows({ cols, values }: DenseMatrix, row: number, cos: number, sin: number): void {
  for (let upper = row * cols, lower = upper + cols, end = lower; upper < end; upper++, lower++) {
    const value = values[upper];
    values[upper] = cos * value + sin * values[lower];
    values[lower] = cos * values[lower] - sin * value;
  }
}
