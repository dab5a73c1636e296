// Documents in groups whose mean shares are known, and how often Kedge's intervals hold those.
import { mine } from "../../mod.ts";
import { range, total } from "./numbers.ts";
import { seeded } from "./random.ts";
import { dirichlet, longTailedTopics } from "./sampling.ts";

/** Groups take these in turn. They differ in the first two topics, and the last is rare in both. */
export const MEAN_SHARES = [[0.45, 0.15, 0.25, 0.13, 0.02], [0.15, 0.45, 0.25, 0.13, 0.02]];
const WORDS = 400;

function draw(random, weights) {
  let left = random();
  return Math.max(weights.findIndex((weight) => (left -= weight) < 0), 0);
}

/** The lower `mixing` is, the fewer topics a document has. A cell is a group's share of a topic, beside the truth. */
export async function plantedCells({ seed, sizes, length, mixing = 0.5 }) {
  const random = seeded(seed), topicWord = longTailedTopics(random, WORDS, 5);
  const documents = sizes.flatMap((size, group) =>
    range(size, () => {
      const shares = dirichlet(random, MEAN_SHARES[group % 2].map((mean) => mixing * mean));
      return { tokens: range(length, () => `w${draw(random, topicWord[draw(random, shares)])}`), metadata: { group } };
    })
  );
  const result = await mine({ documents, topics: 5, by: "group", include: ["matrix"], backend: "cpu" }, { threads: 1 });
  const planted = result.vocabulary.map((word) => Number(word.slice(1)));
  const nearest = topicWord.map((truth) => {
    const errors = result.topicWord.map((row) => total(row.map((weight, at) => Math.abs(weight - truth[planted[at]]))));
    return errors.indexOf(Math.min(...errors));
  });
  return result.groupings[0].values.flatMap(({ value, documents, shares, low, high }) =>
    nearest.map((found, topic) => {
      const truth = MEAN_SHARES[value % 2][topic];
      const isCovered = low[found] <= truth && truth <= high[found];
      return { documents, topic, truth, share: shares[found], low: low[found], high: high[found], isCovered };
    })
  );
}

export const coverage = (cells) => cells.filter(({ isCovered }) => isCovered).length / cells.length;
