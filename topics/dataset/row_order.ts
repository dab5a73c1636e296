// Sums in single precision depend on their order, and a fit magnifies the difference. So the rows are fitted in an order
// that follows from what they hold, and not from where they stood.
import type { Resources } from "../../core/resources.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { selectSparseRows, type SparseMatrix } from "../../solvers/matrix/sparse.ts";

/** The same for equal rows, and as good as random otherwise. */
export function hashRows({ rows, offsets, indices, values }: SparseMatrix): Uint32Array {
  const hashes = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) {
    let hash = 0x811c9dc5 | 0;
    for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
      hash = Math.imul(hash ^ hash >>> 15 ^ indices[entry] ^ values[entry] << 22, 0x2c1b3c6d);
    }
    hashes[row] = hash ^ hash >>> 13;
  }
  return hashes;
}

/** A matrix of several shards is left as it is, since sorting it would take it all into memory. */
export function inFixedOrder(counts: Shards, resources: Resources): Shards {
  if (counts.rows === 0 || counts.around(0).matrix.rows < counts.rows) return counts;
  const matrix = counts.whole();
  return new Shards([selectSparseRows(matrix, sortRows(matrix))], resources);
}

function sortRows(matrix: SparseMatrix): Uint32Array {
  const { rows } = matrix;
  const hashes = hashRows(matrix);
  // Plain numbers sort many times faster than a comparison can. A shard has too few rows for these to be rounded.
  const keys = new Float64Array(rows).map((_, row) => hashes[row] * rows + row).sort();
  const order = new Uint32Array(keys.map((key) => key % rows));
  for (let first = 0, end = 1; first < rows; first = end++) {
    while (end < rows && hashes[order[end]] === hashes[order[first]]) end++;
    if (end - first > 1) order.subarray(first, end).sort((a, b) => compareRows(matrix, a, b));
  }
  return order;
}

function compareRows({ offsets, indices, values }: SparseMatrix, a: number, b: number): number {
  const length = offsets[a + 1] - offsets[a];
  let difference = length - (offsets[b + 1] - offsets[b]);
  for (let at = 0; at < length && difference === 0; at++) {
    difference = indices[offsets[a] + at] - indices[offsets[b] + at] ||
      values[offsets[a] + at] - values[offsets[b] + at];
  }
  return difference;
}
