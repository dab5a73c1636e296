import type { Dataset } from "../dataset/dataset.ts";
import { topicsFromCounts, type WordMatrix } from "../fit/recovery.ts";
import type { FitState, SeededTopic } from "../fit/state.ts";
import { DESCRIPTION, NAMES } from "../recipe.ts";
import type { Topic, WeightedWord } from "../result.ts";
import { coherences } from "./coherence.ts";
import { chooseLabels } from "./labels.ts";
import { chooseNames } from "./names.ts";
import { rankWords } from "./rankings.ts";
import { hidesLoneHan, isLoneHan, isPresent } from "./shown_words.ts";
import { isVague } from "./vague_words.ts";

/** A fit's topics as probabilities, in the order in which they are shown. */
export interface RankedTopics extends WordMatrix {
  anchors: number[];
  anchorScores: number[];
  seeded: (SeededTopic | undefined)[];
}

/** By falling prevalence; or for the classic method, in the order of their anchors. It uses up the state's counts. */
export function rankTopics({ method, counts, smoothing, anchors, anchorScores, seeded }: FitState): RankedTopics {
  const { order, ...topics } = topicsFromCounts(counts, { smoothing, isSorted: method === "refined" });
  const inOrder = <Item>(items: Item[]): Item[] => order.map((topic) => items[topic]);
  return { ...topics, anchors: inOrder(anchors), anchorScores: inOrder(anchorScores), seeded: inOrder(seeded) };
}

/** Turns the numbers into topics to read, with `shown` words each. */
export function describeTopics(ranked: RankedTopics, dataset: Dataset, shown: number): Topic[] {
  const { vocabulary, counts, size, beforeTrimming = size } = dataset;
  const { anchors, prevalence, seeded } = ranked;
  const weightOf = (topic: number, word: number): number => ranked.wordTopic.values[word * anchors.length + topic];
  const hides = dataset.text !== undefined && hidesLoneHan(vocabulary);
  const isListed = (word: number): boolean => !hides || !isLoneHan(vocabulary[word]);
  // Counting documents, not tokens, keeps out a name that one document repeats.
  const { df } = dataset.statistics ?? {};
  const { probabilities, likeliest, distinctive } = rankWords(
    ranked,
    Math.max(shown, DESCRIPTION.labelCandidates),
    isListed,
    df,
  );
  const belonging = (topic: number, word: number): number =>
    weightOf(topic, word) * prevalence[topic] / probabilities[word] || 0;

  const present = likeliest.map((words, topic) =>
    words.filter((word) => isPresent(weightOf(topic, word), weightOf(topic, words[0])))
  );
  const scores = counts &&
    coherences(counts, beforeTrimming.documents!, present.map((words) => words.slice(0, DESCRIPTION.coherenceWords)));

  const candidates = present.map((words, topic) =>
    words.slice(0, DESCRIPTION.labelCandidates).map((word) => ({
      word,
      spelling: vocabulary[word],
      merit: Math.sqrt((df ?? probabilities)[word] * probabilities[word]) * belonging(topic, word) ** 2 *
        (isVague(vocabulary[word]) ? NAMES.vagueness : 1),
    }))
  );
  const ownNames = anchors.map((_, topic) => seeded[topic]?.name);
  const taken = new Set(ownNames.map((name) => name?.toLowerCase()));
  const free = candidates.map((rivals, topic) =>
    ownNames[topic] ? [] : rivals.filter(({ spelling }) => !taken.has(spelling.toLowerCase()))
  );
  const labels = chooseLabels(anchors, free).map((word, topic) => ownNames[topic] ?? vocabulary[word]);
  const names = chooseNames(free, labels, taken);

  return anchors.map((anchor, id) => {
    const spell = (words: number[]): WeightedWord[] =>
      words.slice(0, shown).map((word) => {
        const forms = dataset.text?.forms.get(vocabulary[word]);
        return { word: vocabulary[word], weight: weightOf(id, word), ...forms && { forms } };
      });
    return {
      id,
      name: names[id],
      label: labels[id],
      ...seeded[id] && { seeds: seeded[id].words.map((word) => vocabulary[word]) },
      anchor: vocabulary[anchor],
      anchorScore: ranked.anchorScores[id],
      prevalence: prevalence[id],
      coherence: scores?.[id] ?? null,
      words: spell(likeliest[id]),
      distinctiveWords: spell(distinctive[id]),
    };
  });
}
