import { finish, follow } from "../core/progress.ts";
import type { Runtime } from "../core/runtime.ts";
import { toDocuments } from "../corpus/text/documents.ts";
import { planAnalyses, withMetadata } from "./ask/analyses.ts";
import type { Context } from "./context.ts";
import { collectCounts, type Collection, idWarnings } from "./dataset/collection.ts";
import { loadTools, Lookup } from "./dataset/lookup.ts";
import { MatchedCollection } from "./tag/matched_collection.ts";
import { openModel } from "./model/model_file.ts";
import { PreparedModel } from "./tag/prepared_model.ts";
import type { TopicModel } from "./model/topic_model.ts";
import type { InferRequest } from "./request/request.ts";
import { checkMemory, checkWork, inferenceWork, sharesBytes } from "./resource_estimates.ts";
import type { InferResult } from "./result.ts";

/** Below this share of known words, the documents are likely in another language or about other things. */
const FAMILIAR = 0.25;
const ADVICE = "; send the documents in batches";

/** Gives the documents of a checked request their shares of its model's topics. */
export async function inferTopics(request: InferRequest, context: Context, matcher?: Matcher): Promise<InferResult> {
  const { runtime: { limits, admit }, phases, warnings } = context;
  const collection = await matchRequest(await withMetadata(request, context), context, matcher);
  const analyse = await planAnalyses(collection.documents, request, context);
  const topics = collection.model.names.length;
  const bytes = sharesBytes(collection.length, topics);
  checkMemory(bytes, limits, ADVICE);
  checkWork(inferenceWork(collection.nonZeros, topics), limits, ADVICE);
  await admit?.(bytes);
  const onProgress = phases.start("documents");
  const documents = await follow(collection.list(), onProgress);
  const analyses = await analyse({ model: collection.model, collection, listed: documents }, onProgress);
  collection.warnOfUnsettled(warnings);
  const { topics: named, noTopic } = summarize(collection);
  return { topics: named, documents, noTopic, ...analyses, warnings };
}

/** The model's topics with their numbers of documents, and how many have none. */
export function summarize(collection: MatchedCollection): Required<Pick<InferResult, "topics" | "noTopic">> {
  const { names } = collection.model;
  const { documents, noTopic } = finish(collection.countTopics());
  return { topics: names.map((name, id) => ({ id, name, documents: documents[id] })), noTopic };
}

/** A request's words as they were counted. */
export interface Counted {
  counted: Collection;
  /** The model's number for a word, or −1. */
  find(word: string): number;
  /** The same for all forms of a word. */
  keyOf(word: string): string;
}

/** Applies one model to any number of requests. What it takes to read text is prepared by the first that has any. */
export class Matcher {
  readonly #prepared: PreparedModel;
  /** By the kind of documents that it has the tools for. */
  readonly #lookups = new Map<string, Lookup>();

  /** The model has been checked. */
  constructor(model: TopicModel) {
    this.#prepared = new PreparedModel(model);
  }

  async match(request: Omit<InferRequest, "model">, context: Context): Promise<MatchedCollection> {
    return this.join(await this.count(request, context), context.runtime);
  }

  join({ counted, find }: Counted, runtime: Runtime): MatchedCollection {
    return new MatchedCollection(this.#prepared, counted, find, runtime);
  }

  async count(
    request: Omit<InferRequest, "model">,
    { runtime, phases }: Context,
  ): Promise<Counted> {
    const { vocabulary, text } = this.#prepared.model;
    const documents = request.documents && toDocuments(request.documents, runtime.limits);
    const kind = documents?.hasMarkup ? "markup" : documents?.hasText ? "text" : "words";
    const lookup = this.#lookups.get(kind) ?? new Lookup(vocabulary, text, await loadTools(text, documents));
    this.#lookups.set(kind, lookup);
    const { find, ...counted } = documents
      ? { ...await follow(lookup.count(documents, runtime), phases.checkpoint), documents, ids: documents.ids }
      : { ...collectCounts(request, runtime), find: lookup.exactly };
    return { counted, find, keyOf: (word) => lookup.keyOf(word) };
  }
}

/** A request's documents as its model sees them. `matcher` saves opening the model again. */
export async function matchRequest(
  request: InferRequest,
  context: Context,
  matcher: Matcher = new Matcher(openModel(request.model, context.runtime.limits)),
): Promise<MatchedCollection> {
  const { warnings } = context;
  const collection = await matcher.match(request, context);
  warnings.push(...idWarnings(collection));
  const known = collection.knownShare();
  if (known < FAMILIAR) {
    const found = `The model knows ${Math.floor(100 * known)}% of these documents' words`;
    warnings.push({ code: "unknown-words", message: `${found}; was it fitted to others like them?` });
  }
  return collection;
}
