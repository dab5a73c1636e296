// Lessons and splits divide some topics' counts anew, by the one refinement. Every other topic keeps its counts.
import type { Resources } from "../../core/resources.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import type { Backend } from "../../solvers/backend.ts";
import { addScaled, columnSums, type DenseMatrix, rowOf, sum, zeros } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { fromEntries } from "../../solvers/matrix/sparse.ts";
import type { Context } from "../context.ts";
import { divide } from "../learn/incremental/learn.ts";
import { documentEvidence } from "../learn/refined/document_evidence.ts";
import { scaleToFrequencies } from "../learn/refined/large_corpus.ts";
import { fitRefined } from "../learn/refined/refined.ts";
import { DOCUMENT_RECIPE, LESSONS, type Recipe } from "../recipe.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";

const BLOCK_ROWS = 4096;

/** Some documents' counts, by the model's numbers for its `words`. */
export function rowsOf(collection: MatchedCollection, chosen: number[], words: number, resources: Resources): Shards {
  const shards = new Shards([], resources);
  for (let first = 0; first < chosen.length; first += BLOCK_ROWS) {
    const [block, entries] = [
      chosen.slice(first, first + BLOCK_ROWS),
      { rows: [], cols: [], values: [] } as Record<"rows" | "cols" | "values", number[]>,
    ];
    block.forEach((document, row) => {
      const { words, counts } = collection.wordsOf(document);
      words.forEach((word, at) => {
        entries.rows.push(row);
        entries.cols.push(word);
        entries.values.push(counts[at]);
      });
    });
    shards.append(fromEntries(block.length, words, entries));
  }
  shards.close();
  return shards;
}

export function selectColumns(matrix: DenseMatrix, columns: number[]): DenseMatrix {
  const selected = zeros(matrix.rows, columns.length);
  for (let row = 0; row < matrix.rows; row++) {
    columns.forEach((col, at) => selected.values[row * columns.length + at] = rowOf(matrix, row)[col] ?? 0);
  }
  return selected;
}

export function placeColumns(matrix: DenseMatrix, columns: number[], source: DenseMatrix): void {
  for (let row = 0; row < matrix.rows; row++) {
    columns.forEach((col, at) => matrix.values[row * matrix.cols + col] = source.values[row * source.cols + at]);
  }
}

const totalsOf = (counts: DenseMatrix): Float64Array =>
  new Float64Array(counts.rows).map((_, word) => sum(rowOf(counts, word)));

/**
 * Divides the `old` counts again, where `lessons` has those of the labelled rows by their labels, and the unlabelled `rows`
 * follow them. A word keeps its total, so no document is counted twice. Where the old topics `areVoid`, only their totals count.
 */
export async function learnLessons(
  { old, lessons, weight, rows, areVoid }: {
    old: DenseMatrix;
    lessons: DenseMatrix;
    weight: number;
    rows: Shards;
    areVoid: (col: number) => boolean;
  },
  recipe: Recipe,
  backend: Backend,
  { phases }: Context,
): Promise<DenseMatrix> {
  const [uses, taught] = [totalsOf(old), totalsOf(lessons)];
  const tf = rows.nonZeros > 0 ? shardedStatistics(rows).tf : new Float64Array(old.rows);
  const earlier = zeros(old.rows, old.cols);
  earlier.values.set(old.values.map((count, at) => {
    const word = Math.floor(at / old.cols);
    // The rows that are here speak for themselves, and the old counts for those that are not.
    const say = Math.max(1 - (tf[word] + taught[word]) / uses[word], LESSONS.pastWeight);
    return count && !areVoid(at % old.cols) ? count * say : 0;
  }));
  addScaled(earlier.values, lessons.values, weight);
  const { counts } = rows.nonZeros > 0
    ? await divide(documentEvidence(rows, tf, recipe), earlier, [], backend, phases.start("refinement"))
    : { counts: earlier };
  scaleToFrequencies(counts, uses.map((count, word) => Math.max(count, taught[word])), LESSONS.doubt);
  return counts;
}

/** Divides one topic's counts among `pieces` topics that are found in its `rows`, the largest first. */
export async function splitCounts(
  { old, rows, pieces }: { old: DenseMatrix; rows: Shards; pieces: number },
  backend: Backend,
  { phases }: Context,
): Promise<DenseMatrix> {
  const recipe = { ...DOCUMENT_RECIPE, clustering: { ...DOCUMENT_RECIPE.clustering, rounds: LESSONS.splitRounds } };
  const evidence = documentEvidence(rows, shardedStatistics(rows).tf, recipe);
  const options = { wanted: pieces, needed: pieces, seeded: [], spares: recipe.spareTopics, isText: true };
  const { counts } = await fitRefined(evidence, options, backend, phases);
  scaleToFrequencies(counts, totalsOf(old), LESSONS.doubt);
  return selectColumns(counts, positionsOfLargest(columnSums(counts), pieces));
}
