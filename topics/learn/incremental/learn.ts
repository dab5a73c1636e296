// Learning a batch on top of what a model has: the same refinement as a fit's, with the model's counts already there.
import type { OnProgress } from "../../../core/progress.ts";
import { shardedStatistics } from "../../../corpus/statistics.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { addScaled, type DenseMatrix, normalize, rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import { matchColumns, overlaps } from "../../../solvers/matrix/matching.ts";
import { oneShard } from "../../../solvers/matrix/shards.ts";
import type { Context, Phases } from "../../context.ts";
import { DOCUMENT_RECIPE, SKETCH, SPARES, UPDATE } from "../../recipe.ts";
import { topicsFromCounts } from "../recovery.ts";
import { documentEvidence } from "../refined/document_evidence.ts";
import { scaleToFrequencies } from "../refined/large_corpus.ts";
import { refine } from "../refined/refine.ts";
import { fitRefined } from "../refined/refined.ts";
import type { Evidence } from "../refined/subspace.ts";
import { type Division, reorderTopics } from "../state.ts";
import type { Batch, Past } from "./batch.ts";
import { findNewTopics } from "./new_topics.ts";
import { replay } from "./sketch.ts";
import { findSurges, type Surges } from "./surges.ts";

export interface Learned extends Division {
  surges: Surges;
  /** Where the anchors were picked again: old topics by topics, the share of each that went to each. */
  flows?: DenseMatrix;
}

/** There is `room` for so many new topics. With `mayPickAnchors`, the old ones may be found again from the sketch. */
export async function learnBatch(
  batch: Batch,
  past: Past,
  { room, mayPickAnchors }: { room: number; mayPickAnchors: boolean },
  backend: Backend,
  context: Context,
): Promise<Learned> {
  const { phases } = context;
  const evidence = documentEvidence(batch.counts, batch.tf, { ...DOCUMENT_RECIPE, ...UPDATE.recipe });
  const opening = { ...evidence, recipe: { ...evidence.recipe, rounds: 0 } };
  const { counts: divided } = await divide(opening, past.counts, [], backend, phases.start("cooccurrence"));
  divided.values.forEach((count, at) => divided.values[at] = Math.max(count - past.counts.values[at], 0));
  const surges = findSurges(batch, past, divided);
  const added = (await findNewTopics(batch, past, surges, backend, context)).slice(0, room);

  const isRenewed = mayPickAnchors && added.length === 0;
  const renewed = isRenewed ? await pickAnchorsAgain(batch, past, backend, phases) : undefined;
  const uses = batch.tf.map((_, word) => sum(rowOf(past.counts, word)));
  const earlier = renewed?.counts ?? structuredClone(past.counts);
  scaleToFrequencies(earlier, uses.map((count) => UPDATE.pastWeight * count), 0);
  const learned = await divide(evidence, earlier, added, backend, phases.start("refinement"));
  scaleToFrequencies(learned.counts, uses.map((count, word) => count + batch.tf[word]), 0);
  return { ...learned, surges, flows: renewed?.flows };
}

/** Divides some rows among topics that have `old` counts, and `added` ones that have only a first guess. */
async function divide(
  evidence: Evidence,
  old: DenseMatrix,
  added: Float64Array[],
  backend: Backend,
  onProgress: OnProgress,
): Promise<Division> {
  const [counts, earlier] = [withColumns(old, added), withColumns(old, added.map(() => new Float64Array(old.rows)))];
  scaleToFrequencies(counts, evidence.rows().frequencies, 1);
  addScaled(counts.values, earlier.values, 1);
  const start = { counts, seeded: [], refinement: { recipe: evidence.recipe, misfit: 1 }, isSettled: true };
  return await refine(evidence, start, backend, onProgress, earlier);
}

/** A whole fit of the sketch and the batch, with each topic in the place of the old one that is most like it. */
async function pickAnchorsAgain(
  batch: Batch,
  { counts: old, sketch }: Past,
  backend: Backend,
  phases: Phases,
): Promise<{ counts: DenseMatrix; flows: DenseMatrix } | undefined> {
  const topics = old.cols;
  const rows = oneShard(replay(sketch!, batch.counts.whole()));
  const evidence = documentEvidence(rows, shardedStatistics(rows).tf, DOCUMENT_RECIPE);
  const spares = topics <= SPARES.mostTopics ? DOCUMENT_RECIPE.spareTopics : 0;
  const options = { wanted: topics, needed: 0, seeded: [], spares, isText: false };
  const state = await fitRefined(evidence, options, backend, phases);
  if (state.counts.cols < topics) return undefined;
  const [before, after] = [old, state.counts].map((counts) => topicsFromCounts(structuredClone(counts)).wordTopic);
  const { counts } = reorderTopics(state, matchColumns(overlaps(before, after)));

  // The sketch lacks the rare words, so they go where most of their old topic went.
  const flows = zeros(topics, topics);
  const eachCount = (visit: (count: number, from: Float64Array, to: Float64Array) => void): void => {
    for (let word = 0; word < old.rows; word++) {
      rowOf(old, word).forEach((count, topic) =>
        count > 1e-3 && visit(count, rowOf(flows, topic), rowOf(counts, word))
      );
    }
  };
  eachCount((count, flow, row) => addScaled(flow, row, count / (sum(row) || 1)));
  flows.values.forEach((flow, at) => flows.values[at] = flow * flow);
  for (let topic = 0; topic < topics; topic++) normalize(rowOf(flows, topic));
  eachCount((count, flow, row) => addScaled(row, flow, SKETCH.oldWeight * count));
  return { counts, flows };
}

function withColumns(matrix: DenseMatrix, columns: Float64Array[]): DenseMatrix {
  const wider = zeros(matrix.rows, matrix.cols + columns.length);
  for (let row = 0; row < matrix.rows; row++) {
    wider.values.set(rowOf(matrix, row), row * wider.cols);
    columns.forEach((column, at) => wider.values[row * wider.cols + matrix.cols + at] = column[row]);
  }
  return wider;
}
