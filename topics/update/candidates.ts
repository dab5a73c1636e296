// Topics that may be new: those of a fit of the documents that have surging words.
import { KedgeError } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import { type DenseMatrix, rowOf, sum, zeros } from "../../solvers/matrix/dense.ts";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import { mapEntries, rowSums, withoutEmptyRows } from "../../solvers/matrix/sparse.ts";
import { type Context, startJob } from "../context.ts";
import { countCorpus } from "../dataset/corpus.ts";
import { prepareDataset } from "../dataset/dataset.ts";
import { fitTopics, poseProblem } from "../learn/fit.ts";
import { TooManyTopics } from "../learn/topic_count.ts";
import type { FitOptions } from "../request/options.ts";
import type { Batch } from "./batch.ts";
import { NEW_TOPICS } from "./constants.ts";
import type { Surges } from "./surges.ts";

/** The batch's words by up to `room` topics, which are about `usualSize` tokens each. Undefined where there is none. */
export async function proposeTopics(
  batch: Batch,
  surges: Surges,
  { room, usualSize, backend }: { room: number; usualSize: number } & Pick<FitOptions, "backend">,
  context: Context,
): Promise<DenseMatrix | undefined> {
  const isSurging = surges.evidence.map((evidence) => Number(evidence >= NEW_TOPICS.hint));
  const surging = sum(isSurging);
  const { documents, evidence } = NEW_TOPICS.together;
  const couldBeNews = surges.evidence.some((found) => found >= 1) ||
    sum(surges.evidence.filter((_, col) => batch.df[col] >= documents)) >= evidence;
  if (!couldBeNews || surging === 0 || room < 1) return undefined;
  using counts = novelDocuments(batch, isSurging, surges, context.runtime);
  if (counts.rows < NEW_TOPICS.fewestDocuments) return undefined;
  const { tf } = shardedStatistics(counts);
  // Enough for a few small subjects beside a large one.
  const wanted = Math.max(Math.sqrt(counts.rows) / 2, sum(tf) / usualSize + 1);
  let topics = Math.floor(Math.min(wanted, counts.rows / NEW_TOPICS.fewestDocuments, surging, room, NEW_TOPICS.most));
  const vocabulary = Array.from(batch.words, (word) => batch.vocabulary[word]);
  while (topics > 1) {
    try {
      return await fit(counts, vocabulary, { topics, backend, minDf: 2 }, context);
    } catch (error) {
      if (!(error instanceof KedgeError) || !["too-many-topics", "not-enough-data"].includes(error.code)) throw error;
      topics = error instanceof TooManyTopics ? Math.min(error.supported, topics - 1) : 1;
    }
  }
  return { rows: tf.length, cols: 1, values: tf };
}

function novelDocuments(
  { counts, tf }: Batch,
  isSurging: Float64Array,
  { expected }: Surges,
  resources: Resources,
): Shards {
  const usual = sum(expected.filter((_, col) => isSurging[col])) / sum(tf);
  const least = Math.max(NEW_TOPICS.novel.share, NEW_TOPICS.novel.timesUsual * usual);
  const novel = mapShards(counts, (shard) => {
    const [lengths, surging] = [shard, mapEntries(shard, (count, _, col) => count * isSurging[col])].map(rowSums);
    return withoutEmptyRows(mapEntries(shard, (count, row) => surging[row] >= least * lengths[row] ? count : 0));
  });
  return new Shards(novel, resources);
}

/** Its warnings and its phases are its own, since they are about topics that may not be kept. */
async function fit(
  counts: Shards,
  vocabulary: string[],
  options: FitOptions,
  { runtime }: Context,
): Promise<DenseMatrix> {
  const context = startJob(runtime);
  const dataset = prepareDataset(await countCorpus({ counts, vocabulary }, context), options, context);
  const { state } = await fitTopics(poseProblem(dataset, options, runtime), options.topics as number, options, context);
  const rows = new Map(vocabulary.map((word, row) => [word, row]));
  const proposed = zeros(vocabulary.length, state.counts.cols);
  dataset.vocabulary.forEach((word, at) => rowOf(proposed, rows.get(word)!).set(rowOf(state.counts, at)));
  return proposed;
}
