// The counts that an update learns from, and the words that it takes in.
import { KedgeError, plural } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import {
  fromEntries,
  mapEntries,
  renumberColumns,
  type SparseMatrix,
  toEntries,
  withoutEmptyRows,
} from "../../solvers/matrix/sparse.ts";
import { chooseThresholds } from "../dataset/thresholds.ts";
import type { History } from "../model/topic_model.ts";
import { TRIMMING } from "../recipe.ts";
import type { Size } from "../result.ts";
import { COMMON_WORDS } from "./constants.ts";
import type { Past } from "./past.ts";
import type { Reading } from "./reading.ts";

export interface Batch {
  /** A row for each document that shapes the topics, and a column for each word of the updated model that they use. */
  counts: Shards;
  /** By column, rising: the word's number in the updated model. */
  words: Int32Array;
  /** By column: how often the word is used, and in how many rows. */
  tf: Float64Array;
  df: Float64Array;
  /** The model's words, and after them those that it lacked. */
  vocabulary: string[];
  /** In words, of a row. */
  meanLength: number;
  /** In how many documents a new word had to be. */
  minDf: number;
  /** The words that are left out for being in too many documents, now or earlier. */
  common: string[];
  beforeTrimming: Size;
}

/** Every word that the model has seen counts, however rare it now is. Others must pass the trimming. */
export function toBatch(
  { collection, known, voices, text, mayJoin, keyOf }: Reading,
  modelWords: string[],
  history: History,
  past: Past,
  resources: Resources,
): Batch {
  const { options = {} } = history;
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
    all.df[col] >= (options.minDf ?? minDf) && all.df[col] <= mostDf && frequent?.has(col) !== false &&
    mayJoin(spellings[col]) && !common.has(keyOf(spellings[col]));

  const taken = [...spellings.keys()].filter((col) =>
    all.tf[col] > 0 && (past.frequencies[known[col]] > 0 || passes(col))
  );
  const added = taken.filter((col) => known[col] < 0)
    .sort((a, b) => all.tf[b] - all.tf[a] || (spellings[a] < spellings[b] ? -1 : 1));
  const numbers = known.slice();
  added.forEach((col, at) => numbers[col] = modelWords.length + at);
  const words = Int32Array.from(new Set(taken.map((col) => numbers[col]))).sort();
  if (words.length === 0) {
    const found = plural(firstRows ? firstRows.length - 1 : heard.rows, "document");
    throw new KedgeError(
      "not-enough-data",
      `Found ${found}, and no word that the model knows or that several share; wanted some to learn from`,
    );
  }
  const columnOf = new Map(Array.from(words, (word, col) => [word, col]));
  const columns = new Int32Array(spellings.length).fill(-1);
  for (const col of taken) columns[col] = columnOf.get(numbers[col])!;
  const counts = new Shards(
    mapShards(heard, (shard) => withoutEmptyRows(sortRows(renumberColumns(shard, columns, words.length)))),
    resources,
  );
  const { tf, df } = shardedStatistics(counts);
  return {
    counts,
    words,
    tf,
    df,
    vocabulary: [...modelWords, ...added.map((col) => spellings[col])],
    meanLength: sum(tf) / counts.rows,
    minDf,
    common: [
      ...history.common ?? [],
      ...spellings.filter((word, col) => known[col] < 0 && all.df[col] > mostDf && !common.has(keyOf(word))),
    ],
    beforeTrimming: { documents: rows, words: spellings.length, nonZeros: collection.counts.nonZeros },
  };
}

/** Puts each row's columns in order, and adds up those that are there twice. */
function sortRows(matrix: SparseMatrix): SparseMatrix {
  return fromEntries(matrix.rows, matrix.cols, toEntries(matrix));
}
