import { Leaders } from "../../solvers/matrix/leaders.ts";
import type { WordMatrix } from "../learn/recovery.ts";

export interface Rankings {
  /** P(word). */
  probabilities: Float64Array;
  /** For each topic, by P(word | topic). */
  likeliest: number[][];
  /** For each topic, by the word's spread times P(topic | word)². */
  distinctive: number[][];
}

/** Each topic's first `length` words among those that are `listed`. Without `spread`, that is P(word). */
export function rankWords(
  { wordTopic: { rows, cols, values }, prevalence }: WordMatrix,
  length: number,
  isListed: (word: number) => boolean,
  spread?: Float64Array,
): Rankings {
  const probabilities = new Float64Array(rows);
  const [likeliest, distinctive] = [0, 1].map(() => Array.from({ length: cols }, () => new Leaders(length)));
  const [weightBars, meritBars] = [0, 1].map(() => new Float64Array(cols).fill(-Infinity));
  const rank = (word: number): void => {
    let probability = 0;
    for (let topic = 0; topic < cols; topic++) probability += values[word * cols + topic] * prevalence[topic];
    probabilities[word] = probability;
    if (!isListed(word)) return;
    const scale = probability && Math.sqrt((spread ?? probabilities)[word]) / probability;
    for (let topic = 0; topic < cols; topic++) {
      const weight = values[word * cols + topic];
      const merit = weight * prevalence[topic] * scale;
      if (weight > weightBars[topic]) weightBars[topic] = likeliest[topic].offer(word, weight);
      if (merit > meritBars[topic]) meritBars[topic] = distinctive[topic].offer(word, merit);
    }
  };
  for (let word = 0; word < rows; word++) rank(word);
  const wordsOf = (lists: Leaders[]): number[][] => lists.map((leaders) => leaders.positions());
  return { probabilities, likeliest: wordsOf(likeliest), distinctive: wordsOf(distinctive) };
}
