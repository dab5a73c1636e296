// What a young model keeps of its documents' co-occurrence, so that it can learn from them again: the summed counts of small
// pools of like documents. No count in it is one document's, and it has no rare word.
import { xorshift } from "../../../solvers/random.ts";
import {
  fromEntries,
  mapEntries,
  rowSums,
  type SparseMatrix,
  stackRows,
  toEntries,
  transpose,
  withoutEmptyRows,
} from "../../../solvers/matrix/sparse.ts";
import { SKETCH } from "../../recipe.ts";

export interface Sketch {
  /** Pools by words. */
  counts: SparseMatrix;
  /** By pool. */
  documents: number[];
}

/** Adds some rows to the pools, or to new ones. `spread` is how many documents have had each word, these included. */
export function extendSketch(sketch: Sketch | undefined, rows: SparseMatrix, spread: ArrayLike<number>): Sketch {
  const common = mapEntries(rows, (count, _, word) => spread[word] >= SKETCH.fewestWithWord ? Math.round(count) : 0);
  const { offsets } = common;
  const kept = withoutEmptyRows(mapEntries(common, (count, row) => offsets[row + 1] - offsets[row] > 1 ? count : 0));
  let counts = sketch ? stacked(sketch.counts, kept) : kept;
  let documents = [...sketch?.documents ?? [], ...Array<number>(kept.rows).fill(1)];
  for (let round = 0; documents.some((size) => size < SKETCH.fewestInPool); round++) {
    if (counts.rows === 1) return { counts: withoutEmptyRows(mapEntries(counts, () => 0)), documents: [] };
    // A pool may only double at first, so that a typical one does not draw in all around it.
    const pools = joinNearest(nearestNeighbours(counts, documents), documents, 2 + round * round);
    const sizes: number[] = [];
    pools.forEach((pool, row) => sizes[pool] = (sizes[pool] ?? 0) + documents[row]);
    const entries = toEntries(counts);
    counts = fromEntries(sizes.length, counts.cols, {
      ...entries,
      rows: Uint32Array.from(entries.rows, (row) => pools[row]),
    });
    documents = sizes;
  }
  return { counts, documents };
}

/** Deals each pool's words out at random to as many rows as it has documents, ahead of some other `rows`. */
export function replay({ counts: { offsets, indices, values }, documents }: Sketch, rows: SparseMatrix): SparseMatrix {
  const dealt: Record<"rows" | "cols" | "values", number[]> = { rows: [], cols: [], values: [] };
  let [state, first] = [indices.length | 1, 0];
  documents.forEach((size, pool) => {
    const order = Uint32Array.from({ length: size }, () => first++);
    for (let entry = offsets[pool]; entry < offsets[pool + 1]; entry++) {
      const hands = Math.min(values[entry], size);
      for (let hand = 0; hand < hands; hand++) {
        const drawn = hand + ((state = xorshift(state)) >>> 0) % (size - hand);
        const row = order[drawn];
        order[drawn] = order[hand];
        dealt.rows.push(order[hand] = row);
        dealt.cols.push(indices[entry]);
        dealt.values.push(values[entry] / hands);
      }
    }
  });
  return stacked(fromEntries(first, rows.cols, dealt), rows);
}

function stacked(upper: SparseMatrix, lower: SparseMatrix): SparseMatrix {
  const matrix = stackRows([upper, lower], upper.rows + lower.rows, upper.indices.length + lower.indices.length);
  return { ...matrix, cols: lower.cols };
}

interface Link {
  from: number;
  to: number;
  likeness: number;
}

/** For each pool that is too small, the most alike other one by tf-idf, where a large one counts as less alike. */
function nearestNeighbours(counts: SparseMatrix, documents: number[]): Link[] {
  const uses = new Float64Array(counts.cols);
  counts.indices.forEach((word, entry) => uses[word] += counts.values[entry]);
  const tokens = uses.reduce((a, b) => a + b);
  const rarities = uses.map((count) => Math.log(1 + tokens / count));
  const weighted = mapEntries(counts, (count, _, word) => Math.sqrt(count) * rarities[word]);
  const lengths = rowSums({ ...weighted, values: weighted.values.map((value) => value * value) }).map(Math.sqrt);
  const scales = lengths.map((length, pool) => 1 / length / documents[pool] ** SKETCH.sizePower);
  const { offsets, indices: holders, values: weights } = transpose(weighted);

  const [places, products, met] = [offsets.slice(), new Float64Array(counts.rows), new Uint32Array(counts.rows)];
  return documents.flatMap((size, from) => {
    let found = 0;
    for (let entry = weighted.offsets[from]; entry < weighted.offsets[from + 1]; entry++) {
      const word = weighted.indices[entry], own = weighted.values[entry], place = places[word]++;
      if (size >= SKETCH.fewestInPool) continue;
      const end = Math.min(place + SKETCH.reach, offsets[word + 1]);
      for (let at = Math.max(place - SKETCH.reach, offsets[word]); at < end; at++) {
        if (products[holders[at]] === 0) met[found++] = holders[at];
        products[holders[at]] += own * weights[at];
      }
    }
    let [to, best] = [(from + 1) % counts.rows, 0];
    for (let at = 0; at < found; at++) {
      const other = met[at], likeness = products[other] * scales[other];
      if (other !== from && likeness > best) [to, best] = [other, likeness];
      products[other] = 0;
    }
    return size < SKETCH.fewestInPool ? { from, to, likeness: best / lengths[from] } : [];
  });
}

/** The number of the pool that each becomes part of. The closest links come first, while a pool can still grow. */
function joinNearest(links: Link[], documents: number[], growth: number): number[] {
  const [roots, sizes] = [[...documents.keys()], [...documents]];
  for (const { from, to } of links.sort((a, b) => b.likeness - a.likeness)) {
    if (sizes[from] > documents[from] || sizes[roots[to]] > growth * documents[to]) continue;
    sizes[roots[from] = roots[to]] += documents[from];
  }
  const numbers = new Map([...new Set(roots)].map((root, number) => [root, number]));
  return roots.map((root) => numbers.get(root)!);
}
