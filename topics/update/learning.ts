// Dividing new documents among topics whose old counts stay as they are.
import type { Pausable } from "../../core/progress.ts";
import { columnSums, type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import { sliceRows } from "../../solvers/matrix/sparse.ts";
import type { Batch } from "./batch.ts";
import { LEARNING } from "./constants.ts";
import { addDocuments, type Beliefs, emptySums, type Sums } from "./pass.ts";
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
  for (let pass = 0;;) {
    const beliefs = believe(batch, past, divided);
    const sums = emptySums(cols, divided.cols);
    let done = 0;
    for (const shard of batch.counts) {
      for (let from = 0; from < shard.rows; from += step) {
        yield (pass + (done + from) / rows) / passes;
        addDocuments(sliceRows(shard, from, Math.min(from + step, shard.rows)), beliefs, sums);
      }
      done += shard.rows;
    }
    if (++pass === passes) return sums;
    divided = sums.counts;
  }
}

function believe({ words }: Batch, past: Past, own: DenseMatrix): Beliefs {
  const [topics, oldTopics] = [own.cols, past.sizes.length];
  const vocabulary = past.used + words.filter((word) => !past.frequencies[word]).length;
  const { most, ratio } = LEARNING.wordPrior;
  const sizes = columnSums(own).map((size, topic) => size + (past.sizes[topic] ?? 0));
  const priors = sizes.map((size) => 1 / (1 / most + vocabulary / (ratio * Math.max(size, 1))));
  const totals = sizes.map((size, topic) => size + vocabulary * priors[topic]);
  const counts = zeros(own.rows, topics);
  words.forEach((word, row) => {
    const isOld = word < past.counts.rows;
    let seen = 0;
    for (let topic = 0, at = row * topics; topic < topics; topic++, at++) {
      const count = own.values[at] + (isOld && topic < oldTopics ? past.counts.values[word * oldTopics + topic] : 0);
      counts.values[at] = count + priors[topic];
      seen += count;
    }
    // A word that no topic has had speaks for none.
    if (seen === 0) counts.values.set(totals, row * topics);
  });
  return { counts, own, totals };
}
