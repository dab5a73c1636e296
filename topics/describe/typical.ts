import { EntryList } from "../../corpus/entry_list.ts";
import { excerptOf } from "../../corpus/text/documents.ts";
import { fromEntries, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Bag } from "../../solvers/shares/topic_shares.ts";
import type { Context } from "../context.ts";
import { loadTools } from "../dataset/lookup.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { PreparedModel } from "../tag/prepared_model.ts";
import { findShares } from "../tag/shares.ts";
import type { TopicModel } from "../model/topic_model.ts";
import { DESCRIPTION } from "./constants.ts";
import type { Topic } from "../result.ts";
import { cuesOf, typicalPassage } from "./passage.ts";

interface Candidate {
  document: number;
  length: number;
  vote: number;
  opening: string;
}

/** Is told how many of a document's words vote for each topic. */
export type OnVotes = (document: number, words: Bag, votes: Float64Array) => void;

/** The topics, each with the documents that are most clearly about it, by falling share. No text is listed twice. */
export async function withTypicalDocuments(
  topics: Topic[],
  prepared: PreparedModel,
  collection: MatchedCollection,
  { runtime, phases }: Context,
  meanLength: number = collection.countTokens().known / collection.length,
  onVotes?: OnVotes,
): Promise<Topic[]> {
  const { model } = prepared;
  const { readProse } = await loadTools(model.text, collection.documents);
  const doubt = DESCRIPTION.doubt * meanLength;
  const lists = shortlist(model, collection, doubt, onVotes);
  // In their order, so that each shard is read once.
  const chosen = [...new Set(lists.flat().map(({ document }) => document))].sort((a, b) => a - b);
  const shares = new Map<number, Float64Array>();
  for (const { document, found } of findShares(prepared, collection, runtime, { chosen })) {
    shares.set(document, found!.shares);
    await phases.checkpoint();
  }
  return topics.map((topic, id) => {
    const cues = cuesOf(topic);
    const typicalDocuments = lists[id].map(({ document, length }) => {
      const share = shares.get(document)![id];
      return { document, share, merit: share * length / (length + doubt) };
    })
      // Where a topic has few documents, the others must not fill up its list.
      .filter(({ share }) => share >= DESCRIPTION.leastBelonging)
      .sort((a, b) => b.merit - a.merit).slice(0, DESCRIPTION.typical).sort((a, b) => b.share - a.share)
      .map(({ document, share }) => {
        const [text, metadata] = [collection.text(document), collection.metadata(document)];
        const excerpt = text &&
          typicalPassage(readProse(text), cues, bestPart(model, collection, document, id)).replace(/\s+/g, " ");
        return { id: collection.id(document), share, ...excerpt && { excerpt }, ...metadata && { metadata } };
      });
    return { ...topic, typicalDocuments };
  });
}

/** Around which passage a long document has most of a topic, as shares of its length. */
function bestPart(
  { weights, prevalence }: TopicModel,
  collection: MatchedCollection,
  document: number,
  topic: number,
): [from: number, to: number] {
  const votes = new Float64Array(collection.passages(document));
  if (votes.length === 1) return [0, 1];
  for (let passage = 0; passage < votes.length; passage++) {
    const { words, counts } = collection.wordsOf(document, passage);
    words.forEach((word, at) => {
      let total = 0;
      for (let other = 0; other < prevalence.length; other++) {
        total += weights[word * prevalence.length + other] * prevalence[other];
      }
      votes[passage] += counts[at] * weights[word * prevalence.length + topic] / total;
    });
  }
  const best = votes.reduce((best, vote, passage) => vote > votes[best] ? passage : best, 0);
  // Passages are equal in words and not in characters, so the neighbours are searched too.
  return [Math.max(best - 1, 0) / votes.length, Math.min(best + 2, votes.length) / votes.length];
}

function shortlist(model: TopicModel, collection: MatchedCollection, doubt: number, onVotes?: OnVotes): Candidate[][] {
  const voters = belongings(model);
  const lists = model.names.map((): Candidate[] => []);
  const votes = new Float64Array(lists.length);
  /** The vote that gets a document onto each list. */
  const bars = new Float64Array(lists.length);
  for (let document = 0; document < collection.length; document++) {
    if (collection.isMuted(document)) continue;
    const bag = collection.wordsOf(document);
    const length = countVotes(bag, voters, votes);
    onVotes?.(document, bag, votes);
    for (let topic = 0; topic < votes.length; topic++) {
      const vote = votes[topic] / (length + doubt);
      if (vote <= bars[topic]) continue;
      const list = lists[topic];
      const opening = excerptOf(collection.text(document) ?? "");
      if (opening && list.some((other) => other.opening === opening)) continue;
      list.splice(list.findLastIndex((other) => other.vote >= vote) + 1, 0, { document, length, vote, opening });
      list.length = Math.min(list.length, DESCRIPTION.shortlisted);
      bars[topic] = list[DESCRIPTION.shortlisted - 1]?.vote ?? 0;
    }
  }
  return lists;
}

/** Returns how many words there are. */
function countVotes({ words, counts }: Bag, { offsets, indices, values }: SparseMatrix, votes: Float64Array): number {
  let length = 0;
  votes.fill(0);
  for (let at = 0; at < words.length; at++) {
    const count = counts[at], end = offsets[words[at] + 1];
    for (let entry = offsets[words[at]]; entry < end; entry++) votes[indices[entry]] += count * values[entry];
    length += count;
  }
  return length;
}

/** Words by topics: P(topic | word), where that is large enough to vote. */
function belongings({ weights, prevalence, vocabulary }: TopicModel): SparseMatrix {
  const topics = prevalence.length;
  const entries = new EntryList(Infinity);
  for (let word = 0; word < vocabulary.length; word++) {
    let total = 0;
    for (let topic = 0; topic < topics; topic++) total += weights[word * topics + topic] * prevalence[topic];
    for (let topic = 0; topic < topics; topic++) {
      const part = weights[word * topics + topic] * prevalence[topic];
      if (part > DESCRIPTION.leastBelonging * total) entries.push(word, topic, part / total);
    }
  }
  return fromEntries(vocabulary.length, topics, entries.entries());
}
