import type { Sharded } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";

/** Documents are taken 32 times this many at a time, so that memory does not grow with the corpus. */
const INTS_PER_SET = 64;

/**
 * For each list of words, the mean normalised pointwise mutual information over its pairs, by the documents that hold
 * them. `documentCount` includes any that trimming has dropped from `counts`. A list without a pair scores 0.
 */
export function coherences(counts: Sharded<SparseMatrix>, documentCount: number, lists: number[][]): number[] {
  const pairsOf = (words: number[]): Pair[] => words.flatMap((a, at) => words.slice(at + 1).map((b): Pair => [a, b]));
  const pairLists = lists.map(pairsOf);
  const { alone, together } = countDocuments(counts, pairLists.flat());
  let next = 0;
  return pairLists.map((pairs) =>
    pairs.reduce((mean, [a, b]) => mean + npmi(together[next++], alone[a], alone[b], documentCount) / pairs.length, 0)
  );
}

type Pair = [number, number];

/** From counts of documents: −1 for words that never meet, up to 1 for words that are never apart. */
function npmi(both: number, first: number, second: number, all: number): number {
  if (both === 0) return -1;
  if (both === all) return 1;
  return Math.log(both * all / (first * second)) / Math.log(all / both);
}

/** How many documents hold each word of the pairs, and each pair. A word's documents are a set of bits. */
function countDocuments(counts: Sharded<SparseMatrix>, pairs: Pair[]): { alone: Uint32Array; together: Uint32Array } {
  const { cols } = counts;
  const words = [...new Set(pairs.flat())];
  const setStarts = new Int32Array(cols).fill(-1);
  words.forEach((word, position) => setStarts[word] = position * INTS_PER_SET);
  const sets = new Int32Array(words.length * INTS_PER_SET);
  const alone = new Uint32Array(cols);
  const together = new Uint32Array(pairs.length);

  for (const { rows, offsets, indices } of counts) {
    const mark = (row: number, bit: number): void => {
      for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) {
        const start = setStarts[indices[entry]];
        if (start >= 0) sets[start + (bit >> 5)] |= 1 << (bit & 31);
      }
    };
    for (let first = 0; first < rows; first += 32 * INTS_PER_SET) {
      sets.fill(0);
      for (let bit = 0; bit < Math.min(32 * INTS_PER_SET, rows - first); bit++) mark(first + bit, bit);
      for (const word of words) alone[word] += countShared(sets, setStarts[word], setStarts[word]);
      pairs.forEach((pair, at) => together[at] += countShared(sets, setStarts[pair[0]], setStarts[pair[1]]));
    }
  }
  return { alone, together };
}

function countShared(sets: Int32Array, a: number, b: number): number {
  let count = 0;
  for (let i = 0; i < INTS_PER_SET; i++) {
    // Counts the bits in twos, then fours, then bytes, and adds up the bytes.
    const shared = sets[a + i] & sets[b + i];
    const twos = (shared - ((shared >>> 1) & 0x55555555)) | 0;
    const fours = (twos & 0x33333333) + ((twos >>> 2) & 0x33333333);
    count += Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
