// How well each topic comes back when some of the documents are left out.
import type { OnProgress } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import { type DenseMatrix, normalize } from "../../solvers/matrix/dense.ts";
import { matchColumns, overlaps } from "../../solvers/matrix/matching.ts";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import { mapEntries, withoutEmptyRows } from "../../solvers/matrix/sparse.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { STABILITY_REFITS, TRIMMING } from "../recipe.ts";
import { topicsFromCounts } from "./recovery.ts";
import type { FitState } from "./state.ts";

type Counted = Extract<Dataset, { cooccurrence?: undefined }>;

/** Weights under this share of an even one add next to nothing to an overlap, and are most of them. */
const NEGLIGIBLE = 0.01;

/**
 * By topic, from 0 to 1: how much nearer its match in a refit comes to it than the corpus's own word frequencies do, on
 * average. No two topics share a match, so one that is split or joined by chance scores low.
 */
export async function measureStability(
  { counts }: FitState,
  dataset: Counted,
  refit: (part: Counted) => Promise<FitState>,
  resources: Resources,
  onProgress: OnProgress,
): Promise<number[]> {
  const least = NEGLIGIBLE / counts.rows;
  const own = weightsOf({ ...counts, values: counts.values.slice() });
  const frequencies = dataset.statistics.tf.slice();
  normalize(frequencies);
  const byChance = overlaps(own, { rows: counts.rows, cols: 1, values: frequencies }).values;
  const totals = new Float64Array(counts.cols);
  for (let round = 0; round < STABILITY_REFITS; round++) {
    const kept = mapShards(
      dataset.counts,
      (shard, firstRow) =>
        withoutEmptyRows(mapEntries(shard, (count, row) => (firstRow + row) % STABILITY_REFITS === round ? 0 : count)),
    );
    using part = new Shards(kept, resources);
    const { tf, df, lengths } = shardedStatistics(part);
    if (lengths.some((length) => length >= TRIMMING.shortestDocument)) {
      const size = { ...dataset.size, documents: part.rows, nonZeros: part.nonZeros };
      const found = await refit({ ...dataset, counts: part, statistics: { tf, df }, size });
      const shared = overlaps(own, weightsOf(found.counts), least);
      matchColumns(shared).forEach((match, topic) => {
        const overlap = shared.values[topic * shared.cols + match] * Number(match >= 0) || 0;
        // A lone topic is those frequencies, and so leaves no room to come nearer.
        totals[topic] += counts.cols === 1
          ? overlap
          : Math.max((overlap - byChance[topic]) / (1 - byChance[topic]), 0) || 0;
      });
    }
    await onProgress((round + 1) / STABILITY_REFITS);
  }
  return Array.from(totals, (total) => Math.min(Math.round(1000 * total / STABILITY_REFITS) / 1000, 1));
}

function weightsOf(counts: DenseMatrix): DenseMatrix {
  return topicsFromCounts(counts).wordTopic;
}
