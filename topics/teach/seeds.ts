// A seeded topic that is added to a model starts from the rows that have its seeds.
import { describe, KedgeError } from "../../core/errors.ts";
import type { Context } from "../context.ts";
import { isLandmark } from "../dataset/landmark_words.ts";
import type { Seed } from "../request/options.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import type { PreparedModel } from "../tag/prepared_model.ts";

/** For each seeded topic: its words as the model has them, and the rows that have them. */
export async function rowsWithSeeds(
  given: readonly Seed[],
  prepared: PreparedModel,
  collection: MatchedCollection,
  context: Context,
): Promise<{ name?: string; seeds: string[]; rows: number[] }[]> {
  const { meaning, vocabulary } = prepared.model;
  if (given.some(({ description }) => description)) {
    const { withDescriptions } = await import("../dataset/meaning.ts");
    given = await withDescriptions(given, meaning, collection.encoder, context);
  }
  const found = [];
  for (const [topic, { name, words: typed = [] }] of given.entries()) {
    const { counted, find } = await prepared.count({ documents: typed.filter((word) => !isLandmark(word)) }, context);
    const words = new Set(
      [...typed.filter(isLandmark), ...counted.vocabulary].map((word) => find(word)).filter((word) => word >= 0),
    );
    const spellings = new Set(Array.from(words, (word) => vocabulary[word]));
    // A row with "apple pay" has the seed "apple".
    const hasSeed = vocabulary.map((term) =>
      spellings.has(term) || term.split(" ").some((part) => spellings.has(part))
    );
    const hits = Array.from(
      { length: collection.length },
      (_, row) => collection.bag(row).words.filter((word) => hasSeed[word]).length,
    );
    const most = hits.reduce((a, b) => Math.max(a, b), 0);
    if (most === 0) {
      const message =
        `No row has a seed of ${describe(name ?? `seeds[${topic}]`)} that the model knows; wanted the corpus, ` +
        "and words of it. For a new subject, update the model first";
      throw new KedgeError("not-enough-data", message);
    }
    const seeds = [...spellings].filter((word) => !isLandmark(word));
    // A description stands for several landmarks, and a row that uses only a few of them is merely near.
    const least = seeds.length === words.size ? 1 : most / 2;
    found.push({ name: name?.trim(), seeds, rows: [...hits.keys()].filter((row) => hits[row] >= least) });
  }
  return found;
}
