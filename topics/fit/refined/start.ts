// From words as points to the counts that refinement starts from.
import type { Backend } from "../../../solvers/backend.ts";
import {
  columnSums,
  type DenseMatrix,
  discard,
  normalize,
  rowOf,
  scaleRows,
  selectRows,
  sum,
} from "../../../solvers/matrix/dense.ts";
import type { SeedCredit } from "../../../solvers/refinement/pass.ts";
import type { Phases } from "../../phases.ts";
import type { Recipe } from "../../recipe.ts";
import type { FitOptions } from "../../request/options.ts";
import { findAnchors } from "../anchors.ts";
import type { SeededTopic } from "../seeds/matching.ts";
import { emphasizeSeeds, pivotOnCorners, seedCorners, startOnSeeds, unlikeSeeds } from "../seeds/steering.ts";
import type { TopicCount } from "../topic_count.ts";
import { findWeights, type SolverReport } from "../weights.ts";
import type { Embedding } from "./embedding.ts";

/** The start can do without rare words that hold up to this share of the tokens. */
const MAX_SKIPPED_SHARE = 0.2;

export type RefinedOptions = FitOptions & TopicCount & { seeded?: SeededTopic[] };

/** Guided topics come first. */
export interface Start extends Pick<Embedding, "rows" | "frequencies"> {
  /** Words by topics. */
  start: DenseMatrix;
  seedCredits: SeedCredit[];
  anchors: number[];
  anchorScores: number[];
  report: SolverReport;
}

/** Picks the anchors, and explains the other words by them. It uses up the embedding's points. */
export async function findStart(
  backend: Backend,
  embedding: Embedding,
  options: RefinedOptions,
  recipe: Recipe,
  phases: Phases,
): Promise<Start> {
  const { seeded = [] } = options;
  const { points } = embedding;
  const onAnchors = phases.start("anchors");
  const trust = trustIn(embedding, recipe);
  const words = wordsToSolve(trust, embedding, recipe);
  const corners = seedCorners(points, trust, seeded);
  // The first rows are for the seeded' corners, which no word may be picked in place of.
  const places = [...seeded.map(() => 0), ...words];
  const scales = new Float64Array(places.length);
  scales.set(Float64Array.from(words, (word) => trust[word]), seeded.length);
  if (seeded.length > 0) {
    unlikeSeeds(embedding, words, seeded).forEach((part, at) => scales[seeded.length + at] *= part);
  }
  const selected = scaleRows(selectRows(points, places), scales);
  const cornerScores = pivotOnCorners(selected, corners);
  const { pivots, scores } = await findAnchors(backend, selected, { ...options, guided: seeded.length }, onAnchors);
  backend.release();

  const onWeights = phases.start("weights");
  selectRows(points, places, selected).values.set(corners.values);
  const placed = backend.loadPoints(selected);
  const { weights, report } = await findWeights(backend, placed, [...seeded.keys(), ...pivots], options, onWeights);
  const { rows, frequencies } = emphasizeSeeds(embedding, weights.cols, seeded);
  const ofWords = { ...weights, values: weights.values.subarray(seeded.length * weights.cols) };
  const start = startingCounts(ofWords, words, frequencies, points.values);
  const seedCredits = startOnSeeds(start, frequencies, seeded);
  backend.release();
  discard(selected.values);

  const anchors = [
    ...seeded.map(({ words }) => words.reduce((a, b) => trust[b] > trust[a] ? b : a)),
    ...pivots.map((row) => places[row]),
  ];
  const anchorScores = [...cornerScores, ...scores];
  return { rows, frequencies, start, seedCredits, anchors, anchorScores, report };
}

/**
 * From 0 to 1, how far to trust each word's point as a corner. A rare word's is mostly noise, which makes it stick out.
 */
function trustIn({ points, frequencies, misfit }: Embedding, { halfTrust }: Recipe): Float64Array {
  // Even in an exact matrix, frequency should settle ties.
  const half = Math.max(halfTrust * misfit, 1e-7) * sum(frequencies) / points.cols;
  return frequencies.map((frequency) => frequency && frequency / (frequency + half));
}

/** The words that may be anchors, and are worth a simplex problem. */
function wordsToSolve(trust: Float64Array, { frequencies, rows }: Embedding, { leastTrust }: Recipe): number[] {
  const rising = frequencies.toSorted();
  let cut = 0;
  for (let left = MAX_SKIPPED_SHARE * sum(frequencies); (left -= rising[cut]) > 0;) cut++;
  const isSkipped = (word: number): boolean => trust[word] <= leastTrust && frequencies[word] < rising[cut];
  return [...trust.keys()].filter((word) => trust[word] > 0 && !(rows && isSkipped(word)));
}

/**
 * Words by topics: each word's frequency, shared by its row of `weights`, or as the topics' sizes if it has none. It is
 * written over `room`.
 */
function startingCounts(
  weights: DenseMatrix,
  words: number[],
  frequencies: Float64Array,
  room: Float64Array,
): DenseMatrix {
  const { cols } = weights;
  const counts = { rows: frequencies.length, cols, values: room.subarray(0, frequencies.length * cols) };
  const sizes = columnSums(
    scaleRows({ ...weights, rows: words.length }, Float64Array.from(words, (word) => frequencies[word])),
  );
  normalize(sizes);
  const unsolved = frequencies.slice();
  for (let word = 0, row = 0; word < counts.rows; word++) {
    const isSolved = words[row] === word;
    counts.values.set(isSolved ? rowOf(weights, row++) : sizes, word * cols);
    if (isSolved) unsolved[word] = 1;
  }
  return scaleRows(counts, unsolved);
}
