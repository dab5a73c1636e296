// The words that a batch uses far more than the old topics explain, however much those have grown.
import { columnSums, type DenseMatrix, dot, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import { NEW_TOPICS } from "../../recipe.ts";
import type { Batch, Past } from "./batch.ts";

/** By word. */
export interface Surges {
  /** The share of its uses in the batch that the old topics do not explain. */
  excess: Float64Array;
  /** How far that is from chance, where it is large. At 1 or over, no word of a batch with nothing new should be. */
  evidence: Float64Array;
}

/** `divided` is how the old topics alone divide the batch. */
export function findSurges({ tf, df }: Batch, { counts, spread }: Past, divided: DenseMatrix): Surges {
  const sizes = columnSums(counts);
  const growth = columnSums(divided).map((size, topic) => size / Math.max(sizes[topic], 1));
  const bar = Math.log(spread.filter((documents, word) => documents + df[word] > 0).length / NEW_TOPICS.chance);
  const [excess, evidence] = [tf.map(() => 0), tf.map(() => 0)];
  df.forEach((now, word) => {
    if (now === 0) return;
    const earlier = sum(rowOf(counts, word));
    const exposure = earlier > 0
      ? dot(rowOf(counts, word), growth) / earlier
      : dot(rowOf(divided, word), growth) / tf[word];
    // Uses come in bursts, so the evidence is counted in documents.
    const before = Math.max(earlier * now / tf[word], spread[word], earlier > 0 ? 0 : NEW_TOPICS.unseen / exposure);
    excess[word] = Math.max(1 - exposure * before / now, 0);
    if (now >= NEW_TOPICS.ratio * exposure * before) evidence[word] = surprise(now, before, exposure) / bar;
  });
  return { excess, evidence };
}

/**
 * If the new documents are `exposure` times as likely to have a word as the old ones were, the chance of counts as uneven
 * as these is at most e to minus this. That is Chernoff's bound on the binomial.
 */
function surprise(now: number, before: number, exposure: number): number {
  const usual = (now + before) / (1 + exposure);
  return now * Math.log(now / (usual * exposure)) + before * Math.log(before / usual);
}
