import { type DenseMatrix, dot, rowOf, sum } from "../solvers/dense.ts";
import { identity, rowSums, type SparseMatrix } from "../solvers/sparse.ts";
import { type Eigenpairs, leadingEigenpairs } from "../solvers/subspace.ts";
import { type Embedding, type Evidence, placeWords, wordScales } from "./embedding.ts";
import type { Recipe } from "./recipe.ts";

/** Beside a largest entry of 1, a smaller one than this would underflow in single precision. */
const NEGLIGIBLE = 1e-20;
/** Q has no scale of its own. It is given this many counts for each word and topic, so that priors weigh little. */
const COUNTS_PER_CELL = 300;
/** Enough to tell a matrix's rank, and to find its eigenvectors where that is low. */
const PROBING_PRODUCTS = 3;

/**
 * Makers of co-occurrence matrices put all sorts on the diagonal: pairs, squares, frequencies, zeros. So it is left out,
 * except from a matrix that is exactly of low rank with it, or that is too small to give the topics without it.
 */
export function matrixEvidence(given: DenseMatrix | SparseMatrix, fewestTopics: number, recipe: Recipe): Evidence {
  const { pairs, diagonal, diagonalSlots } = splitDiagonal(given);
  const sums = rowSums(pairs);
  const wholeSums = sums.map((total, word) => total + diagonal[word]);
  const scales = wordScales(sum(sums) > 0 ? sums : wholeSums, recipe);
  const { rows, cols, offsets, indices } = pairs;
  const right = { ...pairs, values: new Float64Array(indices.length) };
  for (let row = 0; row < rows; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      right.values[entry] = pairs.values[entry] * scales[row] * scales[indices[entry]];
    }
  }
  const matrix = { rows, cols, left: identity(rows), right, diagonal: new Float64Array(rows) };
  const whole = { ...matrix, diagonal: diagonal.map((value, word) => -value * scales[word] ** 2) };
  const unrefined = (found: Eigenpairs): Embedding => ({
    ...placeWords(found, scales, wholeSums),
    frequencies: wholeSums,
  });

  /** The rows of Q, with the diagonal that k dimensions predict. */
  function rowsToRefine({ values, vectors }: Eigenpairs): Required<Embedding>["rows"] {
    const unit = COUNTS_PER_CELL * sums.filter((total) => total > 0).length * values.length / sum(sums);
    const counts = { ...pairs, values: pairs.values.map((value) => value * unit) };
    diagonalSlots.forEach((slot, word) => {
      const predicted = dot(values, rowOf(vectors, word).map((entry) => entry * entry)) / scales[word] ** 2;
      counts.values[slot] = sums[word] > 0 ? predicted * unit : 0;
    });
    return { counts, damped: counts.values, lengths: rowSums(counts) };
  }

  return {
    matrix,
    async embed(backend, topics, onProgress) {
      const hasDiagonal = sum(diagonal) > 0;
      if (hasDiagonal) {
        const probed = await leadingEigenpairs(backend, whole, topics, PROBING_PRODUCTS);
        const words = wholeSums.filter((total) => total > 0).length;
        if (probed.rank <= topics && probed.rank < words) return unrefined(probed);
      }
      const found = await leadingEigenpairs(backend, matrix, topics, recipe.products, onProgress);
      if (hasDiagonal && found.values.length < fewestTopics) {
        const withDiagonal = await leadingEigenpairs(backend, whole, topics, recipe.products);
        if (withDiagonal.values.length > found.values.length) return unrefined(withDiagonal);
      }
      const rows = rowsToRefine(found);
      return { ...placeWords(found, scales, sums), frequencies: rows.lengths, rows };
    },
  };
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
      else [indices[kept], values[kept++]] = [col, given.values[entry]];
    }
    offsets[row + 1] = kept;
  }
  const pairs = { rows, cols, offsets, indices: indices.subarray(0, kept), values: values.subarray(0, kept) };
  return { pairs, diagonal, diagonalSlots };
}
