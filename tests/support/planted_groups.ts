// Documents in groups whose mean shares are known, and how often Kedge's intervals hold those.
import { infer, mine } from "../../mod.ts";
import { range } from "./numbers.ts";
import { seeded } from "./random.ts";
import { dirichlet, longTailedTopics } from "./sampling.ts";

/** Groups take these in turn. They differ in the first two topics, and the last is rare in both. */
export const MEAN_SHARES = [[0.45, 0.15, 0.25, 0.13, 0.02], [0.15, 0.45, 0.25, 0.13, 0.02]];
const WORDS = 400;

function draw(random, weights) {
  let left = random();
  return Math.max(weights.findIndex((weight) => (left -= weight) < 0), 0);
}

/**
 * A cell is a group's share of a topic, beside the truth: the mean share that the model gives 20,000 other documents from
 * the group's source. The lower `mixing` is, the fewer topics a document has. An author's documents have one mix.
 */
export async function plantedCells({ seed, sizes, length, mixing = 0.5, perAuthor = 1, unit }) {
  const random = seeded(seed), topicWord = longTailedTopics(random, WORDS, 5);
  const write = (sizes, perAuthor) =>
    sizes.flatMap((size, group) =>
      range(size / perAuthor, (author) => {
        const shares = dirichlet(random, MEAN_SHARES[group % 2].map((mean) => mixing * mean));
        return range(perAuthor, () => ({
          tokens: range(length, () => `w${draw(random, topicWord[draw(random, shares)])}`),
          metadata: { group, author: `${group} ${author}` },
        }));
      }).flat()
    );
  const request = { topics: 5, by: "group", unit, include: ["model"], backend: "cpu" };
  const { groupings, model } = await mine({ documents: write(sizes, perAuthor), ...request }, { threads: 1 });
  const { groupings: [sources] } = await infer({ model, documents: write([20_000, 20_000], 1), by: "group" });
  // Topics come by falling prevalence, so the last is the rare one.
  return groupings[0].values.flatMap(({ value, documents, low, high }) =>
    sources.values[value % 2].shares.map((truth, topic) => ({
      documents,
      topic,
      truth,
      low: low[topic],
      high: high[topic],
    }))
  );
}

export const coverage = (cells) =>
  cells.filter(({ truth, low, high }) => low <= truth && truth <= high).length / cells.length;
