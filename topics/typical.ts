import { EntryList } from "../corpus/entry_list.ts";
import { fromEntries, type SparseMatrix } from "../solvers/sparse.ts";
import type { MatchedCollection } from "./collection.ts";
import type { TypicalDocument } from "./result.ts";
import type { TopicModel } from "./topic_model.ts";

const SHOWN = 5;
/** Working out every document's shares would take as long as the fit, so each topic shortlists this many by a vote. */
const SHORTLISTED = 6;
/** A word votes for the topics that have this much of it. */
const LEAST_BELONGING = 0.1;
/** A few words can be all of one topic by chance, so a document counts as longer by this share of the mean length. */
const DOUBT = 0.25;

interface Candidate {
  document: number;
  length: number;
  vote: number;
}

/** For each topic, the documents that are most clearly about it, by falling share. No text is listed twice. */
export function typicalDocuments(collection: MatchedCollection): TypicalDocument[][] {
  const { lists, doubt } = shortlist(collection);
  const shares = new Map<number, Float64Array>();
  return lists.map((candidates, topic) =>
    candidates.map(({ document, length }) => {
      if (!shares.has(document)) shares.set(document, collection.shares(document)!);
      const share = shares.get(document)![topic];
      return { document, share, merit: share * length / (length + doubt) };
    })
      // Where a topic has few documents, the others must not fill up its list.
      .filter(({ share }) => share >= LEAST_BELONGING)
      .sort((a, b) => b.merit - a.merit).slice(0, SHOWN).sort((a, b) => b.share - a.share)
      .map(({ document, share }) => {
        const [excerpt, metadata] = [collection.excerpt(document)?.replace(/\s+/g, " "), collection.metadata(document)];
        return { id: collection.id(document), share, ...excerpt && { excerpt }, ...metadata && { metadata } };
      })
  );
}

function shortlist(collection: MatchedCollection): { lists: Candidate[][]; doubt: number } {
  const { offsets, indices, values } = belongings(collection.model);
  const lengths = new Float64Array(collection.length);
  let [tokens, used] = [0, 0];
  for (let document = 0; document < lengths.length; document++) {
    collection.eachWord(document, (_, count) => lengths[document] += count);
    tokens += lengths[document];
    used += Math.sign(lengths[document]);
  }
  const doubt = DOUBT * tokens / used;

  const lists = collection.model.labels.map((): Candidate[] => []);
  const votes = new Float64Array(lists.length);
  const addVotes = (word: number, count: number): void => {
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) votes[indices[entry]] += count * values[entry];
  };
  lengths.forEach((length, document) => {
    votes.fill(0);
    collection.eachWord(document, addVotes);
    for (let topic = 0; topic < votes.length; topic++) {
      const [list, vote] = [lists[topic], votes[topic] / (length + doubt)];
      if (vote <= (list[SHORTLISTED - 1]?.vote ?? 0)) continue;
      const excerpt = collection.excerpt(document);
      if (excerpt && list.some((other) => collection.excerpt(other.document) === excerpt)) continue;
      list.splice(list.findLastIndex((other) => other.vote >= vote) + 1, 0, { document, length, vote });
      list.length = Math.min(list.length, SHORTLISTED);
    }
  });
  return { lists, doubt };
}

/** Words by topics: P(topic | word), where that is large enough to vote. */
function belongings({ weights, prevalence, vocabulary }: TopicModel): SparseMatrix {
  const topics = prevalence.length;
  const entries = new EntryList();
  for (let word = 0; word < vocabulary.length; word++) {
    let total = 0;
    for (let topic = 0; topic < topics; topic++) total += weights[word * topics + topic] * prevalence[topic];
    for (let topic = 0; topic < topics; topic++) {
      const part = weights[word * topics + topic] * prevalence[topic];
      if (part > LEAST_BELONGING * total) entries.push(word, topic, part / total);
    }
  }
  return fromEntries(vocabulary.length, topics, entries.entries());
}
