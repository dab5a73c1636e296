import type { Backend, OnProgress } from "../../../solvers/backend.ts";
import { type Eigenpairs, leadingEigenpairs } from "../../../solvers/eigen/subspace.ts";
import { type DenseMatrix, dot, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../../solvers/matrix/row_matrix.ts";
import { oneShard } from "../../../solvers/matrix/shards.ts";
import { rowSums, type SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import type { DampedShard } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import { dampBursts } from "./bursts.ts";
import { type Embedding, type Evidence, isUsed, placeWords, wordScales } from "./embedding.ts";

/** Beside a largest entry of 1, a smaller one than this would underflow in single precision. */
const NEGLIGIBLE = 1e-20;
/** Q has no scale of its own. It is given this many counts for each word and topic, so that priors weigh little. */
const COUNTS_PER_CELL = 300;
/** Enough to tell a matrix's rank, and to find its eigenvectors where that is low. */
const PROBING_PRODUCTS = 3;

/**
 * Makers of co-occurrence matrices put all sorts on the diagonal: pairs, squares, frequencies, zeros. So it is left
 * out, except from a matrix that is exactly of low rank with it, or that is too small to give the topics without it.
 */
export function matrixEvidence(given: DenseMatrix | SparseMatrix, fewestTopics: number, recipe: Recipe): Evidence {
  return {
    embed: (backend, topics, onProgress) =>
      embedMatrix(backend, splitDiagonal(given), topics, fewestTopics, recipe, onProgress),
  };
}

async function embedMatrix(
  backend: Backend,
  { pairs, diagonal, diagonalSlots }: ReturnType<typeof splitDiagonal>,
  topics: number,
  fewestTopics: number,
  recipe: Recipe,
  onProgress?: OnProgress,
): Promise<Embedding> {
  const pairSums = rowSums(pairs);
  // Words of one topic among k can meet up to k times as often as chance has it.
  const bar = Math.max(recipe.burstBar, topics / 2) / sum(pairSums);
  const { damped: dampedValues, lengths: sums } = dampBursts(pairs, pairSums.map((total) => bar * total), 0, 0);
  const damped = { ...pairs, values: dampedValues };
  const scales = wordScales(sums, recipe);

  async function withDiagonal(products: number): Promise<[Embedding, isExact: boolean]> {
    const frequencies = pairSums.map((total, word) => total + diagonal[word]);
    const scales = wordScales(frequencies, recipe);
    const found = await leadingEigenpairs(backend, scaleBothSides(pairs, diagonal, scales), topics, products);
    const isExact = found.rank <= topics && found.rank < frequencies.filter(isUsed).length;
    return [{ ...placeWords(found, scales, frequencies), frequencies }, isExact];
  }

  /** The rows of Q, with the diagonal that k dimensions predict. */
  function rowsToRefine({ values, vectors }: Eigenpairs): DampedShard {
    const unit = COUNTS_PER_CELL * sums.filter(isUsed).length * values.length / sum(sums);
    const predicted = sums.map((total, word) =>
      total && dot(values, rowOf(vectors, word).map((entry) => entry * entry)) / scales[word] ** 2
    );
    const [counts, dampedCounts] = [pairs, damped].map((source) => {
      const values = new Float64Array(source.values.length);
      for (let entry = 0; entry < values.length; entry++) values[entry] = source.values[entry] * unit;
      diagonalSlots.forEach((slot, word) => values[slot] = predicted[word] * unit);
      return { ...source, values };
    });
    return { ...counts, damped: dampedCounts.values, lengths: rowSums(dampedCounts) };
  }

  if (sum(sums) === 0) return (await withDiagonal(recipe.products))[0];
  const hasDiagonal = diagonal.some(isUsed);
  if (hasDiagonal) {
    const [embedding, isExact] = await withDiagonal(PROBING_PRODUCTS);
    if (isExact) return embedding;
  }
  const matrix = scaleBothSides(damped, new Float64Array(pairs.rows), scales);
  const found = await leadingEigenpairs(backend, matrix, topics, recipe.products, onProgress);
  if (hasDiagonal && found.values.length < fewestTopics) {
    const [embedding] = await withDiagonal(recipe.products);
    if (embedding.points.cols > found.values.length) return embedding;
  }
  const shard = rowsToRefine(found);
  const rows = { shards: oneShard(shard), used: shard.lengths.filter(isUsed).length };
  return { ...placeWords(found, scales, sums), frequencies: shard.lengths, rows };
}

/** W (pairs + diag(diagonal)) W */
function scaleBothSides(pairs: SparseMatrix, diagonal: Float64Array, scales: Float64Array): SymmetricMatrix {
  const { rows, offsets, indices } = pairs;
  const values = new Float64Array(indices.length);
  for (let row = 0; row < rows; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      values[entry] = pairs.values[entry] * scales[row] * scales[indices[entry]];
    }
  }
  const subtracted = diagonal.map((value, word) => -value * scales[word] ** 2);
  return { factor: oneShard({ ...pairs, values }), isGram: false, diagonal: subtracted };
}

/** The entries off the diagonal, with a zero kept in each place on it, at `diagonalSlots`. */
function splitDiagonal(
  given: DenseMatrix | SparseMatrix,
): { pairs: SparseMatrix; diagonal: Float64Array; diagonalSlots: Uint32Array } {
  const { rows, cols } = given;
  const sparse = "offsets" in given ? given : undefined;
  let room = rows;
  for (let entry = 0; entry < given.values.length; entry++) if (given.values[entry] >= NEGLIGIBLE) room++;
  const offsets = new Uint32Array(rows + 1);
  const indices = new Uint32Array(room);
  const values = new Float64Array(room);
  const diagonal = new Float64Array(rows);
  const diagonalSlots = new Uint32Array(rows);

  let kept = 0;
  for (let row = 0; row < rows; row++) {
    const first = sparse?.offsets[row] ?? row * cols;
    const last = sparse?.offsets[row + 1] ?? first + cols;
    let needsSlot = true;
    for (let entry = first; entry <= last; entry++) {
      const col = entry === last ? cols : sparse ? sparse.indices[entry] : entry - first;
      if (needsSlot && col >= row) {
        indices[diagonalSlots[row] = kept++] = row;
        needsSlot = false;
      }
      if (entry === last || given.values[entry] < NEGLIGIBLE) continue;
      if (col === row) diagonal[row] = given.values[entry];
      else {
        indices[kept] = col;
        values[kept++] = given.values[entry];
      }
    }
    offsets[row + 1] = kept;
  }
  const pairs = { rows, cols, offsets, indices: indices.subarray(0, kept), values: values.subarray(0, kept) };
  return { pairs, diagonal, diagonalSlots };
}
