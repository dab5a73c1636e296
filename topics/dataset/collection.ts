import type { Encoder } from "../../core/encoder.ts";
import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import type { Resources } from "../../core/resources.ts";
import type { BagsOfWords } from "../../corpus/corpus.ts";
import { toBags } from "../../corpus/matrix_input.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import type { Vector } from "../../corpus/vectors.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import { mapShards, Shards } from "../../solvers/matrix/shards.ts";
import { mapEntries, withoutEmptyRows } from "../../solvers/matrix/sparse.ts";
import type { MineRequest } from "../request/request.ts";

/** Every document of an input, in its order, with all its words. */
export interface Collection {
  counts: Shards;
  /** The words of the columns. */
  vocabulary: string[];
  /** The same words as the documents first had them. Counts come with an order of their own. */
  firstSeen?: string[];
  /** For each word of a text that has several forms: all of them, the commonest first. */
  forms?: ReadonlyMap<string, string[]>;
  /** Document d has the rows from `firstRows[d]` up to `firstRows[d + 1]`. Without it, a document is a row. */
  firstRows?: Uint32Array;
  /** By row: 1 for those that get topics but do not shape them, such as copies. */
  muted?: Uint8Array;
  ids?: readonly (string | number | undefined)[];
  /** What else is known of documents that came as such. */
  documents?: Documents;
  /** By document, where the counts have landmarks too. */
  vectors?: Vector[];
  /** By document, its vector's cosine with the nearest narrow landmark. */
  nearness?: Float32Array;
  /** The open encoder that makes such vectors, if there is one. */
  encoder?: Encoder;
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

/** The rows that shape the topics, and how many documents have rows but none of those. */
export function withoutMuted(collection: Collection, resources: Resources): Collection & { mutedDocuments: number } {
  const { counts, muted, firstRows } = collection;
  if (!muted || !firstRows) return { ...collection, mutedDocuments: 0 };
  const heard = mapShards(
    counts,
    (shard, firstRow) => withoutEmptyRows(mapEntries(shard, (count, row) => muted[firstRow + row] ? 0 : count)),
  );
  const heardRows = new Uint32Array(firstRows.length);
  let mutedDocuments = 0;
  for (let document = 0; document + 1 < firstRows.length; document++) {
    let rows = 0;
    for (let row = firstRows[document]; row < firstRows[document + 1]; row++) rows += 1 - muted[row];
    heardRows[document + 1] = heardRows[document] + rows;
    if (rows === 0 && firstRows[document + 1] > firstRows[document]) mutedDocuments++;
  }
  return {
    ...collection,
    counts: new Shards(heard, resources),
    firstRows: heardRows,
    muted: undefined,
    mutedDocuments,
  };
}

/**
 * For each word, how many rows have it, for trimming. A copy counts, so that it keeps enough words to be given its
 * topics. A document that is heard only in part counts as one row.
 */
export function spreadOf({ counts, muted, firstRows }: Collection): Float64Array {
  const spread = new Float64Array(counts.cols);
  const lastVoice = new Int32Array(counts.cols).fill(-1);
  for (let document = 0; document + 1 < firstRows!.length; document++) {
    const [first, end] = [firstRows![document], firstRows![document + 1]];
    const isOneVoice = end - first > 1 && muted!.subarray(first, end).includes(1);
    for (let row = first; row < end; row++) {
      const { matrix: { offsets, indices }, firstRow } = counts.around(row);
      const voice = isOneVoice ? first : row;
      for (let entry = offsets[row - firstRow], last = offsets[row - firstRow + 1]; entry < last; entry++) {
        if (lastVoice[indices[entry]] !== voice) spread[indices[entry]]++;
        lastVoice[indices[entry]] = voice;
      }
    }
  }
  return spread;
}
