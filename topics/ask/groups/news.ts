// What a topic's documents said in some periods that they did not say in the others.
import { isLandmark } from "../../dataset/landmark_words.ts";
import { typicalPassage } from "../../describe/passage.ts";
import type { Episode } from "../../result.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";

const NEWS = {
  /** So many documents of each side are read. */
  documents: 500,
  words: 5,
  /** A document of this many words is half as typical as a long one. */
  doubt: 3,
  /** A new word is in at least this many different documents, and this many times as common as it was. */
  fewest: 3,
  ratio: 2,
  /** The log likelihood ratio that about one word in ten thousand reaches by chance. */
  evidence: 7,
};

export type TellNews = (
  documents: number[],
  isInside: (document: number) => boolean,
) => Pick<Episode, "words" | "typical">;

/** `shares` has each document's share of its own topic. */
export function newsTeller(
  collection: MatchedCollection,
  shares: Float64Array,
  readProse: (text: string) => string,
): TellNews {
  return (documents, isInside) => {
    const [inside, outside] = [true, false].map((side) => {
      const all = documents.filter((document) => isInside(document) === side);
      const stride = Math.ceil(all.length / NEWS.documents);
      // In their order, so that each shard is read once.
      const sample = all.filter((_, at) => at % stride === 0).sort((a, b) => a - b)
        .map((document) => ({ document, words: collection.spellings(document) }));
      // Copies would make any word of theirs seem new.
      const read = [...new Map(sample.map((row) => [[...row.words].join(), row])).values()];
      const uses = new Map<string, number>();
      for (const { words } of read) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
      return { read, uses };
    });
    const words = [...inside.uses].flatMap(([word, uses]) => {
      const before = outside.uses.get(word) ?? 0;
      const [now, then, both] = [
        uses / inside.read.length,
        before / outside.read.length || 0,
        (uses + before) / (inside.read.length + outside.read.length),
      ];
      const evidence = uses * Math.log(now / both) + (before && before * Math.log(then / both));
      const isNew = uses >= NEWS.fewest && now >= NEWS.ratio * then &&
        (evidence >= NEWS.evidence || outside.read.length < NEWS.fewest);
      return isNew && !isLandmark(word) ? [{ word, evidence, uses }] : [];
    }).sort((a, b) => b.evidence - a.evidence || b.uses - a.uses || (a.word < b.word ? -1 : 1)).slice(0, NEWS.words)
      .map(({ word }) => word);

    const meritOf = (row: typeof inside.read[number]): number =>
      shares[row.document] * row.words.size / (row.words.size + NEWS.doubt) *
      words.reduce((merit, word, rank) => merit + Number(row.words.has(word)) / (rank + 1), 1);
    if (inside.read.length === 0) return { words };
    const { document } = inside.read.reduce((best, row) => meritOf(row) > meritOf(best) ? row : best);
    const excerpt = typicalPassage(readProse(collection.text(document)!), words.map((word) => [word, 1]), [0, 1])
      .replace(/\s+/g, " ");
    return { words, typical: { id: collection.id(document), share: shares[document], excerpt } };
  };
}
