import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import type { Eigenpairs } from "../../../solvers/eigen/subspace.ts";
import { type DenseMatrix, sum } from "../../../solvers/matrix/dense.ts";
import type { Sharded } from "../../../solvers/matrix/shards.ts";
import type { DampedShard } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { MatrixScaling } from "../state.ts";

/** What the refined method takes from its input, whether that is documents or a co-occurrence matrix. */
export interface Evidence {
  readonly recipe: Recipe;
  /** `fewest` is how many dimensions the caller cannot do without. Eigenvalues that are `useless` need no points. */
  findSubspace(
    backend: Backend,
    topics: number,
    fewest: number,
    onProgress?: OnProgress,
    useless?: (eigenvalues: Float64Array) => boolean,
  ): Promise<Subspace>;
  /** The rows to refine on. A matrix needs the `scaling` that its subspace gave. */
  rows(scaling?: MatrixScaling): Rows;
}

/** The words as points, in as many dimensions as there are topics. */
export interface Subspace {
  points: DenseMatrix;
  eigenvalues: Float64Array;
  /** Each word's weight, in the units of the rows. */
  frequencies: Float64Array;
  /**
   * From 0 to 1, how much the data holds besides k topics, whether noise or more topics. It is near 1 for real text,
   * and falls as 1 / documents where the model is true. The steps that are there for real text weaken as it falls.
   */
  misfit: number;
  /** Whether the points are all that the input has to give, so that there is nothing to refine on. */
  isFinal: boolean;
  scaling?: MatrixScaling;
}

export interface Rows {
  shards: Sharded<DampedShard>;
  /** How many have any counts. */
  used: number;
  /** For documents: the length of the one that a token is in, on average. */
  typicalLength?: number;
  /** Each word's damped counts. */
  frequencies: Float64Array;
}

/** Whether a word or a document has any counts. A given vocabulary may hold words that have none. */
export const isUsed = (total: number): boolean => total > 0;

/**
 * W, from the row sums s of Q: 1 / √(s + mean s). That evens out the noise of frequent and rare words, and the mean
 * keeps the rarest from forming directions of their own.
 */
export function wordScales(sums: Float64Array, { scalesWords }: Recipe): Float64Array {
  const mean = sum(sums) / sums.filter(isUsed).length;
  return sums.map((total) => 1 / Math.sqrt((scalesWords ? total : 0) + mean));
}

/** Turns the eigenvectors of W Q W, in place, into each word's row of Q̄ in k dimensions. */
export function placeWords(
  { values, vectors, tail }: Eigenpairs,
  scales: Float64Array,
  sums: Float64Array,
): Pick<Subspace, "points" | "eigenvalues" | "misfit"> {
  const lengths = values.map(Math.sqrt);
  const unit = Math.sqrt(sum(sums));
  const { rows, cols, values: entries } = vectors;
  const place = (word: number): void => {
    const factor = sums[word] > 0 ? unit / (scales[word] * sums[word]) : 0;
    for (let axis = 0; axis < cols; axis++) entries[word * cols + axis] *= lengths[axis] * factor;
  };
  for (let word = 0; word < rows; word++) place(word);
  return { points: vectors, eigenvalues: values, misfit: tail ** 2 };
}
