import { leadingEigenpairs } from "../../../solvers/eigen/subspace.ts";
import { sum } from "../../../solvers/matrix/dense.ts";
import type { SymmetricMatrix } from "../../../solvers/matrix/row_matrix.ts";
import { mapShards, type Sharded } from "../../../solvers/matrix/shards.ts";
import { mapEntries, type SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import type { DampedShard } from "../../../solvers/refinement/pass.ts";
import { type Recipe, TRIMMING } from "../../recipe.ts";
import { dampBursts } from "./bursts.ts";
import { type Evidence, placeWords, wordScales } from "./subspace.ts";

/** What one pass over some documents adds up. */
interface Totals {
  /** For each word: its damped counts, its row sum in Q, and what was taken off its diagonal entry. */
  frequencies: Float64Array;
  sums: Float64Array;
  selfPairs: Float64Array;
  /** How many documents have any counts. */
  documents: number;
  /** The sum of the squares of their lengths. */
  squares: number;
}

export interface DocumentEvidence extends Evidence {
  /** W Q W for some of the documents, with the W of them all, and the sum of that Q. */
  part(takes: (row: number) => boolean): { matrix: SymmetricMatrix; size: number };
}

/**
 * Q = Σ (hhᵀ − diag h) / (n − 1), over documents with damped counts h that sum to n. It is never formed. `tf` has the
 * column sums of the counts.
 */
export function documentEvidence(counts: Sharded<SparseMatrix>, tf: Float64Array, recipe: Recipe): DocumentEvidence {
  const tokens = sum(tf);
  const bars = tf.map((count) => recipe.burstBar * count / tokens);
  const damp = (shard: SparseMatrix): DampedShard => dampBursts(shard, bars, 1, TRIMMING.shortestDocument);
  const shards = mapShards(counts, damp, ({ damped }) => damped);
  const weightOf = (length: number): number => length > 1 ? 1 / (length - 1) / (recipe.weighsTokens ? 1 : length) : 0;
  const all = addUp(shards, weightOf);
  const { frequencies, sums, documents } = all;
  const scales = wordScales(sums, recipe);

  /** `taken` is the part of the shards whose rows it `takes`. */
  function matrixOf(
    taken: Sharded<DampedShard>,
    { selfPairs }: Totals,
    takes: (row: number) => boolean,
  ): SymmetricMatrix {
    const rowScale = (length: number, row: number): number => takes(row) ? Math.sqrt(weightOf(length)) : 0;
    return {
      factor: mapShards(taken, (shard) => scaleShard(shard, weightOf, scales), ({ values }) => values),
      isGram: true,
      diagonal: selfPairs.map((pairs, word) => pairs * scales[word] ** 2),
      scaled: { counts: shards, rowScale, colScales: scales },
    };
  }

  return {
    recipe,
    async findSubspace(backend, topics, _fewest, ...listeners) {
      const matrix = matrixOf(shards, all, () => true);
      const pairs = await leadingEigenpairs(backend, matrix, topics, recipe.products, ...listeners);
      return { ...placeWords(pairs, scales, sums), frequencies, isFinal: false };
    },
    rows: () => ({ shards, used: documents, typicalLength: all.squares / sum(frequencies), frequencies }),
    part(takes) {
      const taken = mapShards(counts, (shard, firstRow) => {
        const factors = Uint8Array.from({ length: shard.rows }, (_, row) => Number(takes(firstRow + row)));
        return damp(mapEntries(shard, (count, row) => count * factors[row]));
      });
      const totals = addUp(taken, weightOf);
      return { matrix: matrixOf(taken, totals, takes), size: sum(totals.sums) };
    },
  };
}

function addUp(shards: Sharded<DampedShard>, weightOf: (length: number) => number): Totals {
  const [frequencies, sums, selfPairs] = [0, 1, 2].map(() => new Float64Array(shards.cols));
  let [documents, squares] = [0, 0];
  for (const { rows, offsets, indices, damped, lengths } of shards) {
    const addRow = (row: number): void => {
      const weight = weightOf(lengths[row]);
      const pairs = weight * (lengths[row] - 1);
      for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
        frequencies[indices[entry]] += damped[entry];
        selfPairs[indices[entry]] += damped[entry] * weight;
        sums[indices[entry]] += damped[entry] * pairs;
      }
      if (lengths[row] > 0) documents++;
      squares += lengths[row] ** 2;
    };
    for (let row = 0; row < rows; row++) addRow(row);
  }
  return { frequencies, sums, selfPairs, documents, squares };
}

function scaleShard(
  { rows, cols, offsets, indices, damped, lengths }: DampedShard,
  weightOf: (length: number) => number,
  scales: Float64Array,
): SparseMatrix {
  const values = new Float64Array(damped.length);
  for (let row = 0; row < rows; row++) {
    const root = Math.sqrt(weightOf(lengths[row]));
    for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
      values[entry] = damped[entry] * root * scales[indices[entry]];
    }
  }
  return { rows, cols, offsets, indices, values };
}
