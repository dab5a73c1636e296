// A seeded topic must be about its seeds, and should disturb the others no more than it has to. So it is, in this order
// of preference: a topic that the data has anyway; a narrow one, cut out of the others; or one that seeds steer to.
import { listSome, plural, type Warning } from "../../../core/errors.ts";
import { columnSums, type DenseMatrix, rowOf, sum } from "../../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../../solvers/matrix/leaders.ts";
import type { Dataset } from "../../dataset/dataset.ts";
import { inFull, isLandmark } from "../../dataset/landmark_words.ts";
import { SEED_PLACING } from "../../recipe.ts";
import { mergeDown } from "../refined/merging.ts";
import { type FitState, reorderTopics, type SeededTopic } from "../state.ts";
import { carveTopic, tokensAround } from "./carving.ts";

type Counted = Extract<Dataset, { cooccurrence?: undefined }>;

/** A seeded topic, and the tokens in the rows that hold any of its seeds. */
interface Claim {
  topic: SeededTopic;
  around: number;
}

/** `fit` finds the `wanted` number of topics, the first of them steered by the seeds that it is given. */
export async function placeSeeds(
  seeded: SeededTopic[],
  dataset: Counted,
  wanted: number,
  fit: (seeded: SeededTopic[]) => Promise<FitState>,
  warnings: Warning[],
): Promise<FitState> {
  const claims = tokensAround(dataset.counts, seeded).map((around, at): Claim => ({ topic: seeded[at], around }));
  const averageTopic = sum(dataset.statistics.tf) / wanted;
  let steering = claims;
  let state: FitState | undefined;
  const hasRoom = seeded.length <= SEED_PLACING.fewSeeded * wanted;
  if (hasRoom) {
    state = adoptTopics(await fit([]), claims, dataset);
    const isPlaced = ({ topic }: Claim): boolean => state!.seeded.includes(topic);
    const isWide = ({ around }: Claim): boolean => around > SEED_PLACING.narrow * averageTopic;
    steering = claims.filter((claim) => isPlaced(claim) || isWide(claim));
    if (!steering.every(isPlaced)) state = undefined;
  }
  if (!state) {
    const steered = await fit(steering.map(({ topic }) => topic));
    const sizes = columnSums(steered.counts);
    // Where the user draws the whole map, each topic must be broader than its seeds.
    const isTrue = (topic: SeededTopic, column: number): boolean =>
      isAbout(topic, steered.counts, column, dataset) ||
      (!hasRoom && sizes[column] <= SEED_PLACING.steered * steering[column].around);
    state = withSeeded(
      steered,
      new Map([...steered.seeded.entries()].filter(([column, topic]) => isTrue(topic, column))),
    );
  }

  for (const topic of seeded.filter((topic) => !state!.seeded.includes(topic))) {
    const { cols } = state.counts;
    if (cols - state.seeded.length >= 2) {
      state = carveTopic(mergeDown(state, cols - 1), topic, dataset);
      continue;
    }
    const spelt = topic.words.map((word) => dataset.vocabulary[word]);
    const words = spelt.some(isLandmark) ? "what a description says" : listSome(spelt);
    const message =
      `Too few documents hold ${words} for one of ${plural(cols, "topic")} to be about them, so no topic ` +
      "has those seeds; ask for more topics, or add more frequent seeds";
    warnings.push({ code: "unknown-seeds", message });
  }
  return state;
}

/** Gives each claim the topic that is about its seeds already, if there is one. */
function adoptTopics(state: FitState, claims: Claim[], dataset: Counted): FitState {
  const { tf } = dataset.statistics;
  const { counts } = state;
  const sizes = columnSums(counts);
  const homes = new Map<number, SeededTopic>();
  for (const { topic, around } of claims) {
    const uses = sizes.map((_, column) => topic.words.reduce((total, word) => total + rowOf(counts, word)[column], 0));
    const [home] = positionsOfLargest(uses, 1);
    const isAtHome = (word: number): boolean => rowOf(counts, word)[home] >= SEED_PLACING.atHome * tf[word];
    const fits = topic.words.every(isAtHome) && sizes[home] <= SEED_PLACING.adopted * around;
    if (fits && !homes.has(home) && isAbout(topic, counts, home, dataset)) homes.set(home, topic);
  }
  const anchors = state.anchors.map((anchor, column) =>
    homes.get(column)?.words.reduce((a, b) => tf[b] > tf[a] ? b : a) ?? anchor
  );
  return withSeeded({ ...state, anchors }, homes);
}

/** Whether a seed is the likeliest word of a topic, or most rows of that topic would hold one. */
function isAbout(
  { words }: SeededTopic,
  { rows, cols, values }: DenseMatrix,
  column: number,
  dataset: Counted,
): boolean {
  const weights = new Float64Array(rows).map((_, word) => values[word * cols + column]);
  const full = inFull(weights, dataset.vocabulary);
  const uses = words.reduce((total, word) => total + full[word], 0);
  const usesInRow = uses / sum(weights) * sum(dataset.statistics.tf) / dataset.counts.rows;
  return words.includes(positionsOfLargest(weights, 1)[0]) || Math.exp(-usesInRow) < 1 / 2;
}

/** `homes` has the seeds of some columns, which become the first. */
function withSeeded(state: FitState, homes: Map<number, SeededTopic>): FitState {
  const others = [...state.anchors.keys()].filter((column) => !homes.has(column));
  return { ...reorderTopics(state, [...homes.keys(), ...others]), seeded: [...homes.values()] };
}
