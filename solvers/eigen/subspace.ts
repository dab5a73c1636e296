import type { OnProgress } from "../../core/progress.ts";
import type { Backend, Basis } from "../backend.ts";
import {
  type DenseMatrix,
  diagonalOf,
  dot,
  largestMagnitude,
  multiplyTransposed,
  rowOf,
  transposeDense,
  zeros,
} from "../matrix/dense.ts";
import type { SymmetricMatrix } from "../matrix/row_matrix.ts";
import { xorshift } from "../random.ts";
import { orthonormalizer } from "./orthonormalizer.ts";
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
const MAX_STRETCH = 3e4;

/** After this many products, the growth of the weakest column is near the top of the unwanted eigenvalues. */
const PLAIN_PRODUCTS = 4;
/** The next products' roots, from the bottom of those (0) to their top (1). Like Chebyshev's, they damp all alike. */
const SHIFTS = [1, 0.3, 0.85];
/** It takes this many times the products to do as well without shifts. */
const UNSHIFTED_FACTOR = 1.5;

export function basisWidth(count: number): number {
  return Math.ceil((count + SPARE_COLUMNS) / WIDTH_STEP) * WIDTH_STEP;
}

/**
 * The `count` algebraically largest eigenpairs of a symmetric matrix, or as many as are positive, by `products` steps
 * of subspace iteration from a fixed start. Where the caller says that the values are `useless`, no vectors are read.
 */
export async function leadingEigenpairs(
  backend: Backend,
  matrix: SymmetricMatrix,
  count: number,
  products: number,
  onProgress?: OnProgress,
  useless?: (values: Float64Array) => boolean,
): Promise<Eigenpairs> {
  const [size, width] = [matrix.diagonal.length, basisWidth(count)];
  let lowest = matrix.isGram ? -largestMagnitude(matrix.diagonal) : -Infinity;
  for (let lift = 0;; lowest = -Infinity) {
    const diagonal = matrix.diagonal.map((value) => value - lift);
    using basis = backend.loadBasis({ ...matrix, diagonal }, { width, fill: (values) => fillStart(values, width) });
    const largestShift = size > width
      ? await iterate(basis, lift > 0 ? 3 * products : products, lowest, onProgress)
      : 0;
    const { lowestSeen, ...found } = await extract(basis, count, lift);
    const { values, rank } = found;
    // Where the spectrum is flat, a shift damps what is wanted too.
    if (largestShift > 0 && !(values.at(-1)! > largestShift)) continue;
    // Iteration draws in the largest magnitudes. Where negative ones took the room, lifting them all makes those small.
    const isCrowded = lift === 0 && values.length < count && rank > count && size > width && lowestSeen < 0;
    if (!isCrowded) return { ...found, vectors: useless?.(values) ? zeros(size, 0) : await basis.read(values.length) };
    lift = -lowestSeen;
  }
}

/** The identity where it fits, and otherwise the same pseudo-random numbers every time. */
function fillStart(values: Float32Array, width: number): void {
  if (values.length <= width * width) {
    for (let entry = 0; entry < values.length; entry += width + 1) values[entry] = 1;
    return;
  }
  for (let entry = 0, state = 0x2545f491; entry < values.length; entry++) {
    state = xorshift(state);
    values[entry] = state / 2 ** 31;
  }
}

/**
 * All but the last of `products`, or of more where none can be shifted. `lowest` is a bound below the eigenvalues.
 * Returns the largest shift.
 */
async function iterate(basis: Basis, products: number, lowest: number, onProgress?: OnProgress): Promise<number> {
  let wanted = products - 1;
  let shifts: number[] | undefined;
  for (let done = 0, stride = 1, shifted = 0; done < wanted;) {
    const unread: (() => Promise<Float64Array>)[] = [];
    for (let step = 0; step < stride; step++) {
      basis.multiply(shifts?.[shifted++] ?? 0);
      // Doing so after every product is always safe, so the stride needs no read.
      if (basis.orthonormalize) unread.push(basis.orthonormalize());
      done++;
      await onProgress?.(done / (wanted + 1));
    }
    const setsShifts = !shifts && done >= PLAIN_PRODUCTS;
    const isRead = unread.length === 0 || setsShifts && lowest > -Infinity;
    const lengths = isRead ? await growthOf(basis, unread) : Float64Array.of(1);
    const [least, most] = [Math.min(...lengths), largestMagnitude(lengths)].map((length) => length ** (1 / stride));
    if (setsShifts) {
      // A shift would only draw in more of any negative eigenvalues that are as large as those in the block.
      shifts = lowest >= -1.2 * least ? SHIFTS.map((place) => lowest + place * (least - lowest)) : [];
      if (shifts.length === 0) wanted = Math.ceil(UNSHIFTED_FACTOR * products) - 1;
    }
    // A column is only as free of the ones before it as the products so far have made it.
    const safe = Math.floor(Math.log(MAX_STRETCH) / Math.log(most / least)) || 1;
    stride = Math.min(safe, done, wanted - done);
  }
  return Math.max(0, ...shifts ?? []);
}

/** Sets the columns apart, unless the backend has, and returns how much each has grown beyond the ones before it. */
async function growthOf(basis: Basis, unread: (() => Promise<Float64Array>)[]): Promise<Float64Array> {
  if (unread.length > 0) {
    const steps = await Promise.all(unread.map((read) => read()));
    return steps.reduce((total, step) => total.map((length, col) => length * step[col]));
  }
  const { mixes, lengths } = orthonormalizer(await basis.gram("current"), "keep");
  basis.combine(transposeDense(mixes));
  return lengths;
}

/** Rayleigh-Ritz, with one more product to polish the vectors. It leaves those in the basis. */
async function extract(
  basis: Basis,
  count: number,
  lift: number,
): Promise<Omit<Eigenpairs, "vectors"> & { lowestSeen: number }> {
  basis.multiply(0);
  const [gram, quotients] = await Promise.all([basis.gram("previous"), basis.gram("across")]);
  const { mixes } = orthonormalizer(gram, "drop");
  const ritz = symmetricEigen(multiplyTransposed(multiplyTransposed(mixes, quotients), mixes));
  const combinations = multiplyTransposed(ritz.vectors, transposeDense(mixes));
  const largest = largestMagnitude(ritz.values);
  const squaredLengths = diagonalOf(gram);
  // A vector that comes of cancellation among the columns has that much more rounding in its eigenvalue.
  const clear = [...ritz.values.keys()].filter((i) => {
    const cancellation = dot(rowOf(combinations, i).map((mix) => mix * mix), squaredLengths);
    return Math.abs(ritz.values[i] - lift) > largest * Math.max(NOISE, ROUNDING * cancellation);
  });
  const all = Float64Array.from(clear, (i) => ritz.values[i] - lift);
  const values = all.filter((value, position) => position < count && value > 0);

  const polished = zeros(gram.rows, gram.rows);
  values.forEach((value, i) =>
    rowOf(polished, i).set(rowOf(combinations, clear[i]).map((mix) => mix / (value + lift)))
  );
  basis.combine(transposeDense(polished));
  const tail = Math.min(largestMagnitude(all.subarray(values.length)) / (values.at(-1) ?? Infinity), 1);
  return { values, rank: all.length, tail, lowestSeen: Math.min(...all) };
}
