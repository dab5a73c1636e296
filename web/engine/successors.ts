// What a person did to the topics, carried over to those of a refit.
import { rankWords } from "../../topics/describe/rankings.ts";
import { partsOf, type TopicModel, wordMatrixOf } from "../../topics/model/topic_model.ts";

const COMPARED_WORDS = 100;

export interface Successor {
  /** The old topic. One that was merged has a successor for each of its parts. */
  topic: number;
  next: number;
  /** Of their leading words, from 0 to 1. */
  overlap: number;
}

/** Pairs the parts of some old topics with some new topics, one to one, the most alike first. */
export function findSuccessors(before: TopicModel, topics: number[], after: TopicModel, free: number[]): Successor[] {
  const { topics: owners, ...parts } = partsOf(before);
  const [olds, news] = [profilesOf({ ...before, ...parts }), profilesOf(after)];
  const pairs = owners.flatMap((topic, part) =>
    !topics.includes(topic) ? [] : free.map((next) => {
      let overlap = 0;
      for (const [word, root] of olds[part]) overlap += root * (news[next].get(word) ?? 0);
      return { topic, part, next, overlap };
    })
  );
  const [takenParts, takenTopics] = [new Set<number>(), new Set<number>()];
  return pairs.sort((a, b) => b.overlap - a.overlap).filter(({ part, next }) =>
    !takenParts.has(part) && !takenTopics.has(next) && takenParts.add(part) && takenTopics.add(next)
  );
}

/** By topic, the roots of its leading words' shares among themselves. */
function profilesOf(model: TopicModel): Map<string, number>[] {
  const { weights, vocabulary, prevalence: { length } } = model;
  return rankWords(wordMatrixOf(model), COMPARED_WORDS, () => true).likeliest.map((words, topic) => {
    const total = words.reduce((sum, word) => sum + weights[word * length + topic], 0);
    return new Map(words.map((word) => [vocabulary[word], Math.sqrt(weights[word * length + topic] / total)]));
  });
}
