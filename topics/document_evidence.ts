import { mapEntries, rowSums, type SparseMatrix, transpose } from "../solvers/sparse.ts";
import { leadingEigenpairs } from "../solvers/subspace.ts";
import { dampBursts } from "./bursts.ts";
import { MIN_DOCUMENT_LENGTH } from "./cooccurrence.ts";
import { type Evidence, placeWords, wordScales } from "./embedding.ts";
import type { Recipe } from "./recipe.ts";

/** Q = Σ (hhᵀ − diag h) / (n − 1), over documents with damped counts h that sum to n. It is never formed. */
export function documentEvidence(
  given: SparseMatrix,
  topics: number,
  recipe: Recipe,
  takes = (_row: number) => true,
): Evidence & { tokens: number } {
  const counts = withoutShortDocuments(given);
  const { rows, cols, offsets, indices } = counts;
  const damped = dampBursts(counts, recipe.burstBar, 1);
  const lengths = rowSums({ ...counts, values: damped });
  const weights = lengths.map((length) => length > 1 ? 1 / (length - 1) / (recipe.weighsTokens ? 1 : length) : 0);

  const frequencies = new Float64Array(cols);
  const sums = new Float64Array(cols);
  const selfPairs = new Float64Array(cols);
  for (let row = 0; row < rows; row++) {
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      frequencies[indices[entry]] += damped[entry];
      if (takes(row)) selfPairs[indices[entry]] += damped[entry] * weights[row];
      sums[indices[entry]] += damped[entry] * weights[row] * (lengths[row] - 1);
    }
  }
  const scales = wordScales(sums, recipe);
  const right = { ...counts, values: new Float64Array(damped.length) };
  for (let row = 0; row < rows; row++) {
    const root = takes(row) ? Math.sqrt(weights[row]) : 0;
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      right.values[entry] = damped[entry] * root * scales[indices[entry]];
    }
  }
  const diagonal = selfPairs.map((pairs, word) => pairs * scales[word] ** 2);
  const matrix = { rows: cols, cols, left: transpose(right), right, diagonal };

  return {
    matrix,
    tokens: lengths.reduce((total, length, row) => total + (takes(row) ? length : 0), 0),
    async embed(backend, onProgress) {
      const pairs = await leadingEigenpairs(backend, matrix, topics, recipe.products, onProgress);
      return { ...placeWords(pairs, scales, sums), frequencies, rows: { counts, damped, lengths } };
    },
  };
}

function withoutShortDocuments(counts: SparseMatrix): SparseMatrix {
  const lengths = rowSums(counts);
  if (lengths.every((length) => length === 0 || length >= MIN_DOCUMENT_LENGTH)) return counts;
  return mapEntries(counts, (count, row) => lengths[row] >= MIN_DOCUMENT_LENGTH ? count : 0);
}
