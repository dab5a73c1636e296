import type { Backend } from "../solvers/backend.ts";
import { type DenseMatrix, dot, rowOf, sum } from "../solvers/dense.ts";
import type { FactoredMatrix } from "../solvers/row_matrix.ts";
import { identity, rowSums, type SparseMatrix } from "../solvers/sparse.ts";
import { type Eigenpairs, leadingEigenpairs } from "../solvers/subspace.ts";
import { dampBursts } from "./bursts.ts";
import { type Embedding, type Evidence, isUsed, placeWords, wordScales } from "./embedding.ts";
import type { Recipe } from "./recipe.ts";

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
export function matrixEvidence(
  given: DenseMatrix | SparseMatrix,
  topics: number,
  fewestTopics: number,
  recipe: Recipe,
): Evidence {
  const { pairs, diagonal, diagonalSlots } = splitDiagonal(given);
  // Words of one topic among k can meet up to k times as often as chance has it.
  const damped = { ...pairs, values: dampBursts(pairs, Math.max(recipe.burstBar, topics / 2), 0) };
  const sums = rowSums(damped);
  const scales = wordScales(sums, recipe);
  const matrix = scaleBothSides(damped, new Float64Array(pairs.rows), scales);

  async function withDiagonal(backend: Backend, products: number): Promise<[Embedding, isExact: boolean]> {
    const frequencies = rowSums(pairs).map((total, word) => total + diagonal[word]);
    const scales = wordScales(frequencies, recipe);
    const found = await leadingEigenpairs(backend, scaleBothSides(pairs, diagonal, scales), topics, products);
    const isExact = found.rank <= topics && found.rank < frequencies.filter(isUsed).length;
    return [{ ...placeWords(found, scales, frequencies), frequencies }, isExact];
  }

  /** The rows of Q, with the diagonal that k dimensions predict. */
  function rowsToRefine({ values, vectors }: Eigenpairs): Required<Embedding>["rows"] {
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
    return { counts, damped: dampedCounts.values, lengths: rowSums(dampedCounts) };
  }

  return {
    matrix,
    async embed(backend, onProgress) {
      if (sum(sums) === 0) return (await withDiagonal(backend, recipe.products))[0];
      const hasDiagonal = diagonal.some(isUsed);
      if (hasDiagonal) {
        const [embedding, isExact] = await withDiagonal(backend, PROBING_PRODUCTS);
        if (isExact) return embedding;
      }
      const found = await leadingEigenpairs(backend, matrix, topics, recipe.products, onProgress);
      if (hasDiagonal && found.values.length < fewestTopics) {
        const [embedding] = await withDiagonal(backend, recipe.products);
        if (embedding.points.cols > found.values.length) return embedding;
      }
      const rows = rowsToRefine(found);
      return { ...placeWords(found, scales, sums), frequencies: rows.lengths, rows };
    },
  };
}

/** W (pairs + diag(diagonal)) W */
function scaleBothSides(pairs: SparseMatrix, diagonal: Float64Array, scales: Float64Array): FactoredMatrix {
  const { rows, cols, offsets, indices } = pairs;
  const values = new Float64Array(indices.length);
  for (let row = 0; row < rows; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      values[entry] = pairs.values[entry] * scales[row] * scales[indices[entry]];
    }
  }
  const subtracted = diagonal.map((value, word) => -value * scales[word] ** 2);
  return { rows, cols, left: identity(rows), right: { ...pairs, values }, diagonal: subtracted };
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
