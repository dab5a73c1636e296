import type { OnProgress } from "../../../core/progress.ts";
import type { Backend, Points } from "../../../solvers/backend.ts";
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
import type { Pivoting } from "../../../solvers/qr/pivoting.ts";
import type { Stopwatch } from "../../context.ts";
import { type Recipe, SPARES } from "../../recipe.ts";
import type { FitOptions } from "../../request/options.ts";
import { checkEnoughTopics, findAnchors } from "../anchors.ts";
import {
  countMerges,
  emphasizeSeeds,
  pivotOnCorners,
  seedCorners,
  startOnSeeds,
  unlikeSeeds,
} from "../seeds/steering.ts";
import type { FitState, SeededTopic } from "../state.ts";
import type { TopicCount } from "../topic_count.ts";
import { findWeights } from "../weights.ts";
import type { Evidence, Subspace } from "./subspace.ts";

export type RefinedOptions = FitOptions & TopicCount & {
  seeded: SeededTopic[];
  /** How many of those that are wanted are spare. */
  spares?: number;
};

/** The refined method's first guess: anchors among the words in k dimensions, and every other word as a mix of them. */
export async function initialize(
  evidence: Evidence,
  options: RefinedOptions,
  backend: Backend,
  phases: Stopwatch,
): Promise<FitState> {
  const { recipe } = evidence;
  const { seeded } = options;
  const subspace = await findSubspace(evidence, options, backend, phases.start("subspace"));
  const { points, misfit, scaling } = subspace;

  const onAnchors = phases.start("anchors");
  const trust = trustIn(subspace, recipe);
  const words = wordsToSolve(trust, subspace, recipe);
  const corners = seedCorners(points, trust, seeded);
  // The first rows are for the seeds' corners, which no word may be picked in place of.
  const places = [...seeded.map(() => 0), ...words];
  const scales = new Float64Array(places.length);
  scales.set(Float64Array.from(words, (word) => trust[word]), seeded.length);
  if (seeded.length > 0) {
    unlikeSeeds(subspace, words, seeded, recipe).forEach((part, at) => scales[seeded.length + at] *= part);
  }
  const selected = scaleRows(selectRows(points, places), scales);
  const cornerScores = pivotOnCorners(selected, corners);
  const { pivots, scores } = await findFreeAnchors(selected, options, backend, onAnchors);

  const onWeights = phases.start("weights");
  selectRows(points, places, selected).values.set(corners.values);
  using placed = backend.loadPoints(selected);
  const { weights, report } = await findWeights(backend, placed, [...seeded.keys(), ...pivots], options, onWeights);
  const rows = subspace.isFinal ? undefined : emphasizeSeeds(evidence.rows(scaling), weights.cols, seeded, recipe);
  const { frequencies } = rows ?? subspace;
  const ofWords = { ...weights, values: weights.values.subarray(seeded.length * weights.cols) };
  // One array of words × topics serves from the subspace to the model.
  const counts = startingCounts(ofWords, words, frequencies, points.values);
  startOnSeeds(counts, frequencies, seeded);
  discard(selected.values);

  return {
    method: "refined",
    counts,
    anchors: [
      ...seeded.map(({ words }) => words.reduce((a, b) => trust[b] > trust[a] ? b : a)),
      ...pivots.map((row) => places[row]),
    ],
    anchorScores: [...cornerScores, ...scores],
    seeded,
    refinement: rows && { recipe, misfit, scaling },
    solver: report,
    passes: 0,
    isSettled: true,
  };
}

/** With a dimension more for each seeded topic that joins two subjects, and with no spare ones that would be noise. */
async function findSubspace(
  evidence: Evidence,
  options: RefinedOptions,
  backend: Backend,
  onProgress: OnProgress,
): Promise<Subspace> {
  const { wanted, needed, seeded, spares = 0 } = options;
  const fewest = Math.max(needed, 1);
  const hasCliff = (values: Float64Array): boolean =>
    spares > 0 && values[wanted - spares - 1] > SPARES.cliff * values[wanted - spares];
  const subspace = await evidence.findSubspace(backend, wanted, fewest, onProgress, hasCliff);
  if (hasCliff(subspace.eigenvalues)) {
    return await findSubspace(
      evidence,
      { ...options, wanted: wanted - spares, spares: 0 },
      backend,
      () => onProgress(1),
    );
  }
  const extra = Math.min(countMerges(subspace, seeded, evidence.recipe), wanted - seeded.length);
  return extra > 0 ? await evidence.findSubspace(backend, wanted + extra, fewest, onProgress) : subspace;
}

/** An anchor for each topic that has no seeds. */
async function findFreeAnchors(
  points: DenseMatrix,
  options: RefinedOptions,
  backend: Backend,
  onProgress: OnProgress,
): Promise<Omit<Pivoting<Points>, "coordinates">> {
  const sought = Math.min(options.wanted, points.rows, points.cols);
  const free = sought - options.seeded.length;
  const found = free > 0 ? await findAnchors(backend, points, free, options, onProgress) : undefined;
  using _ = found?.coordinates;
  const { pivots = [], scores = [] } = found ?? {};
  checkEnoughTopics(Math.min(pivots.length + options.seeded.length, points.cols), sought, options, backend);
  return { pivots, scores };
}

/**
 * From 0 to 1, how far to trust each word's point as a corner. A rare word's is mostly noise, which makes it stick out.
 */
function trustIn({ points, frequencies, misfit, eigenvalues }: Subspace, recipe: Recipe): Float64Array {
  const { halfTrust, ofChance, leastHalfTrust, usesPerFaintness } = recipe;
  const share = halfTrust * misfit * (ofChance + (1 - ofChance) * misfit ** 4);
  const faintness = eigenvalues[0] / eigenvalues[points.cols - 1];
  const averageTopic = sum(frequencies) / points.cols;
  const againstNoise = Math.min(usesPerFaintness * (1 - misfit) * faintness, 2 * halfTrust * misfit * averageTopic);
  const half = Math.max(Math.max(share, leastHalfTrust) * averageTopic, againstNoise);
  return frequencies.map((frequency) => frequency && frequency / (frequency + half));
}

/** The words that may be anchors, and are worth a simplex problem. */
function wordsToSolve(
  trust: Float64Array,
  { frequencies, isFinal }: Subspace,
  { leastTrust, mostSkipped }: Recipe,
): number[] {
  const rising = frequencies.toSorted();
  let cut = 0;
  for (let left = mostSkipped * sum(frequencies); (left -= rising[cut]) > 0;) cut++;
  const isSkipped = (word: number): boolean => trust[word] <= leastTrust && frequencies[word] < rising[cut];
  return [...trust.keys()].filter((word) => trust[word] > 0 && (isFinal || !isSkipped(word)));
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
