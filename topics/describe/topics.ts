import { columnSums } from "../../solvers/matrix/dense.ts";
import { positionsOfLargest } from "../../solvers/matrix/leaders.ts";
import type { Dataset } from "../dataset/dataset.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import { type CountedTopics, topicsFromCounts, type WordMatrix } from "../learn/recovery.ts";
import { type FitState, reorderTopics, type SeededTopic } from "../learn/state.ts";
import type { Origin } from "../model/topic_model.ts";
import { DESCRIPTION } from "./constants.ts";
import type { Topic, WeightedWord } from "../result.ts";
import { coherences } from "./coherence.ts";
import { chooseNames } from "./names/choose.ts";
import { listsOf, type Term, toTerm } from "./names/terms.ts";
import { rankWords } from "./rankings.ts";
import { isPresent, listedWords, withoutLandmarks } from "./shown_words.ts";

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

export interface Described {
  topics: Topic[];
  origins: Origin[];
  /** By topic, what to name it by; none where its name was settled. Until text gives a better name, it is a list of them. */
  terms: Term[][];
}

/** Turns a fit's numbers into topics to read, with `shown` words each. */
export function describeTopics(ranked: RankedTopics, dataset: Dataset, shown: number): Described {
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
): Described {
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

  const anchors = settled.map(({ anchor = "" }, topic) =>
    vocabulary.includes(anchor) && !isLandmark(anchor) ? anchor : vocabulary[distinctive[topic][0]]
  );
  const terms = present.map((words, topic) =>
    settled[topic].name ? [] : words.slice(0, DESCRIPTION.nameCandidates).map((word) => {
      const merit = Math.sqrt((df ?? probabilities)[word] * probabilities[word]) * belonging(topic, word) ** 2;
      return toTerm(vocabulary[word], merit, formsOf?.get(vocabulary[word]));
    })
  );
  const namings = chooseNames(
    settled.map(({ name }, id) =>
      name ? [] : [...listsOf(terms[id]), { name: anchors[id], words: [anchors[id]], score: 0 }]
    ),
    settled.flatMap(({ name }) => name ?? []),
  );
  const origins = settled.map(({ seeds, anchorScore = 0, coherence, naming: kept }, id): Origin => {
    const naming = namings[id] ?? kept;
    return {
      anchor: anchors[id],
      anchorScore,
      coherence: coherence ?? scores?.[id] ?? null,
      ...seeds && { seeds },
      ...naming && { naming },
    };
  });

  const topics = origins.map(({ seeds, anchor, anchorScore, coherence, naming }, id) => {
    const spell = (words: number[]): WeightedWord[] =>
      words.slice(0, shown).map((word) => {
        const forms = formsOf?.get(vocabulary[word]);
        return { word: vocabulary[word], weight: weightOf(id, word), ...forms && { forms } };
      });
    return {
      id,
      name: settled[id].name || naming!.name,
      ...seeds && { seeds },
      anchor,
      anchorScore,
      prevalence: prevalence[id],
      coherence,
      words: spell(likeliest[id]),
      distinctiveWords: spell(distinctive[id]),
    };
  });
  return { topics, origins, terms };
}
