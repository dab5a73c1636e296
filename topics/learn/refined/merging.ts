// Raw text is fitted with a few spare topics, which are then merged away. An odd handful of documents, or a subject that
// splits in two, can take an anchor. With no spares, another subject would go without.
import { columnSums, type DenseMatrix } from "../../../solvers/matrix/dense.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { type Recipe, SPARES } from "../../recipe.ts";
import type { FitOptions } from "../../request/options.ts";
import type { FitState } from "../state.ts";

/** How many spare topics a fit gains by. Seeded topics are never merged, so some must be free. */
export function sparesFor(
  { text, size, meaning }: Dataset,
  options: FitOptions,
  wanted: number,
  recipe: Recipe,
): number {
  const { mostTopics } = meaning || size.nonZeros <= SPARES.short.words * size.documents! ? SPARES.short : SPARES;
  const gains = text !== undefined && options.method !== "classic" && wanted > (options.seeds?.length ?? 0) + 1 &&
    wanted <= mostTopics && size.documents! >= SPARES.fewestDocuments && size.words >= SPARES.fewestWords;
  return gains ? recipe.spareTopics : 0;
}

/** Merges the pair of topics that is least missed, until `wanted` are left. It writes over the state's counts. */
export function mergeDown(state: FitState, wanted: number): FitState {
  while (state.counts.cols > wanted) state = merge(state, ...cheapestPair(state.counts, state.seeded.length));
  return state;
}

const entropyTerm = (count: number): number => count > 0 ? count * Math.log(count) : 0;
/** The entropy, in counts, of how some counts are divided between two topics. */
const pooling = (a: number, b: number): number => entropyTerm(a + b) - entropyTerm(a) - entropyTerm(b);

/**
 * Among the topics from `first` on, the larger one first. A merge costs the log-likelihood that the words lose, over the root of the pair's size, so
 * that a small odd topic goes into a large one, where it does not show.
 */
function cheapestPair(counts: DenseMatrix, first: number): [kept: number, absorbed: number] {
  const { rows, cols, values } = counts;
  const shared = new Float64Array(cols * cols);
  const present = new Uint32Array(cols);
  for (let word = 0, row = 0; word < rows; word++, row += cols) {
    for (let topic = 0, found = 0; topic < cols; topic++) {
      if (values[row + topic] < SPARES.leastCount) continue;
      for (let at = 0; at < found; at++) {
        shared[present[at] * cols + topic] += pooling(values[row + present[at]], values[row + topic]);
      }
      present[found++] = topic;
    }
  }
  const sizes = columnSums(counts);
  let best = { cost: Infinity, a: first, b: first + 1 };
  for (let a = first; a < cols; a++) {
    for (let b = a + 1; b < cols; b++) {
      const cost = (pooling(sizes[a], sizes[b]) - shared[a * cols + b]) / Math.sqrt(sizes[a] + sizes[b] || 1);
      if (cost < best.cost) best = { cost, a, b };
    }
  }
  return sizes[best.a] >= sizes[best.b] ? [best.a, best.b] : [best.b, best.a];
}

function merge(state: FitState, kept: number, absorbed: number): FitState {
  const { counts: { rows, cols, values }, anchors, anchorScores } = state;
  let size = 0;
  for (let row = 0; row < rows * cols; row += cols) {
    values[row + kept] += values[row + absorbed];
    for (let topic = 0; topic < cols; topic++) if (topic !== absorbed) values[size++] = values[row + topic];
  }
  const stays = (_: number, topic: number): boolean => topic !== absorbed;
  return {
    ...state,
    counts: { rows, cols: cols - 1, values: values.subarray(0, size) },
    anchors: anchors.filter(stays),
    anchorScores: anchorScores.filter(stays),
  };
}
