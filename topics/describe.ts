import { positionsOfLargest, rowOf } from "../solvers/dense.ts";
import { coherences } from "./coherence.ts";
import type { Dataset } from "./dataset.ts";
import { chooseLabels } from "./labels.ts";
import type { Model } from "./model.ts";
import type { Topic, WeightedWord } from "./result.ts";
import { hidesLoneHan, isLoneHan, isPresent } from "./shown_words.ts";

const COHERENCE_WORDS = 10;
const LABEL_CANDIDATES = 20;

/** Turns a model's numbers into topics to read, with `shown` words each. */
export function describeTopics(model: Model, dataset: Dataset, shown: number): Topic[] {
  const { vocabulary, counts, size, beforeTrimming = size } = dataset;
  const { anchors, prevalence, guides } = model;
  const rows = anchors.map((_, topic) => rowOf(model.topicWord, topic));
  const probabilities = new Float64Array(vocabulary.length);
  rows.forEach((weights, topic) => {
    for (let word = 0; word < weights.length; word++) probabilities[word] += weights[word] * prevalence[topic];
  });
  const belonging = (topic: number, word: number): number =>
    probabilities[word] && rows[topic][word] * prevalence[topic] / probabilities[word];

  const listed = Math.max(shown, LABEL_CANDIDATES);
  const hides = dataset.text !== undefined && hidesLoneHan(vocabulary);
  const unlisted = hides ? [...vocabulary.keys()].filter((word) => isLoneHan(vocabulary[word])) : [];
  const merits = new Float64Array(vocabulary.length);
  const bestByMerit = (): number[] => {
    for (const word of unlisted) merits[word] = -Infinity;
    return positionsOfLargest(merits, listed);
  };
  const likeliest = rows.map((weights) => {
    merits.set(weights);
    return bestByMerit();
  });
  const present = likeliest.map((words, topic) =>
    words.filter((word) => isPresent(rows[topic][word], rows[topic][words[0]]))
  );
  const scores = counts &&
    coherences(counts, beforeTrimming.documents!, present.map((words) => words.slice(0, COHERENCE_WORDS)));

  // Counting documents, not tokens, keeps out a name that one document repeats.
  const spread = dataset.statistics?.df ?? probabilities;
  const distinctive = rows.map((_, topic) => {
    for (let word = 0; word < merits.length; word++) merits[word] = spread[word] * belonging(topic, word) ** 2;
    return bestByMerit();
  });
  const candidates = present.map((words, topic) =>
    words.slice(0, LABEL_CANDIDATES).map((word) => ({
      word,
      spelling: vocabulary[word],
      merit: Math.sqrt(spread[word] * probabilities[word]) * belonging(topic, word) ** 2,
    }))
  );
  const names = anchors.map((_, topic) => guides?.[topic]?.name);
  const taken = new Set(names.map((name) => name?.toLowerCase()));
  const labels = chooseLabels(
    anchors,
    candidates.map((rivals, topic) =>
      names[topic] ? [] : rivals.filter(({ spelling }) => !taken.has(spelling.toLowerCase()))
    ),
  );

  return anchors.map((anchor, id) => {
    const spell = (words: number[]): WeightedWord[] =>
      words.slice(0, shown).map((word) => ({ word: vocabulary[word], weight: rows[id][word] }));
    return {
      id,
      label: names[id] ?? vocabulary[labels[id]],
      ...guides?.[id] && { seeds: guides[id].words.map((word) => vocabulary[word]) },
      anchor: vocabulary[anchor],
      anchorScore: model.anchorScores[id],
      prevalence: prevalence[id],
      coherence: scores?.[id] ?? null,
      words: spell(likeliest[id]),
      distinctiveWords: spell(distinctive[id]),
    };
  });
}
