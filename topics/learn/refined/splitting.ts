// A start for very many topics. Anchors in k dimensions cost words × k² and k³, and a corpus with few entries to a topic has
// only noise in most of those dimensions. So a few broad topics are fitted first, and each finds anchors of its own.
import type { OnProgress } from "../../../core/progress.ts";
import { EntryList } from "../../../corpus/entry_list.ts";
import type { Backend } from "../../../solvers/backend.ts";
import { columnSums, type DenseMatrix, largestMagnitude, rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import { oneShard, type Sharded } from "../../../solvers/matrix/shards.ts";
import { fromEntries, type SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import type { Stopwatch } from "../../context.ts";
import type { Recipe } from "../../recipe.ts";
import type { FitState } from "../state.ts";
import { documentEvidence } from "./document_evidence.ts";
import type { Evidence, Subspace } from "./subspace.ts";
import { initialize, type RefinedOptions } from "./initialize.ts";
import { scaleToFrequencies } from "./large_corpus.ts";
import { refine } from "./refine.ts";

/** A broad topic's own entries, as a corpus. */
interface Branch {
  /** By column: the word of the whole corpus. */
  words: number[];
  evidence: Evidence;
  subspace: Subspace;
}

/** Nothing, where the broad topics hold too few others. */
export async function startBySplitting(
  evidence: Evidence,
  options: RefinedOptions,
  backend: Backend,
  phases: Stopwatch,
): Promise<FitState | undefined> {
  const { recipe } = evidence;
  const { broadTopics, surplus, sizePower, doubt } = recipe.splitting;
  const rows = evidence.rows();
  const onSubspace = phases.start("subspace");
  const stage = (from: number, to: number): OnProgress => (share) => onSubspace(from + share * (to - from));
  const silent = { start: (): OnProgress => stage(0, 0) };
  const start = await initialize(evidence, { ...options, wanted: broadTopics, needed: 0 }, backend, silent);
  const broad = await refine(evidence, start, backend, stage(0.3, 0.6));

  const sizes = columnSums(broad.counts);
  const branches: Branch[] = [];
  for (const [topic, entries] of divideEntries(rows.shards, broad.counts, recipe).entries()) {
    const most = Math.ceil(surplus * (1 + options.wanted * sizes[topic] / sum(sizes)));
    if (entries.length > 0) branches.push(await branchOf(entries, most, recipe, backend));
    await stage(0.6, 1)(topic / sizes.length);
  }
  const shares = allot(branches, options.wanted, sizePower);

  phases.start("anchors");
  const onWeights = phases.start("weights");
  const counts = zeros(broad.counts.rows, options.wanted);
  const [anchors, anchorScores] = [new Set<number>(), [] as number[]];
  for (const [at, { words, evidence, subspace }] of branches.entries()) {
    if (shares[at] === 0) continue;
    const narrowed = { ...evidence, findSubspace: () => Promise.resolve(firstDimensions(subspace, shares[at])) };
    const quiet = { start: (): OnProgress => () => onWeights(at / branches.length) };
    const found = await initialize(narrowed, { ...options, wanted: shares[at], needed: 0 }, backend, quiet);
    words.forEach((word, row) => rowOf(counts, word).set(rowOf(found.counts, row), anchors.size));
    for (const own of found.anchors) anchors.add(freeAnchor(counts, anchors.size, words[own], anchors));
    anchorScores.push(...found.anchorScores);
  }
  if (anchors.size < options.wanted) return undefined;
  scaleToFrequencies(counts, rows.frequencies, doubt);
  return { ...broad, counts, anchors: [...anchors], anchorScores };
}

/** Gives each entry, whole, to the topic that most likely made it. The rows of each topic's entries count up from 0. */
function divideEntries(shards: Sharded<SparseMatrix>, counts: DenseMatrix, { splitting }: Recipe): EntryList[] {
  const { offsets: starts, indices: topics, values: weights } = mainWeights(counts, splitting.leastWeight);
  const lists = Array.from({ length: counts.cols }, () => new EntryList(Infinity));
  const [shares, next] = [0, 1].map(() => new Float64Array(counts.cols));
  const rowsOf = new Uint32Array(counts.cols);
  for (const { rows, offsets, indices, values } of shards) {
    for (let row = 0; row < rows; row++) {
      shares.fill(1);
      for (let step = 0; step <= splitting.steps; step++) {
        for (let entry = offsets[row]; entry < offsets[row + 1]; entry++) {
          const [first, end] = [starts[indices[entry]], starts[indices[entry] + 1]];
          let [total, best] = [0, first];
          for (let at = first; at < end; at++) {
            total += shares[topics[at]] * weights[at];
            if (shares[topics[at]] * weights[at] > shares[topics[best]] * weights[best]) best = at;
          }
          if (!(total > 0 && values[entry] > 0)) continue;
          if (step === splitting.steps) {
            next[topics[best]] = 1;
            lists[topics[best]].push(rowsOf[topics[best]], indices[entry], values[entry]);
          } else {for (let at = first; at < end; at++) {
              next[topics[at]] += values[entry] * shares[topics[at]] * weights[at] / total;
            }}
        }
        shares.set(next);
        next.fill(0);
      }
      for (let topic = 0; topic < rowsOf.length; topic++) rowsOf[topic] += shares[topic];
    }
  }
  return lists;
}

/** Each word's probability in the topics that have at least `least` times as much of it as its first one has. */
function mainWeights(counts: DenseMatrix, least: number): SparseMatrix {
  const sizes = columnSums(counts);
  const entries = new EntryList(Infinity);
  for (let word = 0; word < counts.rows; word++) {
    const row = rowOf(counts, word);
    const bar = least * largestMagnitude(row);
    for (let topic = 0; topic < row.length; topic++) {
      if (row[topic] > bar) entries.push(word, topic, row[topic] / sizes[topic]);
    }
  }
  return fromEntries(counts.rows, counts.cols, entries.entries());
}

async function branchOf(list: EntryList, dimensions: number, recipe: Recipe, backend: Backend): Promise<Branch> {
  const { rows, cols, values } = list.entries();
  const words = [...new Set(cols)].sort((a, b) => a - b);
  const places = new Map(words.map((word, place) => [word, place]));
  const own = cols.map((word) => places.get(word)!);
  const tf = new Float64Array(words.length);
  own.forEach((place, entry) => tf[place] += values[entry]);
  const counts = fromEntries(rows.at(-1)! + 1, words.length, { rows, cols: own, values });
  const evidence = documentEvidence(oneShard(counts), tf, recipe);
  return { words, evidence, subspace: await evidence.findSubspace(backend, Math.min(dimensions, words.length), 1) };
}

/** How many topics each branch gets: its first, and one for each dimension that is among the weightiest of all branches. */
function allot(branches: Branch[], topics: number, sizePower: number): number[] {
  const claims = branches.flatMap(({ subspace: { eigenvalues, frequencies } }, branch) => {
    const scale = sum(frequencies) ** sizePower / eigenvalues[0];
    return Array.from(
      eigenvalues,
      (value, rank) => ({ branch, weight: rank === 0 ? Number.MAX_VALUE : scale * value }),
    );
  });
  const shares = branches.map(() => 0);
  for (const { branch } of claims.sort((a, b) => b.weight - a.weight).slice(0, topics)) shares[branch]++;
  return shares;
}

function firstDimensions({ points, eigenvalues, ...rest }: Subspace, count: number): Subspace {
  const kept = zeros(points.rows, count);
  for (let word = 0; word < points.rows; word++) rowOf(kept, word).set(rowOf(points, word).subarray(0, count));
  return { ...rest, points: kept, eigenvalues: eigenvalues.subarray(0, count) };
}

/** A word can be in several branches, and anchors one topic at most. Another then takes its commonest free word. */
function freeAnchor({ rows, cols, values }: DenseMatrix, topic: number, own: number, taken: Set<number>): number {
  if (!taken.has(own)) return own;
  let best = -1;
  for (let word = 0; word < rows; word++) {
    if (!taken.has(word) && (best < 0 || values[word * cols + topic] > values[best * cols + topic])) best = word;
  }
  return best;
}
