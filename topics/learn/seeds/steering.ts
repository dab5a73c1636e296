// What seeded topics change in the refined method.
import { groupBy } from "../../../core/portable.ts";
import { type DenseMatrix, dot, rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import { mapShards } from "../../../solvers/matrix/shards.ts";
import { rowSums } from "../../../solvers/matrix/sparse.ts";
import type { SeedCredit } from "../../../solvers/refinement/pass.ts";
import type { Recipe } from "../../recipe.ts";
import type { Rows, Subspace } from "../refined/subspace.ts";
import type { SeededTopic } from "../state.ts";

/** The directions of a topic's most frequent seeds. */
function directionsOf(
  points: DenseMatrix,
  frequencies: Float64Array,
  { words }: SeededTopic,
  count: number,
): Float64Array[] {
  return words.toSorted((a, b) => frequencies[b] - frequencies[a]).slice(0, count).map((seed) => {
    const point = rowOf(points, seed);
    const length = Math.sqrt(dot(point, point)) || 1;
    return point.map((value) => value / length);
  });
}

/** How many seeded topics join different subjects. Each takes up a dimension more than its topic is given. */
export function countMerges({ points, frequencies }: Subspace, seeded: SeededTopic[], { seeds }: Recipe): number {
  return seeded.map((topic) => directionsOf(points, frequencies, topic, seeds.telling))
    .filter((directions) => directions.some((a) => directions.some((b) => dot(a, b) < seeds.apart))).length;
}

/** A corner of the simplex for each seeded topic: the mean of its seeds' points, by how far each can be trusted. */
export function seedCorners(points: DenseMatrix, trust: Float64Array, seeded: SeededTopic[]): DenseMatrix {
  const corners = zeros(seeded.length, points.cols);
  seeded.forEach(({ words }, topic) => {
    const corner = rowOf(corners, topic);
    const total = words.reduce((total, word) => total + trust[word], 0);
    for (const word of words) rowOf(points, word).forEach((value, axis) => corner[axis] += value * trust[word] / total);
  });
  return corners;
}

/**
 * From 0 to 1, how unlike every seed each of `words` is. A corner between two subjects leaves much of both unexplained,
 * and either would get a second topic if its words were free to be anchors.
 */
export function unlikeSeeds(
  { points, frequencies }: Subspace,
  words: number[],
  seeded: SeededTopic[],
  { seeds }: Recipe,
): Float64Array {
  const isSeed = new Set(seeded.flatMap(({ words }) => words));
  const directions = seeded.flatMap((topic) => directionsOf(points, frequencies, topic, seeds.telling));
  return Float64Array.from(words, (word) => {
    if (isSeed.has(word)) return 0;
    const point = rowOf(points, word);
    const nearest = directions.reduce((most, direction) => Math.max(most, dot(direction, point)), 0);
    return nearest === 0 ? 1 : Math.max(1 - nearest ** 2 / dot(point, point), seeds.leastUnlike);
  });
}

/** Takes the corners as the first pivots: projects each out of `points`, in place, and returns what was new in it. */
export function pivotOnCorners(points: DenseMatrix, corners: DenseMatrix): number[] {
  const rest = { ...corners, values: corners.values.slice() };
  return Array.from({ length: corners.rows }, (_, topic) => {
    const direction = rowOf(rest, topic).slice();
    const square = dot(direction, direction);
    if (square <= 1e-10 * dot(rowOf(corners, topic), rowOf(corners, topic))) return 0;
    for (const { values, cols } of [rest, points]) {
      for (let start = 0; start < values.length; start += cols) {
        let along = 0;
        for (let axis = 0; axis < cols; axis++) along += values[start + axis] * direction[axis] / square;
        for (let axis = 0; axis < cols; axis++) values[start + axis] -= along * direction[axis];
      }
    }
    return Math.sqrt(square);
  });
}

/**
 * The rows to refine on, with the seeds' damped counts multiplied. A seed then draws the documents that hold it to its
 * topic, which would otherwise drift to whatever large subject has no topic yet.
 */
export function emphasizeSeeds(
  rows: Rows,
  topics: number,
  seeded: SeededTopic[],
  { seeds }: Recipe,
): Rows {
  if (seeded.length === 0) return rows;
  const { frequencies } = rows;
  const ofDocument = seeds.ofDocument + seeds.ifFree * (1 - seeded.length / topics);
  const emphasis = new Float64Array(frequencies.length).fill(1);
  const tokens = sum(frequencies);
  for (const { words } of seeded) {
    const uses = words.reduce((total, word) => total + frequencies[word], 0);
    const factor = tokens * Math.min(ofDocument / rows.used, seeds.ofTopic / topics / uses);
    for (const word of words) emphasis[word] = Math.max(emphasis[word], factor);
  }
  const shards = mapShards(rows.shards, (shard) => {
    const damped = shard.damped.map((value, entry) => value * emphasis[shard.indices[entry]]);
    return { ...shard, damped, lengths: rowSums({ ...shard, values: damped }) };
  });
  return { ...rows, shards, frequencies: frequencies.map((frequency, word) => frequency * emphasis[word]) };
}

/** Each seed's uses, all in its topic or evenly in each of its topics. */
function divideSeeds(frequencies: Float64Array, seeded: SeededTopic[]): SeedCredit[] {
  const claims = seeded.flatMap(({ words }, topic) => words.map((col) => ({ col, topic })));
  const byWord = groupBy(claims, ({ col }) => col);
  return claims.map(({ col, topic }) => ({ col, topic, value: frequencies[col] / byWord.get(col)!.length }));
}

/** Starts each seed in its own topics alone. */
export function startOnSeeds(counts: DenseMatrix, frequencies: Float64Array, seeded: SeededTopic[]): void {
  const parts = divideSeeds(frequencies, seeded);
  for (const { col } of parts) rowOf(counts, col).fill(0);
  for (const { col, topic, value } of parts) rowOf(counts, col)[topic] = value;
}

/** What holds each seed in its topics through every pass. */
export function creditSeeds(frequencies: Float64Array, seeded: SeededTopic[], { seeds }: Recipe): SeedCredit[] {
  return divideSeeds(frequencies, seeded).map((part) => ({ ...part, value: seeds.credit * part.value }));
}
