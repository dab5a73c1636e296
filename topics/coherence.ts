import { mapEntries, type SparseMatrix, transpose } from "../solvers/sparse.ts";

/**
 * For each list of words, the mean normalised pointwise mutual information over its pairs, by the documents that hold
 * them. `documentCount` includes any that trimming has dropped from `counts`. A list without a pair scores 0.
 */
export function coherences(counts: SparseMatrix, documentCount: number, lists: number[][]): number[] {
  const isListed = new Uint8Array(counts.cols);
  for (const word of lists.flat()) isListed[word] = 1;
  const { offsets, indices } = transpose(mapEntries(counts, (_count, _document, word) => isListed[word]));
  const holders = (word: number): Uint32Array => indices.subarray(offsets[word], offsets[word + 1]);

  // Topics share many of their top words.
  const known = new Map<number, number>();
  const scorePair = (a: number, b: number): number => {
    const key = Math.min(a, b) * counts.cols + Math.max(a, b);
    if (!known.has(key)) known.set(key, npmi(holders(a), holders(b), documentCount));
    return known.get(key)!;
  };
  return lists.map((words) => {
    const scores = words.flatMap((a, position) => words.slice(position + 1).map((b) => scorePair(a, b)));
    return scores.reduce((total, score) => total + score / scores.length, 0);
  });
}

/** From two rising lists of documents: −1 for words that never meet, up to 1 for words that are never apart. */
function npmi(a: Uint32Array, b: Uint32Array, documentCount: number): number {
  let both = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    const difference = a[i] - b[j];
    both += Number(difference === 0);
    i += Number(difference <= 0);
    j += Number(difference >= 0);
  }
  if (both === 0) return -1;
  if (both === documentCount) return 1;
  return Math.log(both * documentCount / (a.length * b.length)) / Math.log(documentCount / both);
}
