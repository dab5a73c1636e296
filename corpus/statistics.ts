import { oneShard, type Sharded } from "../solvers/matrix/shards.ts";
import { mapEntries, type SparseMatrix } from "../solvers/matrix/sparse.ts";

/** The statistics of a documents-by-words matrix. */
export interface Statistics {
  /** For each document, its number of tokens. */
  lengths: Float64Array;
  /** For each word, its count over the corpus. */
  tf: Float64Array;
  /** For each word, the number of documents that hold it. */
  df: Float64Array;
  /** For each word, ln D − ln df; 0 for a word that no document holds. */
  idf: Float64Array;
}

/** Document lengths and word frequencies, in one pass over the counts. */
export function statistics(counts: SparseMatrix): Statistics {
  return shardedStatistics(oneShard(counts));
}

export function shardedStatistics(counts: Sharded<SparseMatrix>): Statistics {
  const [tf, df, lengths] = [counts.cols, counts.cols, counts.rows].map((length) => new Float64Array(length));
  let document = 0;
  for (const { rows, offsets, indices, values } of counts) {
    const addRow = (row: number): number => {
      let length = 0;
      for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
        tf[indices[entry]] += values[entry];
        df[indices[entry]]++;
        length += values[entry];
      }
      return length;
    };
    for (let row = 0; row < rows; row++) lengths[document++] = addRow(row);
  }
  const idf = df.map((documents) => documents > 0 ? Math.log(counts.rows) - Math.log(documents) : 0);
  return { lengths, tf, df, idf };
}

/** Multiplies each count by its word's idf. A word that is in every document drops out. */
export function weighByIdf(counts: SparseMatrix): SparseMatrix {
  const { idf } = statistics(counts);
  return mapEntries(counts, (count, _document, word) => count * idf[word]);
}
