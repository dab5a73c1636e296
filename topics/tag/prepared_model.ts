import { lazy } from "../../core/lazy.ts";
import { follow } from "../../core/progress.ts";
import { type Documents, toDocuments } from "../../corpus/text/documents.ts";
import type { Context } from "../context.ts";
import { collectCounts, type Collection, idWarnings } from "../dataset/collection.ts";
import { loadTools, Lookup } from "../dataset/lookup.ts";
import { type Taught, unpackTaught } from "../model/taught.ts";
import { type Parts, partsOf, type Scored, type TopicModel } from "../model/topic_model.ts";
import type { InferRequest } from "../request/request.ts";
import { MatchedCollection, Vocabulary } from "./matched_collection.ts";
import { Calibration } from "./trust/calibration.ts";
import { Confidence } from "./trust/confidence.ts";
import { Scorer } from "./trust/scoring.ts";
import { scoreSimulated } from "./trust/simulated.ts";
import { WordProfiles } from "./trust/word_profiles.ts";

/** Below this share of known words, the documents are likely in another language or about other things. */
const FAMILIAR = 0.25;

/** A request's words as they were counted. */
export interface Counted {
  counted: Collection;
  /** The model's number for a word, or −1. */
  find(word: string): number;
  /** The same for all forms of a word. */
  keyOf(word: string): string;
}

/** A checked model, with what is worked out for it on first use and then serves any number of requests. */
export class PreparedModel {
  readonly model: TopicModel;
  readonly parts: Parts;
  readonly scorer: () => Scorer;
  readonly calibration: () => Calibration;
  readonly confidence: () => Confidence;
  readonly taught: () => Taught;
  readonly #vocabulary: () => Vocabulary;
  /** By the kind of documents that it has the tools for. */
  readonly #lookups = new Map<string, Lookup>();

  constructor(model: TopicModel, scorer?: () => Scorer) {
    const { history } = this.model = model;
    this.parts = partsOf(model);
    this.scorer = scorer ?? lazy(() => new Scorer(WordProfiles.of(this.parts, history)));
    this.calibration = lazy(() => new Calibration(history.scores ?? scoreSimulated(this.scorer(), history.spread)));
    this.confidence = lazy(() => new Confidence(this.scorer().profiles, this.parts.topics, model.vocabulary));
    this.taught = lazy(() => unpackTaught(history.taught));
    this.#vocabulary = lazy(() => new Vocabulary(model.vocabulary));
  }

  withScores(scores: Scored[]): PreparedModel {
    return new PreparedModel({ ...this.model, history: { ...this.model.history, scores } }, this.scorer);
  }

  /** Reads a request's documents as the model's own were read. */
  async read(request: Omit<InferRequest, "model">, context: Context): Promise<MatchedCollection> {
    const { counted, find } = await this.count(request, context);
    const collection = this.match(await this.withMeaning(counted, request, context), find);
    context.warnings.push(...idWarnings(collection));
    const { known, all } = collection.countTokens();
    if (known < FAMILIAR * all) {
      const found = `The model knows ${Math.floor(100 * known / all)}% of these documents' words`;
      context.warnings.push({ code: "unknown-words", message: `${found}; was it fitted to others like them?` });
    }
    return collection;
  }

  async lookupFor(documents?: Documents): Promise<Lookup> {
    const { vocabulary, text } = this.model;
    const kind = documents?.hasMarkup ? "markup" : documents?.hasText ? "text" : "words";
    const lookup = this.#lookups.get(kind) ?? new Lookup(vocabulary, text, await loadTools(text, documents));
    this.#lookups.set(kind, lookup);
    return lookup;
  }

  async count(request: Omit<InferRequest, "model">, { runtime, phases }: Context): Promise<Counted> {
    const documents = request.documents && toDocuments(request.documents, runtime.limits);
    const lookup = await this.lookupFor(documents);
    const { find, ...counted } = documents
      ? { ...await follow(lookup.count(documents, runtime), phases.checkpoint), documents, ids: documents.ids }
      : { ...collectCounts(request, runtime), find: lookup.exactly };
    return { counted, find, keyOf: (word) => lookup.keyOf(word) };
  }

  async withMeaning(
    counted: Collection,
    request: Pick<InferRequest, "encoder">,
    context: Context,
  ): Promise<Collection> {
    const { meaning, text } = this.model;
    if (!meaning) return counted;
    return (await (await import("../dataset/meaning.ts")).withMeaning(counted, text, request, { meaning }, context))
      .collection;
  }

  /** Without `find`, the collection's words are spelt just as the model's are. */
  match(collection: Collection, find?: (word: string, col: number) => number): MatchedCollection {
    const { weights, vocabulary, names: { length: topics } } = this.model;
    const numbers = new Map(find ? [] : vocabulary.map((word, number) => [word, number]));
    const words = new Int32Array(collection.vocabulary.length).fill(-1);
    collection.vocabulary.forEach((spelling, col) => {
      const word = find?.(spelling, col) ?? numbers.get(spelling) ?? -1;
      // A given vocabulary can have words that no topic uses.
      for (let topic = 0; word >= 0 && topic < topics && words[col] < 0; topic++) {
        if (weights[word * topics + topic] > 0) words[col] = word;
      }
    });
    return new MatchedCollection(collection, this.#vocabulary(), words);
  }
}
