// What a person did to the topics, carried over to those of a refit.
import { leadingWords, type Ranked, wordOverlaps } from "../../topics/describe/leading_words.ts";
import { partsOf, type TopicModel } from "../../topics/model/topic_model.ts";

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
  const [olds, news] = [{ ...before, ...parts }, after].map((
    model,
  ): Ranked => [model, leadingWords(model, COMPARED_WORDS).likeliest]);
  const { cols, values } = wordOverlaps(olds, news);
  const pairs = owners.flatMap((topic, part) =>
    topics.includes(topic) ? free.map((next) => ({ topic, part, next, overlap: values[part * cols + next] })) : []
  );
  const [takenParts, takenTopics] = [new Set<number>(), new Set<number>()];
  return pairs.sort((a, b) => b.overlap - a.overlap).filter(({ part, next }) =>
    !takenParts.has(part) && !takenTopics.has(next) && takenParts.add(part) && takenTopics.add(next)
  );
}
