// Dividing new documents among topics whose old counts stay as they are.
import type { Pausable } from "../../core/progress.ts";
import { columnSums, type DenseMatrix, normalize, sum, zeros } from "../../solvers/matrix/dense.ts";
import { sliceRows } from "../../solvers/matrix/sparse.ts";
import type { Batch } from "./batch.ts";
import { LEARNING } from "./constants.ts";
import type { Beliefs, Method } from "./dividing.ts";
import { addDocuments, emptySums, type Sums } from "./pass.ts";
import type { Past } from "./past.ts";

/** Dividing this many counts among a topic each takes some milliseconds. */
const WORK_PER_REPORT = 5e5;

export function passesFor({ counts: { nonZeros } }: Batch, topics: number): number {
  const { most, fewest, entriesTimesTopics } = LEARNING.passes;
  return Math.max(Math.min(Math.floor(entriesTimesTopics / (nonZeros * topics)), most), fewest);
}

/**
 * Runs some passes. `start` is how the batch's counts are divided so far, its words by topics. It can have more topics
 * than the past has. Left out, the first pass goes by the past alone.
 */
export function* learn(batch: Batch, past: Past, passes: number, start?: DenseMatrix): Pausable<Sums> {
  const { rows, cols, nonZeros } = batch.counts;
  let divided = start ?? zeros(cols, past.sizes.length);
  const step = Math.ceil(WORK_PER_REPORT * rows / (nonZeros * divided.cols));
  const isShort = batch.meanLength <= LEARNING.short.length;
  for (let pass = 0;;) {
    // The last pass lets a short document's word go to another topic than the document's.
    const method: Method = isShort
      ? { start: "document", sweeps: Number(pass === passes - 1) }
      : { start: "words", sweeps: LEARNING.sweeps };
    const beliefs = believe(
      batch,
      past,
      divided,
      isShort ? LEARNING.short.wordPrior / divided.cols : LEARNING.wordPrior,
    );
    const sums = emptySums(cols, divided.cols);
    let done = 0;
    for (const shard of batch.counts) {
      for (let from = 0; from < shard.rows; from += step) {
        yield (pass + (done + from) / rows) / passes;
        addDocuments(sliceRows(shard, from, Math.min(from + step, shard.rows)), beliefs, method, sums);
      }
      done += shard.rows;
    }
    if (++pass === passes) return sums;
    divided = sums.counts;
  }
}

function believe({ words, meanLength }: Batch, past: Past, own: DenseMatrix, wordPrior: number): Beliefs {
  const [topics, oldTopics] = [own.cols, past.sizes.length];
  const vocabulary = past.used + words.filter((word) => !past.frequencies[word]).length;
  const fresh = columnSums(own);
  const fastest = LEARNING.fastestGrowth * sum(fresh) / sum(past.sizes);
  const holds = past.sizes.map((size, topic) => Math.max(fresh[topic] / Math.max(size, 1) / fastest || 1, 1));
  const sizes = fresh.map((size, topic) => size + (topic < oldTopics ? holds[topic] * past.sizes[topic] : 0));
  const parts = partsBy(sizes, LEARNING.sizePower);
  const priors = parts.map((part, topic) =>
    Math.min(wordPrior * topics * part, LEARNING.wordPriorRatio * Math.max(sizes[topic], 1) / vocabulary)
  );
  const totals = sizes.map((size, topic) => size + vocabulary * priors[topic]);
  const counts = zeros(own.rows, topics);
  words.forEach((word, row) => {
    const isOld = word < past.counts.rows;
    let seen = 0;
    for (let topic = 0, at = row * topics; topic < topics; topic++, at++) {
      const count = own.values[at] +
        (isOld && topic < oldTopics ? holds[topic] * past.counts.values[word * oldTopics + topic] : 0);
      counts.values[at] = count + priors[topic];
      seen += count;
    }
    // A word that no topic has had speaks for none.
    if (seen === 0) counts.values.set(totals, row * topics);
  });
  const { share, beyond, power } = LEARNING.general;
  const credit = share * Math.max(meanLength - beyond, 0);
  const general = partsBy(past.sizes, power).map((part) => credit * Math.max(part - 1 / oldTopics, 0));
  return {
    counts,
    own,
    totals,
    prior: parts.map((part, topic) => part * LEARNING.documentPrior + (general[topic] ?? 0)),
  };
}

/** Shares that follow a power of the topics' sizes. */
function partsBy(sizes: Float64Array, power: number): Float64Array {
  const parts = sizes.map((size) => (size + 1) ** power);
  normalize(parts);
  return parts;
}
