// The counts that an update learns from, and the words that it takes in.
import { KedgeError, plural } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import { mapEntries, reorderColumns, withoutEmptyRows } from "../../solvers/matrix/sparse.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import { inFixedOrder } from "../dataset/row_order.ts";
import { chooseThresholds } from "../dataset/thresholds.ts";
import type { Batch } from "../learn/incremental/batch.ts";
import type { TopicModel, WordOptions } from "../model/topic_model.ts";
import { TRIMMING } from "../recipe.ts";
import type { Size } from "../result.ts";
import type { Reading } from "./reading.ts";

/** For a model that does not say which words were trimmed as too common: those in this share of so many documents. */
const COMMON_WORDS = { share: 0.7, fewestDocuments: 20 };

export interface TrimmedBatch extends Batch {
  /** The model's words, and after them those that it lacked. */
  vocabulary: string[];
  /** By column of the reading: the word's place there, or −1. */
  numbers: Int32Array;
  /** In how many documents a new word had to be. */
  minDf: number;
  /** The words that are left out for being in too many documents, now or earlier. */
  common: string[];
  beforeTrimming: Size;
}

/** Every word that the model has seen counts, however rare it now is. Others must pass the trimming. */
export function toBatch(
  { collection, known, voices, text, mayJoin, keyOf }: Reading,
  { vocabulary: modelWords, history }: TopicModel,
  options: WordOptions,
  resources: Resources,
): TrimmedBatch {
  const { vocabulary: spellings, firstRows } = collection;
  const rowVoices = voices?.filter((_, document) => firstRows![document + 1] > firstRows![document]);
  const heard = rowVoices
    ? mapShards(
      collection.counts,
      (shard, first) => withoutEmptyRows(mapEntries(shard, (count, row) => count * rowVoices[first + row])),
    )
    : collection.counts;
  const all = shardedStatistics(heard);
  const rows = all.lengths.filter((length) => length > 0).length;
  const { minDf = text ? TRIMMING.leastMinDf : 1, maxVocab = Infinity } = chooseThresholds(all, !!text, options);
  // An estimated history does not list its common words. They are the unknown ones in most of a familiar batch.
  const isFamiliar = sum(all.tf.filter((_, col) => known[col] >= 0)) > sum(all.tf) / 2;
  const guesses = !history.common && text && isFamiliar && rows >= COMMON_WORDS.fewestDocuments;
  const mostDf = (options.maxDf ?? (guesses ? COMMON_WORDS.share : 1)) * rows;
  const common = new Set(history.common?.map(keyOf));
  const frequent = maxVocab < all.tf.length ? new Set(positionsOfLargest(all.tf, maxVocab)) : undefined;
  const passes = (col: number): boolean =>
    isLandmark(spellings[col]) ||
    all.df[col] >= (options.minDf ?? minDf) && all.df[col] <= mostDf && frequent?.has(col) !== false &&
      mayJoin(spellings[col]) && !common.has(keyOf(spellings[col]));

  const numbers = known.map((word, col) => history.spread[word] > 0 || passes(col) ? word : -1);
  const added = [...spellings.keys()].filter((col) => known[col] < 0 && all.tf[col] > 0 && passes(col))
    .sort((a, b) => all.tf[b] - all.tf[a] || (spellings[a] < spellings[b] ? -1 : 1));
  added.forEach((col, at) => numbers[col] = modelWords.length + at);
  if (!numbers.some((word, col) => word >= 0 && all.tf[col] > 0)) {
    const found = plural(firstRows ? firstRows.length - 1 : heard.rows, "document");
    const message = `Found ${found}, and no word that the model knows or that several share; wanted some to learn from`;
    throw new KedgeError("not-enough-data", message);
  }
  const vocabulary = [...modelWords, ...added.map((col) => spellings[col])];
  const renumbered = mapShards(heard, (shard) => withoutEmptyRows(reorderColumns(shard, numbers, vocabulary.length)));
  const counts = inFixedOrder(new Shards(renumbered, resources), resources);
  return {
    ...shardedStatistics(counts),
    counts,
    vocabulary,
    numbers,
    minDf,
    common: [
      ...history.common ?? [],
      ...spellings.filter((word, col) => known[col] < 0 && all.df[col] > mostDf && !common.has(keyOf(word))),
    ],
    beforeTrimming: { documents: rows, words: spellings.length, nonZeros: collection.counts.nonZeros },
  };
}
