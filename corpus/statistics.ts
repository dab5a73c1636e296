import { mapEntries, rowSums, type SparseMatrix } from "../solvers/sparse.ts";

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
  const { rows, cols, indices, values } = counts;
  const tf = new Float64Array(cols);
  const df = new Float64Array(cols);
  for (let entry = 0; entry < indices.length; entry++) {
    tf[indices[entry]] += values[entry];
    df[indices[entry]]++;
  }
  const idf = df.map((documents) => documents > 0 ? Math.log(rows) - Math.log(documents) : 0);
  return { lengths: rowSums(counts), tf, df, idf };
}

/** Multiplies each count by its word's idf. A word that is in every document drops out. */
export function weighByIdf(counts: SparseMatrix): SparseMatrix {
  const { idf } = statistics(counts);
  return mapEntries(counts, (count, _document, word) => count * idf[word]);
}
