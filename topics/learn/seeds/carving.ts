// A topic for seeds that few documents hold. Refinement would grow it into whatever large subject lies nearest, so it is
// made from those documents alone.
import { rowOf, sum, zeros } from "../../../solvers/matrix/dense.ts";
import type { Sharded } from "../../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../../solvers/matrix/sparse.ts";
import { SEED_PLACING } from "../../recipe.ts";
import { type FitState, reorderTopics, type SeededTopic } from "../state.ts";

interface Counted {
  counts: Sharded<SparseMatrix>;
  statistics: { tf: Float64Array; df: Float64Array };
}

/** Calls `visit` once for each row and each topic that has a seed in it. */
function eachSeededRow(
  counts: Sharded<SparseMatrix>,
  seeded: SeededTopic[],
  visit: (topic: number, words: Uint32Array, uses: Float64Array) => void,
): void {
  const topicsOf = new Array<number[] | undefined>(counts.cols).fill(undefined);
  seeded.forEach(({ words }, topic) => words.forEach((word) => (topicsOf[word] ??= []).push(topic)));
  const found = new Set<number>();
  for (const { rows, offsets, indices, values } of counts) {
    for (let row = 0; row < rows; row++) {
      const [first, end] = [offsets[row], offsets[row + 1]];
      for (let entry = first; entry < end; entry++) topicsOf[indices[entry]]?.forEach((topic) => found.add(topic));
      if (found.size === 0) continue;
      for (const topic of found) visit(topic, indices.subarray(first, end), values.subarray(first, end));
      found.clear();
    }
  }
}

/** For each topic, the tokens in the rows that hold any of its seeds. */
export function tokensAround(counts: Sharded<SparseMatrix>, seeded: SeededTopic[]): number[] {
  const tokens = seeded.map(() => 0);
  eachSeededRow(counts, seeded, (topic, _words, uses) => tokens[topic] += sum(uses));
  return tokens;
}

/** By word: all uses of the seeds, and those of other words in their rows that chance does not account for. */
function usesAround({ counts, statistics: { tf, df } }: Counted, topic: SeededTopic): Float64Array {
  const [uses, holders] = [new Float64Array(counts.cols), new Float64Array(counts.cols)];
  eachSeededRow(counts, [topic], (_, words, values) =>
    words.forEach((word, at) => {
      uses[word] += values[at];
      holders[word]++;
    }));
  const reach = sum(holders) / sum(df);
  const beyondChance = uses.map((count, word) =>
    count && count * Math.max(1 - (reach * df[word] + SEED_PLACING.doubt) / holders[word], 0)
  );
  for (const word of topic.words) beyondChance[word] = tf[word];
  return beyondChance;
}

/** Adds a seeded topic, whose counts are taken from the free topics. */
export function carveTopic(state: FitState, topic: SeededTopic, dataset: Counted): FitState {
  const { counts: { rows, cols }, seeded, anchors, anchorScores } = state;
  const { tf } = dataset.statistics;
  const counts = zeros(rows, cols + 1);
  usesAround(dataset, topic).forEach((wanted, word) => {
    const row = rowOf(counts, word);
    row.set(rowOf(state.counts, word));
    if (wanted === 0) return;
    const free = row.subarray(seeded.length, cols);
    const held = sum(free);
    const share = held && Math.min(wanted / held, 1);
    free.forEach((count, column) => free[column] = count * (1 - share));
    // A seed of two topics is in both.
    row[cols] = topic.words.includes(word) ? wanted : share * held;
  });
  const grown: FitState = {
    ...state,
    counts,
    anchors: [...anchors, topic.words.reduce((a, b) => tf[b] > tf[a] ? b : a)],
    anchorScores: [...anchorScores, 0],
  };
  return { ...reorderTopics(grown, [cols, ...anchors.keys()]), seeded: [topic, ...seeded] };
}
