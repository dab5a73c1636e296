import type { Backend } from "../../../solvers/backend.ts";
import { leadingEigenpairs } from "../../../solvers/eigen/subspace.ts";
import { type DenseMatrix, dot, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../../solvers/matrix/row_matrix.ts";
import { oneShard } from "../../../solvers/matrix/shards.ts";
import { rowSums, type SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import type { DampedShard } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { MatrixScaling } from "../state.ts";
import { dampBursts } from "./bursts.ts";
import { type Evidence, isUsed, placeWords, type Rows, type Subspace, wordScales } from "./subspace.ts";

/** Beside a largest entry of 1, a smaller one than this would underflow in single precision. */
const NEGLIGIBLE = 1e-20;

/**
 * Makers of co-occurrence matrices put all sorts on the diagonal: pairs, squares, frequencies, zeros. So it is left
 * out, except from a matrix that is exactly of low rank with it, or that is too small to give the topics without it.
 */
export function matrixEvidence(given: DenseMatrix | SparseMatrix, recipe: Recipe): Evidence {
  const { pairs, diagonal, diagonalSlots } = splitDiagonal(given);
  const pairSums = rowSums(pairs);
  const damp = (bar: number): DampedShard => dampBursts(pairs, pairSums.map((total) => bar * total), 0, 0);
  /** A subspace needs the rows for its frequencies, and refinement then asks for the same ones. */
  let latest: { scaling: MatrixScaling; rows: Rows } | undefined;

  async function withDiagonal(
    backend: Backend,
    topics: number,
    products: number,
  ): Promise<[Subspace, isExact: boolean]> {
    const frequencies = pairSums.map((total, word) => total + diagonal[word]);
    const scales = wordScales(frequencies, recipe);
    const found = await leadingEigenpairs(backend, scaleBothSides(pairs, diagonal, scales), topics, products);
    const isExact = found.rank <= topics && found.rank < frequencies.filter(isUsed).length;
    return [{ ...placeWords(found, scales, frequencies), frequencies, isFinal: true }, isExact];
  }

  function scaledRows(scaling: MatrixScaling, dampedValues: Float64Array): Rows {
    const [values, damped] = [pairs.values, dampedValues].map((source) => {
      const scaled = new Float64Array(source.length);
      for (let entry = 0; entry < scaled.length; entry++) scaled[entry] = source[entry] * scaling.unit;
      diagonalSlots.forEach((slot, word) => scaled[slot] = scaling.diagonal[word] * scaling.unit);
      return scaled;
    });
    const lengths = rowSums({ ...pairs, values: damped });
    const shards = oneShard({ ...pairs, values, damped, lengths });
    latest = { scaling, rows: { shards, used: lengths.filter(isUsed).length, frequencies: lengths } };
    return latest.rows;
  }

  return {
    recipe,
    async findSubspace(backend, topics, fewest, onProgress) {
      if (!pairSums.some(isUsed)) return (await withDiagonal(backend, topics, recipe.products))[0];
      const hasDiagonal = diagonal.some(isUsed);
      if (hasDiagonal) {
        const [subspace, isExact] = await withDiagonal(backend, topics, recipe.matrix.probingProducts);
        if (isExact) return subspace;
      }
      const burstBar = Math.max(recipe.burstBar, recipe.matrix.burstBarPerTopic * topics) / sum(pairSums);
      const { damped, lengths: sums } = damp(burstBar);
      const scales = wordScales(sums, recipe);
      const matrix = scaleBothSides({ ...pairs, values: damped }, new Float64Array(pairs.rows), scales);
      const found = await leadingEigenpairs(backend, matrix, topics, recipe.products, onProgress);
      const { values, vectors } = found;
      if (hasDiagonal && values.length < fewest) {
        const [subspace] = await withDiagonal(backend, topics, recipe.products);
        if (subspace.points.cols > values.length) return subspace;
      }
      const scaling = {
        burstBar,
        unit: recipe.matrix.countsPerCell * sums.filter(isUsed).length * values.length / sum(sums),
        diagonal: sums.map((total, word) =>
          total && dot(values, rowOf(vectors, word).map((entry) => entry * entry)) / scales[word] ** 2
        ),
      };
      const { frequencies } = scaledRows(scaling, damped);
      return { ...placeWords(found, scales, sums), frequencies, isFinal: false, scaling };
    },
    rows: (scaling) =>
      scaling === latest?.scaling ? latest!.rows : scaledRows(scaling!, damp(scaling!.burstBar).damped),
  };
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
