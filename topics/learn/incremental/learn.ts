// Learning a batch on top of what a model has: the same refinement as a fit's, with the model's counts already there.
import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { addScaled, columnOf, type DenseMatrix, rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import type { Context } from "../../context.ts";
import { inFull } from "../../dataset/landmark_words.ts";
import { DOCUMENT_RECIPE, type Recipe, UPDATE } from "../../recipe.ts";
import { documentEvidence } from "../refined/document_evidence.ts";
import { scaleToFrequencies } from "../refined/large_corpus.ts";
import { refine } from "../refined/refine.ts";
import type { Evidence } from "../refined/subspace.ts";
import type { Division } from "../state.ts";
import { pickAnchorsAgain } from "./anchors_again.ts";
import type { Batch, Past } from "./batch.ts";
import { findNewTopics, isStillNew } from "./new_topics.ts";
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
  { room, mayPickAnchors, changes }: { room: number; mayPickAnchors: boolean; changes?: Partial<Recipe> },
  backend: Backend,
  context: Context,
): Promise<Learned> {
  const { phases } = context;
  const evidence = documentEvidence(batch.counts, batch.tf, { ...DOCUMENT_RECIPE, ...UPDATE.recipe, ...changes });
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
  const onProgress = phases.start("refinement");
  let learned = await divide(evidence, earlier, added, backend, onProgress);
  // A candidate that came of chance has now filled up with what the old topics explain.
  const lasting = added.filter((_, at) =>
    isStillNew(inFull(columnOf(learned.counts, earlier.cols + at), batch.vocabulary), surges)
  );
  if (lasting.length < added.length) learned = await divide(evidence, earlier, lasting, backend, phases.checkpoint);
  scaleToFrequencies(learned.counts, uses.map((count, word) => count + batch.tf[word]), 0);
  return { ...learned, surges, flows: renewed?.flows };
}

/** Divides some rows among topics that have `old` counts, and `added` ones that have only a first guess. */
export async function divide(
  evidence: Evidence,
  old: DenseMatrix,
  added: Float64Array[],
  backend: Backend,
  onProgress: OnProgress,
): Promise<Division> {
  const counts = withColumns(old, added);
  const earlier = added.length > 0 ? withColumns(old, added.map(() => new Float64Array(old.rows))) : old;
  scaleToFrequencies(counts, evidence.rows().frequencies, 1);
  addScaled(counts.values, earlier.values, 1);
  const start = { counts, seeded: [], refinement: { recipe: evidence.recipe, misfit: 1 }, isSettled: true };
  return await refine(evidence, start, backend, onProgress, earlier);
}

function withColumns(matrix: DenseMatrix, columns: Float64Array[]): DenseMatrix {
  const wider = zeros(matrix.rows, matrix.cols + columns.length);
  for (let row = 0; row < matrix.rows; row++) {
    wider.values.set(rowOf(matrix, row), row * wider.cols);
    columns.forEach((column, at) => wider.values[row * wider.cols + matrix.cols + at] = column[row]);
  }
  return wider;
}
