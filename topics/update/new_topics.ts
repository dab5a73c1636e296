// Which of the proposed topics are new, once they have had to share the documents with the old ones.
import { columnSums, type DenseMatrix, rowOf, sum, zeros } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import type { Batch } from "./batch.ts";
import { NEW_TOPICS } from "./constants.ts";
import type { Sums } from "./pass.ts";
import type { Past } from "./past.ts";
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
 * Sorts the topics after the old ones into groups, each of which is to be one new topic, the largest first. A topic
 * that is not new is in none.
 */
export function groupNewTopics(sums: Sums, batch: Batch, past: Past, surges: Surges): number[][] {
  const old = past.sizes.length;
  const { counts, documents, products } = sums;
  const sizes = columnSums(counts);
  const total = (values: Float64Array, group: number[]): number => group.reduce((all, topic) => all + values[topic], 0);
  const newsOf = (group: number[]): News => weighNews(counts, group, batch, surges);
  const groups = [...sizes.keys()].slice(old).map((topic) => [topic])
    .filter((group) => newsOf(group).share >= NEW_TOPICS.leastNews.toMerge);

  const [oldGram, gram, newsGram] = [past.counts, counts, unexplained(counts, batch, surges)].map(gramOf);
  const alike = usualLikeness(oldGram);
  while (groups.length > 1) {
    let best = { closeness: 1, a: -1, b: -1 };
    groups.forEach((first, a) =>
      groups.slice(0, a).forEach((second, b) => {
        const closeness = Math.max(
          Math.min(cosine(gram, first, second) / alike, cosine(newsGram, first, second) / NEW_TOPICS.alike.inNews),
          cosine(products, first, second) / NEW_TOPICS.sharing,
        );
        if (closeness > best.closeness) best = { closeness, a, b };
      })
    );
    if (best.a < 0) break;
    groups[best.b].push(...groups.splice(best.a, 1)[0]);
  }
  const repeatsOld = (group: number[]): boolean => {
    const products = new Float64Array(old);
    usesOf(counts, group).forEach((uses, col) => {
      if (batch.words[col] >= past.counts.rows) return;
      rowOf(past.counts, batch.words[col]).forEach((count, topic) => products[topic] += uses * count);
    });
    const squares = product(gram, group, group);
    return products.some((found, topic) =>
      found > NEW_TOPICS.sameAsOld * Math.sqrt(squares * product(oldGram, [topic], [topic]))
    );
  };
  return groups.filter((group) =>
    newsOf(group).isSure && !repeatsOld(group) &&
    product(products, group, group) >= NEW_TOPICS.leastPurity * total(sizes, group) &&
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

/** What the likeliest words of some topics together say. */
interface News {
  /** The share of their uses that the old topics do not explain. */
  share: number;
  /** Whether that is large, and not by chance. */
  isSure: boolean;
}

function weighNews(counts: DenseMatrix, group: number[], { tf, df }: Batch, { expected, evidence }: Surges): News {
  const uses = usesOf(counts, group);
  const likeliest = positionsOfLargest(uses, NEW_TOPICS.words);
  let [news, all] = [0, 0];
  for (const word of likeliest) {
    news += uses[word] * Math.max(1 - expected[word] / tf[word], 0);
    all += uses[word];
  }
  const { withOne, together } = NEW_TOPICS.leastNews;
  const own = likeliest.filter((word) => uses[word] >= NEW_TOPICS.leastPart * tf[word]);
  const widespread = own.filter((word) => df[word] >= NEW_TOPICS.together.documents);
  const isSure = (news >= withOne * all && own.some((word) => evidence[word] >= 1)) ||
    (news >= together * all &&
      sum(Float64Array.from(widespread, (word) => evidence[word])) >= NEW_TOPICS.together.evidence);
  return { share: news / all, isSure };
}

/** The part of each count that the old topics do not explain. */
function unexplained({ rows, cols, values }: DenseMatrix, { tf }: Batch, { expected }: Surges): DenseMatrix {
  const parts = tf.map((uses, word) => Math.max(1 - expected[word] / uses, 0));
  return { rows, cols, values: values.map((count, at) => count * parts[Math.floor(at / cols)]) };
}

/** By word, its counts in some topics together. */
function usesOf({ rows, cols, values }: DenseMatrix, group: number[]): Float64Array {
  return new Float64Array(rows).map((_, word) => group.reduce((all, topic) => all + values[word * cols + topic], 0));
}

/** The median, over topics, of the cosine with the nearest other. */
function usualLikeness(gram: DenseMatrix): number {
  const topics = Array.from({ length: gram.cols }, (_, topic) => topic);
  const nearest = Float64Array.from(
    topics,
    (topic) => Math.max(0, ...topics.map((other) => other === topic ? 0 : cosine(gram, [topic], [other]))),
  ).sort();
  return Math.min(Math.max(nearest[nearest.length >> 1], NEW_TOPICS.alike.least), NEW_TOPICS.alike.most);
}

/** The inner products of the columns. Counts under 1 add next to nothing, and are most of them. */
function gramOf({ rows, cols, values }: DenseMatrix): DenseMatrix {
  const gram = zeros(cols, cols);
  for (let start = 0; start < rows * cols; start += cols) {
    for (let a = 0; a < cols; a++) {
      if (values[start + a] < 1) continue;
      for (let b = 0; b < cols; b++) gram.values[a * cols + b] += values[start + a] * values[start + b];
    }
  }
  return gram;
}

/** Between the sums of two groups of vectors, from the vectors' inner products. */
function cosine(gram: DenseMatrix, a: number[], b: number[]): number {
  return product(gram, a, b) / Math.sqrt(product(gram, a, a) * product(gram, b, b)) || 0;
}

function product({ cols, values }: DenseMatrix, a: number[], b: number[]): number {
  return a.reduce((all, row) => b.reduce((total, col) => total + values[row * cols + col], all), 0);
}
