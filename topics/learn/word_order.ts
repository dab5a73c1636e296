import { type DenseMatrix, rowOf } from "../../solvers/matrix/dense.ts";

/**
 * Text is fitted with its words sorted, but a model has them as the documents `firstSeen` them. This moves the rows of
 * `byWord` there, in place, and returns where each came from.
 */
export function restoreWordOrder(byWord: DenseMatrix, vocabulary: string[], firstSeen?: string[]): number[] {
  if (!firstSeen) return [...vocabulary.keys()];
  const rows = new Map(vocabulary.map((word, row) => [word, row]));
  const sources = firstSeen.map((word) => rows.get(word)!).filter((row) => row !== undefined);
  const isPlaced = new Uint8Array(sources.length);
  const held = new Float64Array(byWord.cols);
  for (let start = 0; start < sources.length; start++) {
    if (isPlaced[start]) continue;
    held.set(rowOf(byWord, start));
    for (let row = start; !isPlaced[row]; row = sources[row]) {
      byWord.values.set(sources[row] === start ? held : rowOf(byWord, sources[row]), row * byWord.cols);
      isPlaced[row] = 1;
    }
  }
  return sources;
}
