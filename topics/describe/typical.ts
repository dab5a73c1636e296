import type { Pausable } from "../../core/progress.ts";
import { EntryList } from "../../corpus/entry_list.ts";
import { fromEntries, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { MatchedCollection } from "../model/matched_collection.ts";
import type { TopicModel } from "../model/topic_model.ts";
import { DESCRIPTION } from "../recipe.ts";
import type { TypicalDocument } from "../result.ts";

interface Contender {
  document: number;
  length: number;
  vote: number;
}

/** For each topic, the documents that are most clearly about it, by falling share. No text is listed twice. */
export function* typicalDocuments(collection: MatchedCollection, meanLength: number): Pausable<TypicalDocument[][]> {
  const doubt = DESCRIPTION.doubt * meanLength;
  const lists = shortlist(collection, doubt);
  // In their order, so that each shard is read once.
  const listed = Uint32Array.from(new Set(lists.flat().map(({ document }) => document))).sort();
  const shares = new Map<number, Float64Array | null>();
  for (const document of listed) yield shares.set(document, collection.shares(document)).size / listed.length;
  return lists.map((candidates, topic) =>
    candidates.map(({ document, length }) => {
      const share = shares.get(document)![topic];
      return { document, share, merit: share * length / (length + doubt) };
    })
      // Where a topic has few documents, the others must not fill up its list.
      .filter(({ share }) => share >= DESCRIPTION.leastBelonging)
      .sort((a, b) => b.merit - a.merit).slice(0, DESCRIPTION.typical).sort((a, b) => b.share - a.share)
      .map(({ document, share }) => {
        const [excerpt, metadata] = [collection.excerpt(document)?.replace(/\s+/g, " "), collection.metadata(document)];
        return { id: collection.id(document), share, ...excerpt && { excerpt }, ...metadata && { metadata } };
      })
  );
}

function shortlist(collection: MatchedCollection, doubt: number): Contender[][] {
  const { offsets, indices, values } = belongings(collection.model);
  const lists = collection.model.labels.map((): Contender[] => []);
  const votes = new Float64Array(lists.length);
  /** The vote that gets a document onto each list. */
  const bars = new Float64Array(lists.length);
  const tally = new Float64Array(1);
  const addVotes = (word: number, count: number): void => {
    tally[0] += count;
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) votes[indices[entry]] += count * values[entry];
  };
  for (let document = 0; document < collection.length; document++) {
    votes.fill(0);
    tally[0] = 0;
    collection.eachWord(document, addVotes);
    const length = tally[0];
    for (let topic = 0; topic < votes.length; topic++) {
      const vote = votes[topic] / (length + doubt);
      if (vote <= bars[topic]) continue;
      const list = lists[topic];
      const excerpt = collection.excerpt(document);
      if (excerpt && list.some((other) => collection.excerpt(other.document) === excerpt)) continue;
      list.splice(list.findLastIndex((other) => other.vote >= vote) + 1, 0, { document, length, vote });
      list.length = Math.min(list.length, DESCRIPTION.shortlisted);
      bars[topic] = list[DESCRIPTION.shortlisted - 1]?.vote ?? 0;
    }
  }
  return lists;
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
