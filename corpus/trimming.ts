import type { Resources } from "../core/resources.ts";
import { type DenseMatrix, rowOf, sum } from "../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../solvers/matrix/leaders.ts";
import { mapShards, Shards } from "../solvers/matrix/shards.ts";
import {
  fromEntries,
  mapEntries,
  renumberColumns,
  rowSums,
  type SparseMatrix,
  toEntries,
  withoutEmptyRows,
} from "../solvers/matrix/sparse.ts";
import type { BagsOfWords } from "./corpus.ts";
import { type Statistics, statistics } from "./statistics.ts";

/** Which words to keep. A threshold that is left out keeps them all. */
export interface Thresholds {
  /** With `minTfidf`, the classic pair: when either is above 0, a word needs tf > minTf and tf · idf > minTfidf. */
  minTf?: number;
  minTfidf?: number;
  /** A word must be in at least this many documents. */
  minDf?: number;
  /** A word may be in at most this share of the documents. */
  maxDf?: number;
  /** Of the words that pass, only this many of the most frequent stay. */
  maxVocab?: number;
}

/** Drops the counts of every word that fails a threshold. The shape stays: `compact` renumbers. */
export function trim(counts: SparseMatrix, thresholds: Thresholds): SparseMatrix {
  const isKept = new Uint8Array(counts.cols);
  for (const word of passingWords(statistics(counts), thresholds)) isKept[word] = 1;
  return mapEntries(counts, (count, _document, word) => count * isKept[word]);
}

/** The words that are used and pass every threshold, rising. */
function passingWords(
  { lengths, tf, df, idf }: Statistics,
  thresholds: Thresholds,
  spread = df,
  spared: readonly number[] = [],
): number[] {
  const { minTf = 0, minTfidf = 0, minDf = 0, maxDf = 1, maxVocab = Infinity } = thresholds;
  const isClassic = minTf > 0 || minTfidf > 0;
  const passing = tf.map((count, word) => {
    const passesClassic = !isClassic || (count > minTf && count * idf[word] > minTfidf);
    return passesClassic && spread[word] >= minDf && df[word] / lengths.length <= maxDf ? count : 0;
  });
  for (const word of spared) if (tf[word] > 0) passing[word] = Number.MAX_VALUE;
  return mostFrequent(passing, maxVocab);
}

/** The positions, rising, of the `limit` largest frequencies above 0. In a tie the earlier one stays. */
function mostFrequent(frequencies: Float64Array, limit: number): number[] {
  const words = limit < frequencies.length
    ? positionsOfLargest(frequencies, limit).sort((a, b) => a - b)
    : [...frequencies.keys()];
  return words.filter((word) => frequencies[word] > 0);
}

/** Drops empty documents and unused words, and renumbers the rest in their order. */
export function compact({ counts, vocabulary }: BagsOfWords): BagsOfWords {
  const words = mostFrequent(statistics(counts).df, Infinity);
  return {
    counts: withoutEmptyRows(renumberColumns(counts, numberWords(words, counts.cols), words.length)),
    vocabulary: words.map((word) => vocabulary[word]),
  };
}

interface ShardedBags {
  counts: Shards;
  vocabulary: string[];
  /** `lengths` has every document, even one that was dropped as empty. */
  statistics: Statistics;
}

/**
 * `trim` and then `compact`, a shard at a time. `spread` has the numbers of documents that `minDf` is held against, and
 * the `spared` words pass every threshold.
 */
export function trimShards(
  { counts, vocabulary, statistics, spread, spared }: ShardedBags & { spread?: Float64Array; spared?: number[] },
  thresholds: Thresholds,
  resources: Resources,
): ShardedBags {
  const words = passingWords(statistics, thresholds, spread, spared);
  if (words.length === counts.cols && !statistics.lengths.includes(0)) return { counts, vocabulary, statistics };
  const numbers = numberWords(words, counts.cols);
  const lengths = new Float64Array(counts.rows);
  const kept = mapShards(counts, (shard, firstRow) => {
    const trimmed = renumberColumns(shard, numbers, words.length);
    lengths.set(rowSums(trimmed), firstRow);
    return withoutEmptyRows(trimmed);
  });
  const [tf, df, idf] = [statistics.tf, statistics.df, statistics.idf].map((all) =>
    Float64Array.from(words, (word) => all[word])
  );
  return {
    counts: new Shards(kept, resources),
    vocabulary: words.map((word) => vocabulary[word]),
    statistics: { lengths, tf, df, idf },
  };
}

/** For each of `all` words, its position in `words`, or −1. */
function numberWords(words: number[], all: number): Int32Array {
  const numbers = new Int32Array(all).fill(-1);
  words.forEach((word, position) => numbers[word] = position);
  return numbers;
}

/** The row sums of a co-occurrence matrix. */
export function wordSums(matrix: DenseMatrix | SparseMatrix): Float64Array {
  return "offsets" in matrix
    ? rowSums(matrix)
    : Float64Array.from({ length: matrix.rows }, (_, row) => sum(rowOf(matrix, row)));
}

/** The `limit` words of a co-occurrence matrix with the largest row sums, rising. */
export function mostFrequentRows(matrix: DenseMatrix | SparseMatrix, limit: number): number[] {
  return mostFrequent(wordSums(matrix), limit);
}

/** The rows and columns of `words`, which rise. */
export function selectWords(matrix: DenseMatrix | SparseMatrix, words: number[]): DenseMatrix | SparseMatrix {
  const size = words.length;
  if (!("offsets" in matrix)) {
    const entryAt = (_: unknown, entry: number): number =>
      matrix.values[words[Math.floor(entry / size)] * matrix.cols + words[entry % size]];
    return { rows: size, cols: size, values: Float64Array.from({ length: size * size }, entryAt) };
  }
  const renumbered = numberWords(words, matrix.cols);
  const kept = toEntries(
    mapEntries(matrix, (value, row, col) => renumbered[row] < 0 || renumbered[col] < 0 ? 0 : value),
  );
  const [rows, cols] = [kept.rows, kept.cols].map((axis) => Int32Array.from(axis, (word) => renumbered[word]));
  return fromEntries(size, size, { rows, cols, values: kept.values });
}
