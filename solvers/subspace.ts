import type { Backend, Basis, OnProgress } from "./backend.ts";
import {
  type DenseMatrix,
  diagonalOf,
  discard,
  dot,
  largestMagnitude,
  multiplyTransposed,
  rowOf,
  transposeDense,
  zeros,
} from "./dense.ts";
import type { SymmetricMatrix } from "./row_matrix.ts";
import { symmetricEigen } from "./symmetric_eigen.ts";

export interface Eigenpairs {
  /** The largest eigenvalues that are clearly above zero, falling. */
  values: Float64Array;
  /** An eigenvector in each column. */
  vectors: DenseMatrix;
  /**
   * How many eigenvalues of either sign stood clear of zero. Where that is all that were wanted or fewer, it is exact.
   */
  rank: number;
  /** The largest magnitude among the eigenvalues left out, as a share of the smallest one kept, and at most 1. */
  tail: number;
}

/** Backends may count on a basis whose width is a multiple of this. */
const WIDTH_STEP = 16;
/** Columns beyond those wanted speed up the last of them. */
const SPARE_COLUMNS = 6;
/** In single precision, an eigenvalue under this share of the largest may be rounding. */
const NOISE = 3e-5;
/** The relative error of a long sum in single precision. */
const ROUNDING = 2e-6;
/** How far products may stretch one column beyond another before single precision needs them set apart again. */
const MAX_STRETCH = 1e4;

export function basisWidth(count: number): number {
  return Math.ceil((count + SPARE_COLUMNS) / WIDTH_STEP) * WIDTH_STEP;
}

/**
 * The `count` algebraically largest eigenpairs of a symmetric matrix, or as many as are positive, by `products` steps
 * of subspace iteration from a fixed start. It releases the backend's handles.
 */
export async function leadingEigenpairs(
  backend: Backend,
  matrix: SymmetricMatrix,
  count: number,
  products: number,
  onProgress?: OnProgress,
): Promise<Eigenpairs> {
  const [size, width] = [matrix.diagonal.length, basisWidth(count)];
  const attempt = async (shift: number, products: number): Promise<[Eigenpairs, number]> => {
    const diagonal = matrix.diagonal.map((value) => value - shift);
    const start = startingBasis(size, width);
    const basis = backend.loadBasis({ ...matrix, diagonal }, start);
    discard(start);
    if (size > width) await iterate(basis, products - 1, onProgress);
    const outcome = await extract(basis, count, shift);
    backend.release();
    return outcome;
  };
  const [pairs, lowest] = await attempt(0, products);
  // Iteration draws in the largest magnitudes. Where negative ones took the room, a shift makes them the smallest.
  const isCrowded = pairs.values.length < count && pairs.rank > count && size > width && lowest < 0;
  return isCrowded ? (await attempt(-lowest, 3 * products))[0] : pairs;
}

/** The identity where it fits, and otherwise the same pseudo-random numbers every time. */
function startingBasis(rows: number, width: number): Float32Array {
  const values = new Float32Array(rows * width);
  if (rows <= width) {
    for (let row = 0; row < rows; row++) values[row * width + row] = 1;
    return values;
  }
  // Marsaglia's xorshift.
  for (let entry = 0, state = 0x2545f491; entry < values.length; entry++) {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    values[entry] = state / 2 ** 31;
  }
  return values;
}

async function iterate(basis: Basis, products: number, onProgress?: OnProgress): Promise<void> {
  for (let done = 0, stride = 1; done < products;) {
    for (let step = 0; step < stride; step++) {
      basis.multiply();
      done++;
      onProgress?.(done / (products + 1));
    }
    const { mixes, lengths } = orthonormalizer(await basis.gram("current"), "keep");
    basis.combine(transposeDense(mixes));
    // A column is only as free of the ones before it as the products so far have made it.
    const stretch = (largestMagnitude(lengths) / Math.min(...lengths)) ** (1 / stride);
    const safe = Math.floor(Math.log(MAX_STRETCH) / Math.log(stretch)) || 1;
    stride = Math.min(safe, done, products - done);
  }
}

/** Rayleigh-Ritz, with one more product to polish the vectors. Also gives the lowest eigenvalue seen. */
async function extract(basis: Basis, count: number, shift: number): Promise<[Eigenpairs, number]> {
  basis.multiply();
  const [gram, quotients] = await Promise.all([basis.gram("previous"), basis.gram("across")]);
  const { mixes } = orthonormalizer(gram, "drop");
  const ritz = symmetricEigen(multiplyTransposed(multiplyTransposed(mixes, quotients), mixes));
  const combinations = multiplyTransposed(ritz.vectors, transposeDense(mixes));
  const largest = largestMagnitude(ritz.values);
  const squaredLengths = diagonalOf(gram);
  // A vector that comes of cancellation among the columns has that much more rounding in its eigenvalue.
  const clear = [...ritz.values.keys()].filter((i) => {
    const cancellation = dot(rowOf(combinations, i).map((mix) => mix * mix), squaredLengths);
    return Math.abs(ritz.values[i] - shift) > largest * Math.max(NOISE, ROUNDING * cancellation);
  });
  const all = Float64Array.from(clear, (i) => ritz.values[i] - shift);
  const values = all.filter((value, position) => position < count && value > 0);

  const polished = zeros(gram.rows, gram.rows);
  values.forEach((value, i) =>
    rowOf(polished, i).set(rowOf(combinations, clear[i]).map((mix) => mix / (value + shift)))
  );
  basis.combine(transposeDense(polished));
  const tail = Math.min(largestMagnitude(all.subarray(values.length)) / (values.at(-1) ?? Infinity), 1);
  return [{ values, vectors: await basis.read(values.length), rank: all.length, tail }, Math.min(...all)];
}

/** A squared length under this share of a column's own is lost in the rounding of a single-precision Gram matrix. */
const DEPENDENT = { keep: 1e-5, drop: 1e-2 };

/**
 * Gram-Schmidt on columns known by their Gram matrix. Each row of `mixes` combines them into a unit vector, and
 * `lengths` has what was new in each column. A column with nothing new is dropped, or kept short of unit length.
 */
function orthonormalizer(gram: DenseMatrix, dependent: "keep" | "drop"): { mixes: DenseMatrix; lengths: Float64Array } {
  const size = gram.rows;
  const mixes = zeros(size, size);
  const lengths = new Float64Array(size);
  let rows = 0;
  for (let col = 0; col < size; col++) {
    const products = rowOf(gram, col);
    const mix = rowOf(mixes, rows).fill(0);
    const floor = DEPENDENT[dependent] * products[col];
    let square = dependent === "keep" ? products[col] + floor : products[col];
    mix[col] = 1;
    for (let earlier = 0; earlier < rows; earlier++) {
      const unit = rowOf(mixes, earlier).subarray(0, col);
      const along = dot(unit, products);
      square -= along * along;
      for (let i = 0; i < col; i++) mix[i] -= along * unit[i];
    }
    if (dependent === "drop" && square <= floor) continue;
    lengths[col] = Math.sqrt(Math.max(square, floor));
    for (let i = 0; i <= col; i++) mix[i] = lengths[col] > 0 ? mix[i] / lengths[col] : 0;
    rows++;
  }
  return { mixes: { rows, cols: size, values: mixes.values.subarray(0, rows * size) }, lengths };
}
