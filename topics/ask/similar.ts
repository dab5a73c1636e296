// The documents that are nearest to a given one, by their topics and their words together.
import { describe, KedgeError } from "../../core/errors.ts";
import { follow, type Pausable } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { Metadata } from "../../corpus/corpus.ts";
import { EntryList } from "../../corpus/entry_list.ts";
import { isObject } from "../../corpus/formats/json_text.ts";
import { excerptOf } from "../../corpus/text/documents.ts";
import { dot } from "../../solvers/matrix/dense.ts";
import { Leaders } from "../../solvers/matrix/leaders.ts";
import { fromEntries, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Bag } from "../../solvers/shares/topic_shares.ts";
import { type Context, startJob } from "../context.ts";
import { openModel } from "../model/model_file.ts";
import type { MatchedCollection } from "../tag/matched_collection.ts";
import { PreparedModel } from "../tag/prepared_model.ts";
import { DOCUMENTS_PER_REPORT, findShares } from "../tag/shares.ts";
import { type InferRequest, parseInferRequest } from "../request/request.ts";
import { checkShares } from "../resource_estimates.ts";
import { withMetadata } from "./analyses.ts";

const DEFAULT_COUNT = 10;

/** One of the indexed documents, or a new one. */
export type SimilarQuery = { id: string | number } | { text: string } | { tokens: readonly string[] };

export interface SimilarDocument {
  id: string;
  /** Its place among the indexed documents, from 0. */
  position: number;
  /** From 0 to 1: the mean of the next two. Words find the same story, and topics the same subject in other words. */
  similarity: number;
  /** The Bhattacharyya coefficient of the two documents' shares. */
  byTopics: number;
  /** The cosine of their words' tf-idf weights. */
  byWords: number;
  /** Its first words. */
  excerpt?: string;
  metadata?: Metadata;
}

/** Documents that can be searched. */
export interface DocumentIndex {
  /** The nearest first. A document is not listed as like itself, and a text with no known words is like none. */
  similar(query: SimilarQuery, count?: number): Promise<SimilarDocument[]>;
}

interface Index {
  collection: MatchedCollection;
  /** Documents by topics: the shares' square roots. */
  roots: Float32Array;
  /** Words by documents. Each document's weights have the length 1. */
  postings: SparseMatrix;
  idf: Float64Array;
}

export async function buildIndex(request: InferRequest, context: Context): Promise<DocumentIndex> {
  const { runtime, phases } = context;
  const prepared = new PreparedModel(openModel(request.model, runtime.limits));
  const collection = await prepared.read(await withMetadata(request, context), context);
  const index = await follow(indexOf(prepared, collection, runtime), phases.start("documents"));
  let positions: Map<string, number> | undefined;

  /** The query as a document of some collection. */
  async function resolve(query: SimilarQuery): Promise<[MatchedCollection, number]> {
    const keys = isObject(query) ? Object.keys(query) : [];
    if (keys.length !== 1 || !["id", "text", "tokens"].includes(keys[0])) {
      const message = `The query is ${describe(query)}, wanted an object with one of "id", "text" and "tokens"`;
      throw new KedgeError("invalid-request", message);
    }
    if (!("id" in query)) {
      const alone = parseInferRequest({ model: prepared.model, documents: [query] });
      return [await prepared.read(alone, startJob({ ...runtime, signal: undefined })), 0];
    }
    // Of documents that share an id, the first.
    positions ??= new Map(
      Array.from({ length: collection.length }, (_, at) => [collection.id(at), at] as const).reverse(),
    );
    const position = positions.get(String(query.id));
    if (position !== undefined) return [collection, position];
    const found = `Found no document with the id ${describe(String(query.id))}`;
    throw new KedgeError("invalid-request", `${found}; wanted one such as ${describe(collection.id(0))}`);
  }

  return {
    async similar(query, count = DEFAULT_COUNT) {
      if (!Number.isInteger(count) || count < 1) {
        throw new KedgeError("invalid-option", `\`count\` is ${describe(count)}, wanted a whole number, 1 or more`);
      }
      const [source, position] = await resolve(query);
      const [{ found }] = findShares(prepared, source, runtime, { chosen: [position] });
      return nearest(index, source, position, found?.shares.map(Math.sqrt), Math.min(count, collection.length));
    },
  };
}

function* indexOf(prepared: PreparedModel, collection: MatchedCollection, runtime: Runtime): Pausable<Index> {
  const [{ length }, { names, vocabulary }, { limits }] = [collection, prepared.model, runtime];
  checkShares(length, names.length, limits);
  const holders = new Float64Array(vocabulary.length);
  for (const { words } of collection.bags()) for (const word of words) holders[word]++;
  const idf = holders.map((count) => Math.log((length + 1) / (count + 0.5)));
  const [roots, entries] = [new Float32Array(length * names.length), new EntryList(limits.nonZeros)];
  for (const { document, bag, found } of findShares(prepared, collection, runtime)) {
    if (document % DOCUMENTS_PER_REPORT === 0) yield document / length;
    roots.set(found?.shares.map(Math.sqrt) ?? [], document * names.length);
    for (const [word, weight] of weightsOf(bag, idf)) entries.push(word, document, weight);
  }
  return { collection, roots, idf, postings: fromEntries(vocabulary.length, length, entries.entries()) };
}

function weightsOf({ words, counts }: Bag, idf: Float64Array): [word: number, weight: number][] {
  const weights = counts.map((count, at) => Math.log1p(count) * idf[words[at]]);
  const length = Math.sqrt(dot(weights, weights));
  return Array.from(words, (word, at) => [word, weights[at] / length]);
}

function nearest(
  { collection, roots, postings: { offsets, indices, values }, idf }: Index,
  source: MatchedCollection,
  query: number,
  wanted: Float64Array | undefined,
  count: number,
): SimilarDocument[] {
  if (!wanted || count === 0) return [];
  const byWords = new Float64Array(collection.length);
  for (const [word, weight] of weightsOf(source.bag(query), idf)) {
    for (let entry = offsets[word]; entry < offsets[word + 1]; entry++) {
      byWords[indices[entry]] += weight * values[entry];
    }
  }
  const scoresOf = (document: number): Pick<SimilarDocument, "similarity" | "byTopics" | "byWords"> => {
    let overlap = 0;
    for (let topic = 0; topic < wanted.length; topic++) {
      overlap += wanted[topic] * roots[document * wanted.length + topic];
    }
    const [topics, words] = [Math.min(overlap, 1), Math.min(byWords[document], 1)];
    return { similarity: (topics + words) / 2, byTopics: topics, byWords: words };
  };
  const leaders = new Leaders(count);
  for (let document = 0, bar = 0; document < collection.length; document++) {
    const { similarity } = scoresOf(document);
    if (similarity > bar && (source !== collection || document !== query)) {
      bar = Math.max(leaders.offer(document, similarity), 0);
    }
  }
  return leaders.positions().map((position) => {
    const [text, metadata] = [collection.text(position), collection.metadata(position)];
    const known = { ...text && { excerpt: excerptOf(text) }, ...metadata && { metadata } };
    return { id: collection.id(position), position, ...scoresOf(position), ...known };
  });
}
