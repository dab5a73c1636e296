import type { Warning } from "../core/errors.ts";
import { Documents } from "../corpus/text/documents.ts";
import type { OnProgress } from "../solvers/backend.ts";
import { collectCounts, idWarnings, MatchedCollection } from "./dataset/collection.ts";
import { Lookup } from "./dataset/lookup.ts";
import { loadModel } from "./model/model_file.ts";
import type { TopicModel } from "./model/topic_model.ts";
import type { Progress } from "./phases.ts";
import { type InferRequest, parseInferRequest } from "./request/request.ts";
import { type Admit, checkMemory, checkShares, checkWork, inferenceWork, sharesBytes } from "./resource_estimates.ts";
import type { DocumentTopics, InferResult } from "./result.ts";

/** Below this share of known words, the documents are likely in another language or about other things. */
const FAMILIAR = 0.25;

/** Gives new documents their shares of a model's topics. Throws a `KedgeError` for a request that it cannot serve. */
export function infer(request: InferRequest): Promise<InferResult> {
  return inferUntyped(request, {});
}

/** `infer`, for a request of any shape. */
export async function inferUntyped(
  value: unknown,
  { onProgress, admit }: { onProgress?: (progress: Progress) => void; admit?: Admit },
): Promise<InferResult> {
  const { collection, warnings } = matchRequest(value);
  const topics = collection.model.labels.length;
  const advice = "; send the documents in batches";
  const bytes = sharesBytes(collection.length, topics);
  checkMemory(bytes, advice);
  checkWork(inferenceWork(collection.nonZeros, topics), advice);
  await admit?.(bytes);
  return { documents: listDocuments(collection, (share) => onProgress?.({ phase: "documents", share })), warnings };
}

/** A request's documents as its model sees them. */
export function matchRequest(value: unknown): { collection: MatchedCollection; warnings: Warning[] } {
  const request = parseInferRequest(value);
  const given = request.model;
  const model = typeof given === "string" || given instanceof Uint8Array ? loadModel(given) : given;
  const lookup = new Lookup(model.vocabulary, model.text);
  const collection = request.documents
    ? matchText(model, lookup, Documents.from(request.documents))
    : new MatchedCollection(model, collectCounts(request), lookup.exactly);
  const known = collection.knownShare();
  const message = `The model knows ${
    Math.floor(100 * known)
  }% of these documents' words; was it fitted to others like them?`;
  return {
    collection,
    warnings: [...idWarnings(collection), ...known < FAMILIAR ? [{ code: "unknown-words", message }] : []],
  };
}

export function listDocuments(collection: MatchedCollection, onProgress?: OnProgress): DocumentTopics[] {
  checkShares(collection.length, collection.model.labels.length);
  return Array.from(collection.entries(), (entry, position) => {
    if (position % 32 === 0) onProgress?.(position / collection.length);
    return entry;
  });
}

function matchText(model: TopicModel, lookup: Lookup, documents: Documents): MatchedCollection {
  const { find, ...counted } = lookup.count(documents);
  return new MatchedCollection(model, { ...counted, documents, ids: documents.ids }, find);
}
