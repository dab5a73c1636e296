// A large corpus shows its topics in a small part of it. The whole then only has to measure them.
import type { OnProgress } from "../../../core/progress.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { measureSpectrum } from "../auto/spectrum.ts";
import type { Resources } from "../../../core/resources.ts";
import { shardedStatistics } from "../../../corpus/statistics.ts";
import { columnSums, type DenseMatrix, normalize, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import { Shards } from "../../../solvers/matrix/shards.ts";
import { selectSparseRows } from "../../../solvers/matrix/sparse.ts";
import { scramble } from "../../../corpus/text/repeats/hashing.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { hashRows } from "../../dataset/row_order.ts";
import type { Recipe } from "../../recipe.ts";
import type { FitState } from "../state.ts";
import { type DocumentEvidence, documentEvidence } from "./document_evidence.ts";

export interface Part extends Disposable {
  evidence: DocumentEvidence;
  /** Of the whole's entries. */
  share: number;
  /** By word. */
  tf: Float64Array;
}

/** The part that the topics are first found in, or one `scale` times as large. Nothing, where that would gain nothing. */
export function startingPart(
  { counts }: Dataset,
  topics: number,
  recipe: Recipe,
  resources: Resources,
  scale = 1,
): Part | undefined {
  const { entriesPerTopic, fewestEntries, fewestRowsPerTopic, largestShare } = recipe.large;
  if (!counts) return undefined;
  const share = scale * Math.max(
    Math.max(entriesPerTopic * topics, fewestEntries) / counts.nonZeros,
    fewestRowsPerTopic * topics / counts.rows,
  );
  if (share > largestShare) return undefined;
  const part = new Shards([], resources);
  part.cutSmaller(counts.cols);
  // Equal rows would all be in or all be out, so each repeat of a hash is scrambled once more.
  const repeats = new Uint32Array(2 ** 22);
  for (const shard of counts) {
    const hashes = hashRows(shard).map((hash) => scramble(hash + scramble(repeats[hash % repeats.length]++)));
    part.append(selectSparseRows(shard, [...hashes.keys()].filter((row) => hashes[row] < share * 2 ** 32)));
  }
  part.close();
  const { tf } = shardedStatistics(part);
  return { evidence: documentEvidence(part, tf, recipe), share, tf, [Symbol.dispose]: () => part[Symbol.dispose]() };
}

/**
 * Whether a part is large enough for as many topics as its first guess has. The last of them may be rare topics that it
 * shows only as noise, and then its held-out documents do not bear them out.
 */
export async function showsEveryTopic(
  { evidence }: Part,
  start: FitState,
  backend: Backend,
  onProgress: OnProgress,
): Promise<boolean> {
  const { clearMisfit, lastShare, borneOut } = evidence.recipe.large.check;
  if (start.refinement!.misfit < clearMisfit) return true;
  const topics = start.counts.cols;
  const { values, heldOut } = await measureSpectrum(
    evidence,
    { documents: evidence.rows().used },
    topics,
    backend,
    onProgress,
  );
  const first = Math.floor((1 - lastShare) * topics);
  return !heldOut || sum(heldOut.subarray(first)) >= borneOut * sum(values.subarray(first));
}

/** A part's fit as a start for the whole, whose words have these `frequencies`. It writes over the state's counts. */
export function scaleToWhole(state: FitState, frequencies: Float64Array, share: number): FitState {
  const { counts } = state;
  const { recipe, misfit } = state.refinement!;
  const { doubt, ...passes } = recipe.large.onWhole;
  scaleToFrequencies(counts, frequencies, doubt);
  const clustering = { ...recipe.clustering, rounds: recipe.clustering.rounds.slice(-1) };
  const refinement = {
    ...state.refinement!,
    recipe: { ...recipe, ...passes, clustering, traces: { ...recipe.traces, fromTopics: recipe.large.tracesFrom } },
    // The misfit that is only noise falls with the number of documents. That of real text, which is near 1, stays.
    misfit: misfit * share ** (1 - Math.min(2 * misfit, 1)),
  };
  return { ...state, refinement };
}

/** Makes each word's counts add up to its frequency, as if `doubt` more of its uses had told nothing. */
export function scaleToFrequencies(counts: DenseMatrix, frequencies: Float64Array, doubt: number): void {
  const sizes = columnSums(counts);
  normalize(sizes);
  frequencies.forEach((frequency, word) => {
    const row = rowOf(counts, word);
    const scale = frequency / (sum(row) + doubt || 1);
    for (let topic = 0; topic < row.length; topic++) row[topic] = scale * (row[topic] + doubt * sizes[topic]);
  });
}
