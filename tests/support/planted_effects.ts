// Corpora in which it is known which trends and effects exist, and which of them Kedge reports.
import { planAnalyses } from "../../topics/ask/analyses.ts";
import { startJob } from "../../topics/context.ts";
import { range, scaledToOne, total } from "./numbers.ts";
import { seeded } from "./random.ts";
import { mineFully, runtime } from "./runtime.ts";
import { dirichlet, longTailedTopics } from "./sampling.ts";

const WORDS = 400;
const SHARES = [0.15, 0.15, 0.15, 0.15, 0.2, 0.12, 0.06, 0.02];
const REGIONS = ["north", "south", "east", "west"];

function draw(random, weights, sum = total(weights)) {
  let left = random() * sum;
  return Math.max(weights.findIndex((weight) => (left -= weight) < 0), 0);
}

/**
 * Two years of documents on eight topics. The south comes later than the other regions, whatever is planted.
 *
 * - `trend` is the share that goes from topic 1 to topic 0, between the first day and the last.
 * - `effect` is the share that goes from topic 3 to topic 2 in the east.
 * - `gloom` is the chance that a document which is mostly topic 4 gets one star, whatever it would have got.
 * - `growth` is how many times as long the last documents are as the first.
 * - `copies` is how often one document in fifty is sent again on its day.
 */
export function plantedCorpus(
  { seed, size = 1000, length = 25, mixing = 0.5, trend = 0, effect = 0, gloom = 0, growth = 1, copies = 0 },
) {
  const random = seeded(seed), topicWord = longTailedTopics(random, WORDS, SHARES.length);
  const documents = range(size, () => {
    const time = random(), region = REGIONS[draw(random, [0.45, 0.6 * time ** 2, 0.3, 0.04])];
    const [byTime, byRegion] = [trend * (time - 0.5), region === "east" ? effect : 0];
    const means = SHARES.map((share, topic) => share + ([byTime, -byTime, byRegion, -byRegion][topic] ?? 0));
    const shares = dirichlet(random, scaledToOne(means).map((mean) => mixing * mean));
    const tokens = range(
      Math.round(length * growth ** time),
      () => `w${draw(random, topicWord[draw(random, shares, 1)], 1)}`,
    );
    const rating = shares[4] > 0.5 && random() < gloom ? 1 : 1 + draw(random, [5, 3, 5, 15, 72]);
    const date = new Date(Date.UTC(2023, 0, 1 + Math.floor(731 * time))).toISOString().slice(0, 10);
    const document = { tokens, metadata: { date, region, rating, price: Number((1 / random() ** 0.5).toFixed(2)) } };
    return range(random() < 0.02 ? 1 + copies : 1, () => document);
  }).flat();
  return { documents, topicWord };
}

/**
 * Fits a corpus. `ask(by)` then gives the answers, and their findings as "date higher 0", "rating lower 4" or "effect of
 * east higher 2", by planted topic.
 */
export async function plantedFit(settings) {
  const { documents, topicWord } = plantedCorpus(settings);
  const request = { documents, topics: SHARES.length, include: ["matrix", "documents"], backend: "cpu" };
  const { result, model, collection, tags } = await mineFully(request, { threads: 1 }, { keepsRows: true });
  const words = result.vocabulary.map((word) => Number(word.slice(1)));
  const planted = result.topicWord.map((row) => {
    const errors = topicWord.map((truth) => total(row.map((weight, at) => Math.abs(weight - truth[words[at]]))));
    return errors.indexOf(Math.min(...errors));
  });
  const spell = (subject, estimates = []) =>
    estimates.filter(({ direction }) => direction).map(({ topic, direction }) =>
      `${subject} ${direction} ${planted[topic]}`
    );
  async function ask(by) {
    const analyse = await planAnalyses(collection.documents, { by }, startJob(runtime));
    const answers = await analyse({ model, collection, tags });
    const findings = [
      ...answers.groupings.flatMap(({ column, trends, means }) => spell(column, trends ?? means?.topics)),
      ...answers.effects?.flatMap(({ column, value, topics }) => spell(`effect of ${value ?? column}`, topics)) ?? [],
    ];
    return { ...result, ...answers, findings };
  }
  return { planted, ask };
}
