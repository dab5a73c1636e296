// Anchors that were picked from a few documents are poor ones. A model that has a sketch can pick them again.
import { shardedStatistics } from "../../../corpus/statistics.ts";
import type { Backend } from "../../../solvers/backend.ts";
import {
  addScaled,
  columnSums,
  type DenseMatrix,
  normalize,
  rowOf,
  sum,
  zeros,
} from "../../../solvers/matrix/dense.ts";
import { matchColumns, overlaps } from "../../../solvers/matrix/matching.ts";
import { oneShard } from "../../../solvers/matrix/shards.ts";
import type { Phases } from "../../context.ts";
import { DOCUMENT_RECIPE, SKETCH, SPARES } from "../../recipe.ts";
import { topicsFromCounts } from "../recovery.ts";
import { documentEvidence } from "../refined/document_evidence.ts";
import { fitRefined } from "../refined/refined.ts";
import { reorderTopics } from "../state.ts";
import type { Batch, Past } from "./batch.ts";
import { replay } from "./sketch.ts";

/** A smaller count is only a trace that a pass has left. */
const TRACE = 1e-3;

export interface Renewed {
  /** Words by topics: how the old counts are now divided, at any scale. */
  counts: DenseMatrix;
  /** Old topics by topics: the share of each that went to each. */
  flows: DenseMatrix;
}

/** A whole fit of the sketch and the batch, with each topic in the place of the old one that is most like it. */
export async function pickAnchorsAgain(
  batch: Batch,
  { counts: old, sketch }: Past,
  backend: Backend,
  phases: Phases,
): Promise<Renewed | undefined> {
  const rows = oneShard(replay(sketch!, batch.counts.whole()));
  const evidence = documentEvidence(rows, shardedStatistics(rows).tf, DOCUMENT_RECIPE);
  const spares = old.cols <= SPARES.mostTopics ? DOCUMENT_RECIPE.spareTopics : 0;
  const options = { wanted: old.cols, needed: 0, seeded: [], spares, isText: false };
  const state = await fitRefined(evidence, options, backend, phases);
  if (state.counts.cols < old.cols) return undefined;
  const [before, after] = [old, state.counts].map((counts) => topicsFromCounts(structuredClone(counts)).wordTopic);
  return redivide(old, reorderTopics(state, matchColumns(overlaps(before, after))).counts);
}

/**
 * The old counts were divided a document at a time, which pools cannot do. So each goes, by Bayes' rule, to the `fresh`
 * topics that have both its word and much of its old topic. A rare word, which the sketch lacks, follows that topic.
 */
function redivide(old: DenseMatrix, fresh: DenseMatrix): Renewed {
  const flows = zeros(old.cols, old.cols);
  const eachCount = (visit: (word: number, count: number, flow: Float64Array) => void): void =>
    old.values.forEach((count, at) =>
      count > TRACE && visit(Math.floor(at / old.cols), count, rowOf(flows, at % old.cols))
    );
  eachCount((word, count, flow) => addScaled(flow, rowOf(fresh, word), count / (sum(rowOf(fresh, word)) || 1)));
  // Words that topics share lead from each to every other, and the square leaves the main ways.
  flows.values.forEach((flow, at) => flows.values[at] = flow * flow);
  for (let topic = 0; topic < old.cols; topic++) normalize(rowOf(flows, topic));

  const sizes = columnSums(fresh);
  const [floor, posterior] = [SKETCH.doubt / sum(sizes), new Float64Array(old.cols)];
  const counts = { ...fresh, values: fresh.values.map((count) => SKETCH.freshWeight * count) };
  eachCount((word, count, flow) => {
    for (let topic = 0; topic < old.cols; topic++) {
      posterior[topic] = flow[topic] * (fresh.values[word * old.cols + topic] / (sizes[topic] || 1) + floor);
    }
    addScaled(rowOf(counts, word), posterior, count / (sum(posterior) || 1));
  });
  return { counts, flows };
}
