import type { OnProgress } from "../../core/progress.ts";
import type { Resources } from "../../core/resources.ts";
import { isZero, type Vector } from "../../corpus/vectors.ts";
import type { Backend } from "../../solvers/backend.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { LANDMARKS } from "../recipe.ts";
import type { Collection } from "./collection.ts";
import { findUses, type Landmarks, landmarkWords, levelsOf } from "./landmarks.ts";

/** Documents meet the landmarks in blocks of about this many numbers. */
const BLOCK_NUMBERS = 2 ** 22;
/** A use is a whole number of such parts, so that sums of uses are exact in any order. */
const PARTS = 16;

/** A document's uses follow from its length and its vector, and are dealt out among its passages. */
export async function countUses(
  collection: Collection,
  vectors: Vector[],
  meaning: Landmarks,
  backend: Backend,
  resources: Resources,
  onProgress: OnProgress,
): Promise<Collection> {
  const { counts: old, firstRows: oldRows, muted: oldMuted, vocabulary, firstSeen } = collection;
  const [levels, counts] = [levelsOf(meaning), new Shards([], resources)];
  const words = landmarkWords(levels);
  const [firstRows, muted] = [new Uint32Array(vectors.length + 1), [] as number[]];
  const nearness = new Float32Array(vectors.length);
  for (
    let first = 0, size = Math.ceil(BLOCK_NUMBERS / Math.max(meaning.mean.length, 256));
    first < vectors.length;
    first += size
  ) {
    const [offsets, indices, values] = [[0], [] as number[], [] as number[]];
    const found = await findUses(vectors.slice(first, first + size), meaning.mean, levels, backend);
    nearness.set(found.nearness, first);
    found.uses.forEach((uses, at) => {
      const [document, start, end] = [first + at, oldRows![first + at], oldRows![first + at + 1]];
      const passages = Array.from({ length: end - start }, (_, passage) => {
        const { matrix, firstRow } = old.around(start + passage);
        const [from, to] = matrix.offsets.subarray(start + passage - firstRow);
        return { words: matrix.indices.slice(from, to), counts: matrix.values.slice(from, to) };
      });
      const length = passages.reduce((total, { counts }) => counts.reduce((a, b) => a + b, total), 0);
      // A long document's uses grow with its words.
      const scale = isZero(vectors[document])
        ? 0
        : Math.max(LANDMARKS.weight * Math.max(length, uses.length), LANDMARKS.leastWeight) / uses.length;
      const rows = passages.length || Math.sign(scale);
      for (let row = 0; row < rows; row++) {
        passages[row]?.words.forEach((word, entry) => (indices.push(word), values.push(passages[row].counts[entry])));
        for (const [landmark, weight] of uses) {
          const all = Math.round(PARTS * scale * weight);
          const count = Math.floor((all + (row + landmark) % rows) / rows);
          if (count > 0) indices.push(vocabulary.length + landmark), values.push(count / PARTS);
        }
        offsets.push(indices.length);
        muted.push(passages[row] && oldMuted ? oldMuted[start + row] : 0);
      }
      firstRows[document + 1] = muted.length;
    });
    counts.append({
      rows: offsets.length - 1,
      cols: vocabulary.length + words.length,
      offsets: Uint32Array.from(offsets),
      indices: Uint32Array.from(indices),
      values: Float64Array.from(values),
    });
    await onProgress(first / vectors.length);
  }
  counts.close();
  return {
    ...collection,
    counts,
    firstRows,
    vectors,
    nearness,
    muted: oldMuted && Uint8Array.from(muted),
    vocabulary: [...vocabulary, ...words],
    firstSeen: firstSeen && [...firstSeen, ...words],
  };
}
