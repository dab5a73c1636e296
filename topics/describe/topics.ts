import { columnSums } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import { type CountedTopics, topicsFromCounts, type WordMatrix } from "../learn/recovery.ts";
import { type FitState, reorderTopics, type SeededTopic } from "../learn/state.ts";
import type { Origin } from "../model/topic_model.ts";
import { DESCRIPTION, NAMES } from "./constants.ts";
import type { Topic, WeightedWord } from "../result.ts";
import { coherences } from "./coherence.ts";
import { chooseNames } from "./names.ts";
import { rankWords } from "./rankings.ts";
import { isPresent, listedWords, withoutLandmarks } from "./shown_words.ts";
import { isVague } from "./vague_words.ts";

/** A fit's topics as probabilities, in the order in which they are shown. */
export interface RankedTopics extends CountedTopics {
  anchors: number[];
  anchorScores: number[];
  seeded: (SeededTopic | undefined)[];
  stability?: number[];
}

/** By falling prevalence; or for the classic method, in the order of their anchors. It uses up the state's counts. */
export function rankTopics(state: FitState): RankedTopics {
  const { method, counts, smoothing, seeded, stability } = state;
  const order = method === "refined" ? positionsOfLargest(columnSums(counts), counts.cols) : [...state.anchors.keys()];
  const { anchors, anchorScores } = reorderTopics(state, order);
  return {
    ...topicsFromCounts(counts, smoothing),
    anchors,
    anchorScores,
    seeded: order.map((topic) => seeded[topic]),
    stability: stability && order.map((topic) => stability[topic]),
  };
}

/** What a topic's description is to keep. The rest is worked out. */
export type Settled = Partial<Origin & Pick<Topic, "name">>;

/** What is known of the words that some topics are made of. */
export interface Wording {
  vocabulary: string[];
  isText: boolean;
  /** By word: how many documents have it. */
  df?: Float64Array;
  forms?: ReadonlyMap<string, string[]>;
  /** The coherence of each list of words. */
  coherencesOf?(lists: number[][]): number[];
}

export function originOf({ anchor, anchorScore, coherence, seeds }: Topic): Origin {
  return { anchor, anchorScore, coherence, ...seeds && { seeds } };
}

/** Turns a fit's numbers into topics to read, with `shown` words each. */
export function describeTopics(ranked: RankedTopics, dataset: Dataset, shown: number): Topic[] {
  const { vocabulary, counts, statistics, text, size, beforeTrimming = size } = dataset;
  const settled = ranked.anchors.map((anchor, topic): Settled => {
    const { name, words } = ranked.seeded[topic] ?? {};
    const seeds = words?.map((word) => vocabulary[word]).filter((word) => !isLandmark(word));
    return { anchor: vocabulary[anchor], anchorScore: ranked.anchorScores[topic], seeds, name };
  });
  return describeWords(ranked, settled, shown, {
    vocabulary,
    isText: text !== undefined,
    df: statistics?.df,
    forms: text?.forms,
    coherencesOf: counts && ((lists) => coherences(counts, beforeTrimming.documents!, lists)),
  });
}

/** A topic with no anchor of its own has its most distinctive word for one. */
export function describeWords(
  given: WordMatrix,
  settled: Settled[],
  shown: number,
  { vocabulary, isText, df, forms: formsOf, coherencesOf }: Wording,
): Topic[] {
  const ranked = withoutLandmarks(given, vocabulary);
  const { prevalence, wordTopic } = ranked;
  const weightOf = (topic: number, word: number): number => wordTopic.values[word * wordTopic.cols + topic];
  // Counting documents, not tokens, keeps out a name that one document repeats.
  const { probabilities, likeliest, distinctive } = rankWords(
    ranked,
    Math.max(shown, DESCRIPTION.nameCandidates),
    listedWords(vocabulary, isText),
    df,
  );
  const belonging = (topic: number, word: number): number =>
    weightOf(topic, word) * prevalence[topic] / probabilities[word] || 0;

  const present = likeliest.map((words, topic) =>
    words.filter((word) => isPresent(weightOf(topic, word), weightOf(topic, words[0])))
  );
  const scores = coherencesOf?.(present.map((words) => words.slice(0, DESCRIPTION.coherenceWords)));

  const candidates = present.map((words, topic) =>
    words.slice(0, DESCRIPTION.nameCandidates).map((word) => ({
      spelling: vocabulary[word],
      merit: Math.sqrt((df ?? probabilities)[word] * probabilities[word]) * belonging(topic, word) ** 2 *
        (isVague(vocabulary[word]) ? NAMES.vagueness : 1),
    }))
  );
  const taken = new Set(settled.map(({ name }) => name?.toLowerCase()));
  const free = candidates.map((rivals, topic) =>
    settled[topic].name ? [] : rivals.filter(({ spelling }) => !taken.has(spelling.toLowerCase()))
  );
  const anchors = settled.map(({ anchor = "" }, topic) =>
    vocabulary.includes(anchor) && !isLandmark(anchor) ? anchor : vocabulary[distinctive[topic][0]]
  );
  const names = chooseNames(free, anchors, taken, settled.map(({ name }) => name));

  return settled.map(({ seeds, anchorScore = 0, coherence }, id) => {
    const spell = (words: number[]): WeightedWord[] =>
      words.slice(0, shown).map((word) => {
        const forms = formsOf?.get(vocabulary[word]);
        return { word: vocabulary[word], weight: weightOf(id, word), ...forms && { forms } };
      });
    return {
      id,
      name: names[id],
      ...seeds && { seeds },
      anchor: anchors[id],
      anchorScore,
      prevalence: prevalence[id],
      coherence: coherence ?? scores?.[id] ?? null,
      words: spell(likeliest[id]),
      distinctiveWords: spell(distinctive[id]),
    };
  });
}
