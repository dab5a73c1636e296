import { inner, range, scaledToOne } from "./numbers.ts";

/**
 * An exactly separable model, with Q = A R Aᵀ. Each topic has one word of its own. `overlap` is the share of R that is
 * spread evenly: the nearer to 1, the more alike the topics look.
 */
export function plantedModel(random, words, topics, overlap = 0.3) {
  const anchors = range(words).map((word) => [random(), word]).sort(([a], [b]) => a - b).slice(0, topics).map((
    [, word],
  ) => word);
  const owner = new Map(anchors.map((word, topic) => [word, topic]));
  const weightOf = (topic, word) => {
    if (owner.has(word)) return owner.get(word) === topic ? 1 + random() : 0;
    // Two topics at least, and often on a face of the simplex.
    return word % topics === topic || (word + 1) % topics === topic ? 0.2 + random() : random() < 0.3 ? random() : 0;
  };
  const topicWord = range(topics, (topic) => scaledToOne(range(words, (word) => weightOf(topic, word))));
  const prevalence = scaledToOne(range(topics, () => 0.5 + random()));

  const byWord = range(words, (word) => topicWord.map((row) => row[word]));
  const weighted = byWord.map((row) => row.map((value, topic) => value * prevalence[topic]));
  const marginal = byWord.map((row) => inner(row, prevalence));
  const cooccurrence = range(
    words,
    (i) => range(words, (j) => (1 - overlap) * inner(weighted[i], byWord[j]) + overlap * marginal[i] * marginal[j]),
  );
  return { anchors, topicWord, prevalence, cooccurrence };
}

/** Documents by words, with a few common words and many rare ones. */
export function randomCounts(random, documents, words, length = 30) {
  return range(documents, () => {
    const counts = range(words, () => 0);
    for (let left = Math.floor(2 * length * random()); left > 0; left--) counts[Math.floor(words * random() ** 2)]++;
    return counts;
  });
}

export const PETS_AND_MONEY = [...range(3, () => "cat dog pet"), ...range(3, () => "tax bank loan")];
export const TWO_BLOCKS = [[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 1], [0, 0, 1, 1]];

export function toUci(counts) {
  const lines = counts.flatMap((row, d) => row.flatMap((count, w) => count ? [`${d + 1} ${w + 1} ${count}`] : []));
  return [counts.length, counts[0].length, lines.length, ...lines, ""].join("\n");
}
