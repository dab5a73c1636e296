// A model's topics by their likeliest words, and how alike that makes them.
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import { type TopicModel, wordMatrixOf } from "../model/topic_model.ts";
import { type Rankings, rankWords } from "./rankings.ts";
import { isPresent, listedWords } from "./shown_words.ts";

/** Up to `count` words for each topic, among those that are shown and have a real part in it. */
export function leadingWords(model: TopicModel, count: number): Omit<Rankings, "distinctive"> {
  const { weights, vocabulary, text, prior: { length: topics } } = model;
  const { probabilities, likeliest } = rankWords(wordMatrixOf(model), count, listedWords(vocabulary, text !== null));
  return {
    probabilities,
    likeliest: likeliest.map((words, topic) =>
      words.filter((word) => isPresent(weights[word * topics + topic], weights[words[0] * topics + topic]))
    ),
  };
}

/** By word: the topics that have it among their `likeliest`, each with the root of its share of those. */
function rootsOf(
  { weights, vocabulary }: TopicModel,
  likeliest: number[][],
): Map<string, { topic: number; root: number }[]> {
  const users = new Map<string, { topic: number; root: number }[]>();
  likeliest.forEach((words, topic) => {
    const weightOf = (word: number): number => weights[word * likeliest.length + topic];
    const total = words.reduce((sum, word) => sum + weightOf(word), 0);
    for (const word of words) {
      if (!users.has(vocabulary[word])) users.set(vocabulary[word], []);
      users.get(vocabulary[word])!.push({ topic, root: Math.sqrt(weightOf(word) / total) });
    }
  });
  return users;
}

export type Ranked = [model: TopicModel, likeliest: number[][]];

/** The Bhattacharyya coefficients of two models' topics, or of one model's with each other, from 0 to 1. */
export function wordOverlaps(first: Ranked, second: Ranked = first): DenseMatrix {
  const overlaps = zeros(first[1].length, second[1].length);
  const others = rootsOf(...second);
  for (const [word, users] of rootsOf(...first)) {
    for (const b of others.get(word) ?? []) {
      for (const a of users) overlaps.values[a.topic * overlaps.cols + b.topic] += a.root * b.root;
    }
  }
  return overlaps;
}
