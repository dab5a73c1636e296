import type { SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import type { DampedShard } from "../../../solvers/refinement/pass.ts";

/**
 * Lets each entry grow only as its square root once it passes both `floor` and its column's bar times its row's length.
 * A document that uses a word once tends to use it again, which says little more about its topic. Rows that are shorter
 * than `shortest` become zeros.
 */
export function dampBursts(counts: SparseMatrix, bars: Float64Array, floor: number, shortest: number): DampedShard {
  const { rows, offsets, indices, values } = counts;
  const damped = new Float64Array(values.length);
  const lengths = new Float64Array(rows);
  let kept = values;
  for (let row = 0; row < rows; row++) {
    const [first, end] = [offsets[row], offsets[row + 1]];
    let length = 0;
    for (let entry = first; entry < end; entry++) length += values[entry];
    if (length < shortest) {
      if (length > 0) (kept = kept === values ? values.slice() : kept).fill(0, first, end);
      continue;
    }
    let dampedLength = 0;
    for (let entry = first; entry < end; entry++) {
      const usual = Math.max(length * bars[indices[entry]], floor);
      dampedLength += damped[entry] = values[entry] > usual ? Math.sqrt(values[entry] * usual) : values[entry];
    }
    lengths[row] = dampedLength;
  }
  return { ...counts, values: kept, damped, lengths };
}
