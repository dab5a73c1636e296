// Topics to read, from a model and not from a fit.
import { follow, type Pausable } from "../../core/progress.ts";
import { normalize } from "../../solvers/matrix/dense.ts";
import type { Context } from "../context.ts";
import { loadTools } from "../dataset/lookup.ts";
import { DOCUMENTS_PER_REPORT, type MatchedCollection } from "../tag/matched_collection.ts";
import { type TopicModel, wordMatrixOf } from "../model/topic_model.ts";
import { DEFAULT_WORDS } from "../request/options.ts";
import type { DocumentTopics, Topic } from "../result.ts";
import { coherences } from "./coherence.ts";
import { cuesOf } from "./passage.ts";
import { describeWords, type Settled, type Wording } from "./topics.ts";
import { typicalDocuments } from "./typical.ts";

/** What a model has kept of each topic's description. */
export function settledIn({ names, origins }: TopicModel): Settled[] {
  return names.map((name, topic) => ({ ...origins[topic], name }));
}

/** A coherence that the model has not kept is measured on the collection. */
export function wordingOf(collection: MatchedCollection): Wording {
  const { vocabulary, text, history } = collection.model;
  const counts = collection.knownCounts();
  return {
    vocabulary,
    isText: text !== null,
    forms: collection.forms(),
    df: Float64Array.from(history.spread),
    coherencesOf: (lists) => coherences(counts, counts.rows, lists),
  };
}

/**
 * A model's topics as they are in a collection: with its typical documents, and their shares and numbers of its documents.
 * `listed` saves working the shares out again.
 */
export async function describeInferred(
  collection: MatchedCollection,
  { phases }: Context,
  listed?: Iterable<DocumentTopics>,
): Promise<Topic[]> {
  const { model } = collection;
  const topics = describeWords(wordMatrixOf(model), settledIn(model), DEFAULT_WORDS, wordingOf(collection));
  const { readProse } = await loadTools(model.text, collection.documents);
  const typical = await follow(
    typicalDocuments(collection, collection.meanLength(), topics.map(cuesOf), readProse),
    phases.checkpoint,
  );
  const shares = await follow(meanShares(collection, listed), phases.checkpoint);
  const { documents } = await follow(collection.countTopics(), phases.checkpoint);
  return topics.map((topic, id) => ({
    ...topic,
    prevalence: shares[id],
    documents: documents[id],
    typicalDocuments: typical[id],
  }));
}

function* meanShares(collection: MatchedCollection, listed?: Iterable<DocumentTopics>): Pausable<Float64Array> {
  const sums = new Float64Array(collection.model.names.length);
  let done = 0;
  for (const { topics } of listed ?? collection.entries()) {
    if (done++ % DOCUMENTS_PER_REPORT === 0) yield done / collection.length;
    topics?.forEach((share, topic) => sums[topic] += share);
  }
  if (sums.some((total) => total > 0)) normalize(sums);
  return sums;
}
