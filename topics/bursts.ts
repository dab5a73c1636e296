import { sum } from "../solvers/dense.ts";
import { rowSums, type SparseMatrix } from "../solvers/sparse.ts";

/**
 * The entries of `counts`, each growing only as its square root once it passes both `floor` and `bar` times what chance
 * would give. A document that uses a word once tends to use it again, which says little more about its topic.
 */
export function dampBursts(counts: SparseMatrix, bar: number, floor: number): Float64Array {
  const { rows, cols, offsets, indices, values } = counts;
  const lengths = rowSums(counts);
  const frequencies = new Float64Array(cols);
  for (let entry = 0; entry < values.length; entry++) frequencies[indices[entry]] += values[entry];
  const total = sum(lengths);
  const damped = new Float64Array(values.length);
  for (let row = 0; row < rows; row++) {
    const perOccurrence = bar * lengths[row] / total;
    for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
      const usual = Math.max(perOccurrence * frequencies[indices[entry]], floor);
      damped[entry] = values[entry] > usual ? Math.sqrt(values[entry] * usual) : values[entry];
    }
  }
  return damped;
}
