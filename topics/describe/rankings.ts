import type { WordMatrix } from "../fit/recovery.ts";

/** For each topic, the words with the highest merits so far. Among equals, the earlier word comes first. */
class Leaders {
  /** The merit that a word must pass to be worth offering. */
  readonly bars: Float64Array;
  readonly #lists: { word: number; merit: number }[][];
  readonly #length: number;

  constructor(topics: number, length: number) {
    this.bars = new Float64Array(topics).fill(-Infinity);
    this.#lists = Array.from({ length: topics }, () => []);
    this.#length = length;
  }

  offer(topic: number, word: number, merit: number): void {
    if (this.#lists[topic].push({ word, merit }) === 2 * this.#length) {
      this.bars[topic] = this.#prune(topic).at(-1)!.merit;
    }
  }

  words(): number[][] {
    return this.#lists.map((_, topic) => this.#prune(topic).map(({ word }) => word));
  }

  #prune(topic: number): { word: number; merit: number }[] {
    return this.#lists[topic] = this.#lists[topic].sort((a, b) => b.merit - a.merit || a.word - b.word).slice(
      0,
      this.#length,
    );
  }
}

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
  const [likeliest, distinctive] = [0, 1].map(() => new Leaders(cols, length));
  const [weightBars, meritBars] = [likeliest.bars, distinctive.bars];
  const rank = (word: number): void => {
    let probability = 0;
    for (let topic = 0; topic < cols; topic++) probability += values[word * cols + topic] * prevalence[topic];
    probabilities[word] = probability;
    if (!isListed(word)) return;
    const scale = probability && Math.sqrt((spread ?? probabilities)[word]) / probability;
    for (let topic = 0; topic < cols; topic++) {
      const weight = values[word * cols + topic];
      const merit = weight * prevalence[topic] * scale;
      if (weight > weightBars[topic]) likeliest.offer(topic, word, weight);
      if (merit > meritBars[topic]) distinctive.offer(topic, word, merit);
    }
  };
  for (let word = 0; word < rows; word++) rank(word);
  return { probabilities, likeliest: likeliest.words(), distinctive: distinctive.words() };
}
