// A model's topics to read, where no fit has just described them.
import { settledIn, wordingOf } from "../../topics/describe/inferred.ts";
import { describeWords } from "../../topics/describe/topics.ts";
import { editModel, findTopic } from "../../topics/model/edit.ts";
import { type TopicModel, wordMatrixOf } from "../../topics/model/topic_model.ts";
import { DEFAULT_WORDS } from "../../topics/request/options.ts";
import type { Topic } from "../../topics/result.ts";

export function topicsOf(model: TopicModel, words = DEFAULT_WORDS): Topic[] {
  const { topics } = describeWords(wordMatrixOf(model), settledIn(model), words, wordingOf(model));
  return topics.map((topic) => ({ ...topic, documents: model.history.tally?.topics[topic.id] }));
}

/** One of these at a time. Each topic is an id or a name. */
export interface Edit {
  rename?: [topic: number | string, name: string][];
  merge?: (number | string)[];
  remove?: (number | string)[];
}

/** What `earlier` says of the topics' documents is carried over. */
export function edit(
  before: TopicModel,
  { rename = [], merge, remove = [] }: Edit,
  earlier: Topic[],
): [TopicModel, Topic[]] {
  // Unlike a flag, a call can tell the name "3" from the id 3.
  const find = (option: string) => (topic: number | string): number =>
    before.names.includes(topic as string)
      ? before.names.indexOf(topic as string)
      : findTopic(before.names, String(topic), option);
  const [merged, removed] = [merge?.map(find("merge")) ?? [], remove.map(find("remove"))];
  const model = editModel(before, {
    rename: Object.fromEntries(rename.map(([topic, name]) => [find("rename")(topic), name])),
    merge: merge && [merged],
    remove: removed,
  });
  const left = earlier.filter(({ id }) =>
    !removed.includes(id) && (!merged.includes(id) || id === Math.min(...merged))
  );
  const topics = topicsOf(model, Math.max(...earlier.map(({ words }) => words.length), 1)).map((topic) => {
    const { id, documents, typicalDocuments } = left[topic.id];
    if (!merged.includes(id)) {
      return { ...left[topic.id], id: topic.id, name: topic.name, prevalence: topic.prevalence };
    }
    const sum = earlier.reduce((sum, { id, documents = 0 }) => merged.includes(id) ? sum + documents : sum, 0);
    return { ...topic, documents: documents === undefined ? undefined : sum, typicalDocuments };
  });
  return [model, topics];
}

/** A notebook shows a model unasked, and is shared, so the other cells of the typical rows stay out. */
export function withoutCells(topic: Topic): Topic {
  return { ...topic, typicalDocuments: topic.typicalDocuments?.map(({ metadata: _, ...row }) => row) };
}
