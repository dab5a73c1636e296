import { detach } from "../../../corpus/text/folding.ts";
import { hashRuns, scramble } from "../../../corpus/text/repeats/hashing.ts";
import { isLandmark } from "../../dataset/landmark_words.ts";
import { mainTopic, type TopicModel } from "../../model/topic_model.ts";
import type { MatchedCollection } from "../../tag/matched_collection.ts";
import { NAMES } from "../constants.ts";
import type { OnVotes } from "../typical.ts";

export interface Drawn {
  document: number;
  topic: number;
  /** In known words. */
  length: number;
}

/**
 * Draws some documents of each topic, and gives them rising. They are drawn by a hash of their words, so that their order
 * does not matter, and of those that have the same words only one is.
 */
export function startSample(model: TopicModel, collection: MatchedCollection): { onVotes: OnVotes; finish(): Drawn[] } {
  const [hashes, topics] = [hashRuns(model.vocabulary), model.names.length];
  const budget = Math.min(NAMES.sample.topicWords, NAMES.sample.words / topics);
  const drawn = model.names.map(() => new Map<number, Drawn[]>());
  const isWord = Uint8Array.from(model.vocabulary, (word) => Number(!isLandmark(word)));
  const onVotes: OnVotes = (document, { words, counts }, votes) => {
    let hash = 0, length = 0;
    for (let at = 0; at < words.length; at++) {
      if (!isWord[words[at]]) continue;
      hash = hash + scramble(hashes[words[at]] + counts[at]) | 0;
      length += counts[at];
    }
    // V8 keeps numbers of this size unboxed.
    hash >>>= 2;
    // One document for each word of the budget leaves enough for the small topics too.
    if (hash / 2 ** 30 > topics * budget / collection.length || !collection.documents!.isText(document)) return;
    const topic = mainTopic(votes);
    if (length === 0 || votes[topic] === 0) return;
    const found = { document, topic, length };
    drawn[topic].get(hash)?.push(found) ?? drawn[topic].set(hash, [found]);
  };
  const firstOf = (own: Map<number, Drawn[]>): Drawn[][] => {
    const first: Drawn[][] = [];
    let words = 0;
    for (const key of Uint32Array.from(own.keys()).sort()) {
      if (words >= budget) break;
      first.push(own.get(key)!);
      words += Math.min(own.get(key)![0].length, NAMES.sample.openingWords);
    }
    return first;
  };
  const rising = (a: Drawn, b: Drawn): number => a.document - b.document;
  const finish = (): Drawn[] => {
    // The least text stands for its twins. Large text is on disk, so it is read in its own order.
    const all = drawn.flatMap(firstOf).flatMap((twins) => twins.map((one) => ({ one, twins })));
    const least = new Map<Drawn[], { one: Drawn; text: string }>();
    for (const { one, twins } of all.sort((a, b) => rising(a.one, b.one))) {
      const text = twins.length > 1 ? detach(collection.text(one.document)!) : "";
      if (!least.has(twins) || text < least.get(twins)!.text) least.set(twins, { one, text });
    }
    return Array.from(least.values(), ({ one }) => one).sort(rising);
  };
  return { onVotes, finish };
}
