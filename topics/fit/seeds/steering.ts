// What guided topics change in the refined method.
import { type DenseMatrix, dot, rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import { mapShards } from "../../../solvers/matrix/shards.ts";
import { rowSums } from "../../../solvers/matrix/sparse.ts";
import type { SeedCredit } from "../../../solvers/refinement/pass.ts";
import type { Embedding } from "../refined/embedding.ts";
import type { SeededTopic } from "./matching.ts";

/** While refining, a seed counts for its topic as if the topic held this many times all of its uses. */
const PIN_STRENGTH = 10;
/**
 * One use of a seed weighs at most a share of an average document, and all of them a share of an average topic. The
 * first is larger as more topics are free, since a guided one then need not cover all that lies near it.
 */
const EMPHASIS = { ofDocument: 0.15, ifFree: 0.5, ofTopic: 0.3 };

/** This many of a topic's most frequent seeds show where it lies. */
const TELLING_SEEDS = 8;
/** A word that lies just where a seed does can still be an anchor, if nothing else is left. */
const LEAST_UNLIKE = 0.01;

/** Seeds whose points are at a smaller cosine than this are of different subjects. */
const APART = 0.3;

/** The directions of a guide's most frequent seeds. */
function directionsOf(points: DenseMatrix, frequencies: Float64Array, { words }: SeededTopic): Float64Array[] {
  return words.toSorted((a, b) => frequencies[b] - frequencies[a]).slice(0, TELLING_SEEDS).map((seed) => {
    const point = rowOf(points, seed);
    const length = Math.sqrt(dot(point, point)) || 1;
    return point.map((value) => value / length);
  });
}

/** How many seeded join different subjects. Each takes up a dimension more than its topic is given. */
export function countMerges({ points, frequencies }: Embedding, seeded: SeededTopic[]): number {
  return seeded.map((guide) => directionsOf(points, frequencies, guide))
    .filter((directions) => directions.some((a) => directions.some((b) => dot(a, b) < APART))).length;
}

/** A corner of the simplex for each guide: the mean of its seeds' points, by how far each can be trusted. */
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
export function unlikeSeeds({ points, frequencies }: Embedding, words: number[], seeded: SeededTopic[]): Float64Array {
  const isSeed = new Set(seeded.flatMap(({ words }) => words));
  const directions = seeded.flatMap((guide) => directionsOf(points, frequencies, guide));
  return Float64Array.from(words, (word) => {
    if (isSeed.has(word)) return 0;
    const point = rowOf(points, word);
    const nearest = directions.reduce((most, direction) => Math.max(most, dot(direction, point)), 0);
    return nearest === 0 ? 1 : Math.max(1 - nearest ** 2 / dot(point, point), LEAST_UNLIKE);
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
  { frequencies, rows }: Embedding,
  topics: number,
  seeded: SeededTopic[],
): Pick<Embedding, "frequencies" | "rows"> {
  if (!rows || seeded.length === 0) return { frequencies, rows };
  const ofDocument = EMPHASIS.ofDocument + EMPHASIS.ifFree * (1 - seeded.length / topics);
  const emphasis = new Float64Array(frequencies.length).fill(1);
  const tokens = sum(frequencies);
  for (const { words } of seeded) {
    const uses = words.reduce((total, word) => total + frequencies[word], 0);
    const factor = tokens * Math.min(ofDocument / rows.used, EMPHASIS.ofTopic / topics / uses);
    for (const word of words) emphasis[word] = Math.max(emphasis[word], factor);
  }
  const shards = mapShards(rows.shards, (shard) => {
    const damped = shard.damped.map((value, entry) => value * emphasis[shard.indices[entry]]);
    return { ...shard, damped, lengths: rowSums({ ...shard, values: damped }) };
  });
  return { frequencies: frequencies.map((frequency, word) => frequency * emphasis[word]), rows: { ...rows, shards } };
}

/** Starts each seed wholly in its topic, or evenly in each of its topics. Guided topics are the first. */
export function startOnSeeds(start: DenseMatrix, frequencies: Float64Array, seeded: SeededTopic[]): SeedCredit[] {
  const claims = seeded.flatMap(({ words }, topic) => words.map((col) => ({ col, topic })));
  return [...Map.groupBy(claims, ({ col }) => col)].flatMap(([word, own]) => {
    const share = frequencies[word] / own.length;
    const counts = rowOf(start, word).fill(0);
    for (const { topic } of own) counts[topic] = share;
    return own.map((claim) => ({ ...claim, value: PIN_STRENGTH * share }));
  });
}
