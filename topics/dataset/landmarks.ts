// Landmarks are points among the documents' vectors. A document is counted as using those that it lies nearest, as it uses
// words, so that one learner and one tagger weigh both. docs/method.md sets this out.
import { fromUint8Array, toUint8Array } from "js-base64";
import type { Vector } from "../../corpus/vectors.ts";
import type { Backend } from "../../solvers/backend.ts";
import { rowOf, zeros } from "../../solvers/matrix/dense.ts";
import { innerProduct, toUnit, UNIT, unitRow, type UnitRows, unitRows } from "../../solvers/nearest.ts";
import { LANDMARKS } from "../recipe.ts";
import { landmarkWord } from "./landmark_words.ts";

/** As a model keeps them. */
export interface Landmarks {
  /** Of the vectors. It is taken off each, since all texts of a corpus have much in common. */
  mean: number[];
  /** From few and broad to many and narrow. Each has a signed byte for each number of each landmark, in base64. */
  levels: string[];
  /** The cosines with the nearest narrow landmark that the shares `LANDMARKS.reach` of new documents fall short of. */
  reach?: [number, number];
}

/** The directions of some vectors from the mean. */
function centred(vectors: Vector[], mean: number[]): UnitRows {
  const [points, offset] = [unitRows(vectors.length, mean.length), new Float64Array(mean.length)];
  vectors.forEach((vector, row) => {
    for (let at = 0; at < offset.length; at++) offset[at] = vector[at] - mean[at];
    toUnit(offset, unitRow(points, row));
  });
  return points;
}

function pack(rows: Int16Array[], dimensions: number): string {
  const bytes = new Int8Array(rows.length * dimensions);
  rows.forEach((row, at) => {
    const scale = 127 / (Math.max(...row.map(Math.abs)) || 1);
    bytes.set(row.subarray(0, dimensions).map((value) => Math.round(value * scale)), at * dimensions);
  });
  return fromUint8Array(new Uint8Array(bytes.buffer));
}

function bytesOf(level: string, dimensions: number): Int16Array[] {
  const all = new Int16Array(new Int8Array(toUint8Array(level)));
  return Array.from(
    { length: all.length / dimensions },
    (_, at) => all.subarray(at * dimensions, (at + 1) * dimensions),
  );
}

function stack(rows: ArrayLike<number>[], dimensions: number): UnitRows {
  const matrix = unitRows(rows.length, dimensions);
  rows.forEach((row, at) => toUnit(row, unitRow(matrix, at)));
  return matrix;
}

/** A model that stays open is unpacked once. */
const unpacked = new WeakMap<Landmarks, UnitRows[]>();

export function levelsOf(landmarks: Landmarks): UnitRows[] {
  const { mean: { length }, levels } = landmarks;
  if (!unpacked.has(landmarks)) unpacked.set(landmarks, levels.map((level) => stack(bytesOf(level, length), length)));
  return unpacked.get(landmarks)!;
}

interface Centres {
  centres: UnitRows;
  without(centre: number, point: number): Float64Array;
}

/**
 * Up to `count` centres, by steps of k-means in which a point pulls on several. They start at the first points. One that
 * few points pull on is dropped, so that no landmark is a single document's vector. `without` gives a centre as it would
 * be if a point had not pulled on it.
 */
async function findCentres(points: UnitRows, count: number, backend: Backend): Promise<Centres> {
  const { cols } = points;
  let centres = { rows: count, cols, values: points.values.subarray(0, count * cols) };
  let without: Centres["without"] = (centre) => Float64Array.from(unitRow(centres, centre));
  for (let step = 0; step < LANDMARKS.steps && centres.rows > 0; step++) {
    const pulls = LANDMARKS.pulls.slice(0, centres.rows);
    const { targets } = await backend.findNearest(points, centres, pulls.length);
    const [sums, members] = [zeros(centres.rows, cols), new Uint32Array(centres.rows)];
    targets.forEach((centre, at) => {
      const [sum, point, pull] = [
        rowOf(sums, centre),
        unitRow(points, Math.floor(at / pulls.length)),
        pulls[at % pulls.length],
      ];
      for (let axis = 0; axis < cols; axis++) sum[axis] += pull * point[axis];
      members[centre]++;
    });
    const kept = [...members.keys()].filter((centre) => members[centre] >= LANDMARKS.fewestMembers);
    centres = stack(kept.map((centre) => rowOf(sums, centre)), cols);
    without = (centre, row) => {
      const pull = pulls[targets.subarray(row * pulls.length, (row + 1) * pulls.length).indexOf(kept[centre])] ?? 0;
      const point = unitRow(points, row);
      return rowOf(sums, kept[centre]).map((sum, axis) => sum - pull * point[axis]);
    };
  }
  return { centres, without };
}

/** Points have drawn the centres towards them, so each is measured against those that the others would have made. */
async function findReach(
  points: UnitRows,
  { centres, without }: Centres,
  backend: Backend,
): Promise<Landmarks["reach"]> {
  const { shares, fewest, most } = LANDMARKS.reach;
  const [rows, count] = [Math.min(points.rows, most), LANDMARKS.pulls.length + 1];
  if (rows < fewest || centres.rows < count) return undefined;
  const tried = { ...points, rows, values: points.values.subarray(0, rows * points.cols) };
  const { targets } = await backend.findNearest(tried, centres, count);
  const [nearness, centre] = [new Float64Array(rows).fill(-1), new Int16Array(points.cols)];
  targets.forEach((target, at) => {
    const row = Math.floor(at / count);
    toUnit(without(target, row), centre);
    nearness[row] = Math.max(nearness[row], innerProduct(centre, unitRow(points, row)) / UNIT ** 2);
  });
  const [low, high] = shares.map((share) => nearness.sort()[Math.floor(share * rows)]);
  return [low, high];
}

/**
 * Landmarks for a `sample` of distinct vectors in a fixed order. With `earlier` ones, they are those and any that lie
 * beyond their reach. Nearer ones would look like new words of a new subject, since no old document has used them.
 */
export async function placeLandmarks(
  sample: Vector[],
  topics: number,
  backend: Backend,
  earlier?: Landmarks,
): Promise<Landmarks> {
  const dimensions = earlier?.mean.length ?? sample[0].length;
  const sums = new Float64Array(dimensions);
  for (const vector of sample) for (let at = 0; at < dimensions; at++) sums[at] += vector[at];
  // Shrunk a little, so that no vector equals it.
  const mean = earlier?.mean ?? Array.from(sums, (sum) => Math.round(sum / (sample.length + 1)) | 0);
  const [points, levels] = [centred(sample, mean), [] as string[]];
  let reach = earlier?.reach;
  for (const [level, { fewest, most, perTopic, documents }] of LANDMARKS.levels.entries()) {
    const count = Math.min(Math.ceil(sample.length / documents), Math.max(fewest, perTopic * topics), most);
    const found = await findCentres(points, count, backend);
    const { centres } = found;
    if (level === LANDMARKS.levels.length - 1) reach ??= await findReach(points, found, backend);
    const old = bytesOf(earlier?.levels[level] ?? "", dimensions);
    let added = Array.from({ length: centres.rows }, (_, row) => unitRow(centres, row));
    if (earlier?.reach) {
      const { products } = await backend.findNearest(centres, levelsOf(earlier).at(-1)!, 1);
      added = added.filter((_, row) => products[row] < UNIT ** 2 * earlier.reach![0]);
    }
    levels.push(pack([...old, ...added], dimensions));
  }
  return { mean, levels, ...reach && { reach } };
}

/** The words of all levels, in the order of the numbers that `findUses` gives. */
export function landmarkWords(levels: UnitRows[]): string[] {
  return levels.flatMap(({ rows }, level) => Array.from({ length: rows }, (_, row) => landmarkWord(level, row)));
}

/**
 * For each vector, its nearest landmarks, rising, each with a weight that is 1 on average; and its cosine with the nearest
 * of the narrow ones.
 */
export async function findUses(
  vectors: Vector[],
  mean: number[],
  levels: UnitRows[],
  backend: Backend,
): Promise<{ uses: [landmark: number, weight: number][][]; nearness: Float32Array }> {
  const [points, uses] = [centred(vectors, mean), vectors.map((): [number, number][] => [])];
  const nearness = new Float32Array(vectors.length);
  let first = 0;
  for (const landmarks of levels) {
    // A landmark counts by how much nearer it is than the first that does not count.
    const count = Math.min(LANDMARKS.nearest(landmarks.rows) + 1, landmarks.rows);
    const { targets, products } = count > 1 ? await backend.findNearest(points, landmarks, count) : {};
    for (let row = 0; products && row < vectors.length; row++) {
      const [start, last] = [row * count, (row + 1) * count - 1];
      nearness[row] = products[start] / UNIT ** 2;
      let total = 0;
      for (let at = start; at < last; at++) total += products[at] - products[last] + 1;
      for (let at = start; at < last; at++) {
        uses[row].push([first + targets![at], (count - 1) * (products[at] - products[last] + 1) / total]);
      }
    }
    first += landmarks.rows;
  }
  return { uses: uses.map((own) => own.sort((a, b) => a[0] - b[0])), nearness };
}
