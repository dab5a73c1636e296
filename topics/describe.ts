import { positionsOfLargest, rowOf } from "../solvers/dense.ts";
import type { Model } from "./classic.ts";
import { coherences } from "./coherence.ts";
import type { Dataset } from "./dataset.ts";
import type { Topic } from "./result.ts";

const COHERENCE_WORDS = 10;
const LABEL_CANDIDATES = 20;

/** Whether a word has any real part in a topic. An iterative solver leaves traces where an exact one leaves zeros. */
export function isPresent(weight: number, topWeight: number): boolean {
  return weight > 1e-4 * topWeight;
}

/** Turns a model's numbers into topics to read, with `shown` words each. */
export function describeTopics(model: Model, dataset: Dataset, shown: number): Topic[] {
  const { vocabulary, probabilities, counts, size, beforeTrimming = size } = dataset;
  const rows = model.anchors.map((_, topic) => rowOf(model.topicWord, topic));
  const ranked = rows.map((weights) => positionsOfLargest(weights, Math.max(shown, LABEL_CANDIDATES)));
  const present = ranked.map((words, topic) =>
    words.filter((word) => isPresent(rows[topic][word], rows[topic][words[0]]))
  );
  const scores = counts &&
    coherences(counts, beforeTrimming.documents!, present.map((words) => words.slice(0, COHERENCE_WORDS)));

  // Each anchor is kept for its own topic, so there is always a label that no other topic has.
  const taken = new Set(model.anchors);
  return model.anchors.map((anchor, id) => {
    const weights = rows[id];
    const candidates = [anchor, ...present[id].slice(0, LABEL_CANDIDATES).filter((word) => !taken.has(word))];
    // Frequency in the topic, times a power of P(topic | word) that keeps out the words common to all topics.
    const merits = Float64Array.from(
      candidates,
      (word) => weights[word] * (weights[word] / probabilities[word]) ** 1.5,
    );
    const label = candidates[positionsOfLargest(merits, 1)[0]];
    taken.add(label);
    return {
      id,
      label: vocabulary[label],
      anchor: vocabulary[anchor],
      anchorScore: model.anchorScores[id],
      prevalence: model.prevalence[id],
      coherence: scores?.[id] ?? null,
      words: ranked[id].slice(0, shown).map((word) => ({ word: vocabulary[word], weight: weights[word] })),
    };
  });
}
