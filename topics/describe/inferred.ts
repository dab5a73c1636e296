// Topics to read, from a model and not from a fit.
import type { Context } from "../context.ts";
import { mainTopic, type TopicModel, wordMatrixOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import type { Topic } from "../result.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { PreparedModel } from "../tag/prepared_model.ts";
import { coherences } from "./coherence.ts";
import { describeWords, type Settled, type Wording } from "./topics.ts";
import { withTypicalDocuments } from "./typical.ts";

/** What a model has kept of each topic's description. */
export function settledIn({ names, origins }: TopicModel): Settled[] {
  return names.map((name, topic) => ({ ...origins[topic], name }));
}

/** The same, less each name of Kedge's own in which most words belong to other topics in a later form of the model. */
export function namesThatHold(model: TopicModel, { vocabulary, weights, prevalence }: TopicModel = model): Settled[] {
  const topicOf = (word: number): number =>
    mainTopic(prevalence.map((share, topic) => share * weights[word * prevalence.length + topic]));
  return settledIn(model).map(({ name, ...origin }, topic) => {
    const words = name === origin.naming?.name ? origin.naming!.words : [];
    const own = words.filter((word) => topicOf(vocabulary.indexOf(word)) === topic);
    return 2 * own.length >= words.length ? { ...origin, name } : origin;
  });
}

/** A coherence that the model has not kept is measured on the collection, if there is one. */
export function wordingOf({ vocabulary, text, history }: TopicModel, collection?: MatchedCollection): Wording {
  const counts = collection?.knownCounts();
  return {
    vocabulary,
    isText: text !== null,
    forms: collection?.forms(),
    df: Float64Array.from(history.spread),
    coherencesOf: counts && ((lists) => coherences(counts, counts.rows, lists)),
  };
}

/** With a collection, each topic has typical documents from it. */
export async function describeModel(
  prepared: PreparedModel,
  collection: MatchedCollection | undefined,
  context: Context,
): Promise<Topic[]> {
  const { model } = prepared;
  const { topics } = describeWords(wordMatrixOf(model), settledIn(model), DEFAULT_WORDS, wordingOf(model, collection));
  return collection ? await withTypicalDocuments(topics, prepared, collection, context) : topics;
}
