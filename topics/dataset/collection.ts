import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import type { BagsOfWords } from "../../corpus/corpus.ts";
import { toBags } from "../../corpus/matrix_input.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { MineRequest } from "../request/request.ts";

/** Every document of an input, in its order, with all its words. */
export interface Collection {
  counts: Shards;
  /** The words of the columns. */
  vocabulary: string[];
  /** Document d has the rows from `firstRows[d]` up to `firstRows[d + 1]`. Without it, a document is a row. */
  firstRows?: Uint32Array;
  ids?: readonly (string | number | undefined)[];
  /** What else is known of documents that came as such. */
  documents?: Documents;
}

export function collectCounts({ counts, vocabulary, ids }: MineRequest, { limits, shardSize }: Resources): Collection {
  const inShards = (bags: BagsOfWords): Collection => ({
    ...bags,
    counts: new Shards([bags.counts], { limits, shardSize }),
  });
  const corpus = counts instanceof Shards
    ? { counts, vocabulary: givenVocabulary(vocabulary, [counts.rows, counts.cols]) }
    : inShards(toBags(counts!, vocabulary, limits));
  if (ids && ids.length !== corpus.counts.rows) {
    const rows = plural(corpus.counts.rows, "row");
    const message = `Found ${plural(ids.length, "id")}, but counts has ${rows}; wanted one for each`;
    throw new KedgeError("invalid-request", message);
  }
  return { ...corpus, ids };
}

/** An id that two documents share would join the wrong rows in the user's next step. */
export function idWarnings({ ids = [] }: Pick<Collection, "ids">): Warning[] {
  if (ids.every((id) => id === undefined)) return [];
  const sorted = ids.map((id, document) => String(id ?? document + 1)).sort();
  const repeated = sorted.find((id, at) => id === sorted[at + 1]);
  if (repeated === undefined) return [];
  return [{ code: "repeated-ids", message: `Some documents share an id, such as ${describe(repeated)}` }];
}
