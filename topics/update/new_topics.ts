// Which of the proposed topics are new, once they have had to share the documents with the old ones.
import { columnSums, type DenseMatrix, rowOf, sum, zeros } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import type { Batch } from "./batch.ts";
import { NEW_TOPICS } from "./constants.ts";
import type { Sums } from "./pass.ts";
import type { Surges } from "./surges.ts";

/** The old topics' division of a batch, with the `proposed` topics after them. Those take their counts from the old. */
export function withProposed(divided: DenseMatrix, proposed: DenseMatrix, { tf }: Batch): DenseMatrix {
  const joined = zeros(divided.rows, divided.cols + proposed.cols);
  tf.forEach((uses, word) => {
    const left = Math.max(1 - sum(rowOf(proposed, word)) / uses, 0);
    rowOf(joined, word).set(rowOf(divided, word).map((count) => left * count));
    rowOf(joined, word).set(rowOf(proposed, word), divided.cols);
  });
  return joined;
}

/**
 * Sorts the topics after the first `old` into groups, each of which is to be one new topic, the largest first. A topic
 * that is not new is in none.
 */
export function groupNewTopics(
  sums: Sums,
  old: number,
  batch: Batch,
  surges: Surges,
  oldCounts: DenseMatrix,
): number[][] {
  const { counts, documents, products } = sums;
  const sizes = columnSums(counts);
  const total = (values: Float64Array, group: number[]): number => group.reduce((all, topic) => all + values[topic], 0);
  const groups = [...sizes.keys()].slice(old).filter((topic) => isNews(counts, topic, batch, surges)).map((
    topic,
  ) => [topic]);

  const [alike, gram] = [usualLikeness(oldCounts), gramOf(counts, old)];
  while (groups.length > 1) {
    let best = { closeness: 1, a: -1, b: -1 };
    groups.forEach((first, a) =>
      groups.slice(0, a).forEach((second, b) => {
        const closeness = Math.max(
          cosine(gram, first, second) / alike,
          cosine(products, first, second) / NEW_TOPICS.together,
        );
        if (closeness > best.closeness) best = { closeness, a, b };
      })
    );
    if (best.a < 0) break;
    groups[best.b].push(...groups.splice(best.a, 1)[0]);
  }
  return groups.filter((group) =>
    total(documents, group) >= NEW_TOPICS.fewestDocuments &&
    total(sizes, group) >= NEW_TOPICS.leastSize * sum(sizes) / old
  ).sort((a, b) => total(sizes, b) - total(sizes, a));
}

/** The counts of the first `old` topics, and after them those of each group. */
export function regroup(counts: DenseMatrix, old: number, groups: number[][]): DenseMatrix {
  const grouped = zeros(counts.rows, old + groups.length);
  for (let word = 0; word < counts.rows; word++) {
    const [from, to] = [rowOf(counts, word), rowOf(grouped, word)];
    to.set(from.subarray(0, old));
    groups.forEach((group, at) => group.forEach((topic) => to[old + at] += from[topic]));
  }
  return grouped;
}

/** Whether a topic's likeliest words are used much more than the old topics explain, and not by chance. */
function isNews(counts: DenseMatrix, topic: number, { tf }: Batch, { expected, evidence }: Surges): boolean {
  const uses = tf.map((_, word) => counts.values[word * counts.cols + topic]);
  const likeliest = positionsOfLargest(uses, NEW_TOPICS.words);
  let [news, all] = [0, 0];
  for (const word of likeliest) {
    news += uses[word] * Math.max(1 - expected[word] / tf[word], 0);
    all += uses[word];
  }
  const { withOne, together } = NEW_TOPICS.leastNews;
  const found = Float64Array.from(likeliest, (word) => uses[word] >= 1 ? evidence[word] : 0);
  return (news >= withOne * all && Math.max(...found) >= 1) ||
    (news >= together * all && sum(found) >= NEW_TOPICS.evidence);
}

/** The median, over topics, of the cosine with the nearest other. */
function usualLikeness(counts: DenseMatrix): number {
  const gram = gramOf(counts);
  const topics = Array.from({ length: counts.cols }, (_, topic) => topic);
  const nearest = Float64Array.from(
    topics,
    (topic) => Math.max(0, ...topics.map((other) => other === topic ? 0 : cosine(gram, [topic], [other]))),
  ).sort();
  return Math.min(Math.max(nearest[nearest.length >> 1], NEW_TOPICS.alike.least), NEW_TOPICS.alike.most);
}

/** The inner products of the columns from `first` on. Counts under 1 add next to nothing, and are most of them. */
function gramOf({ rows, cols, values }: DenseMatrix, first = 0): DenseMatrix {
  const gram = zeros(cols, cols);
  for (let start = 0; start < rows * cols; start += cols) {
    for (let a = first; a < cols; a++) {
      if (values[start + a] < 1) continue;
      for (let b = first; b < cols; b++) gram.values[a * cols + b] += values[start + a] * values[start + b];
    }
  }
  return gram;
}

/** Between the sums of two groups of vectors, from the vectors' inner products. */
function cosine({ cols, values }: DenseMatrix, first: number[], second: number[]): number {
  const product = (a: number[], b: number[]): number =>
    a.reduce((all, row) => b.reduce((total, col) => total + values[row * cols + col], all), 0);
  return product(first, second) / Math.sqrt(product(first, first) * product(second, second)) || 0;
}
