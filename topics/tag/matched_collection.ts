import { describe, plural, type Warning } from "../../core/errors.ts";
import { finish, type Pausable } from "../../core/progress.ts";
import type { Runtime } from "../../core/runtime.ts";
import type { Metadata } from "../../corpus/corpus.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { mapShards, type Sharded } from "../../solvers/matrix/shards.ts";
import { renumberColumns, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Moments, RoughTopics } from "../../solvers/shares/topic_shares.ts";
import { eachWithShares } from "../backends.ts";
import type { Collection } from "../dataset/collection.ts";
import { checkShares } from "../resource_estimates.ts";
import type { DocumentTopics, NoTopic } from "../result.ts";
import { PreparedModel } from "./prepared_model.ts";
import { mainTopic, sumByTopic, type TopicModel } from "../model/topic_model.ts";
import { type Judge, LEAST_FIT } from "./trust/judge.ts";
import type { SizedBag } from "./trust/scoring.ts";

/** Working out this many documents' shares takes a few milliseconds. */
export const DOCUMENTS_PER_REPORT = 32;

/** What is noted of a document in place of its topic. */
const [UNSEEN, NO_TEXT, NO_TOPIC] = [-3, -2, -1];

/** How many documents have each topic, and none. */
export interface TopicCounts {
  documents: number[];
  noTopic: NoTopic;
}

/** A document's known words, and its shares if it has any. */
export interface Placed {
  document: number;
  bag: SizedBag;
  shares: number[] | null;
  moments?: Moments;
}

/** A collection as a model sees it. */
export class MatchedCollection {
  readonly model: TopicModel;
  readonly length: number;
  readonly judge: Judge;
  readonly #prepared: PreparedModel;
  readonly #runtime: Runtime;
  /** By document: its topic, once that has been worked out. */
  readonly #topics: Int16Array;
  readonly #collection: Collection;
  /** For each column, the model's word, or −1. */
  readonly #words: Int32Array;
  /** The documents whose shares reached the cap on rounds. */
  readonly #unsettled = new Set<number>();
  readonly #warning: Warning = { code: "not-converged", message: "" };

  /** `find` is given each word of the collection in turn, and returns its number in the model, or −1. */
  constructor(
    prepared: PreparedModel,
    collection: Collection,
    find: (word: string, col: number) => number,
    runtime: Runtime,
  ) {
    const { model } = prepared;
    const { counts, firstRows, vocabulary } = collection;
    const topics = model.names.length;
    this.model = model;
    this.length = firstRows ? firstRows.length - 1 : counts.rows;
    this.judge = prepared.judge;
    this.#prepared = prepared;
    this.#runtime = runtime;
    this.#topics = new Int16Array(this.length).fill(UNSEEN);
    this.#collection = collection;
    this.#words = new Int32Array(vocabulary.length);
    vocabulary.forEach((spelling, col) => {
      const word = find(spelling, col);
      // A given vocabulary can have words that no topic uses.
      let weight = 0;
      for (let topic = 0; word >= 0 && topic < topics && weight === 0; topic++) {
        weight += model.weights[word * topics + topic];
      }
      this.#words[col] = weight > 0 ? word : -1;
    });
  }

  /** For a collection whose words are spelt just as the model's are. */
  static ofOwn(model: TopicModel, collection: Collection, runtime: Runtime): MatchedCollection {
    const numbers = new Map(model.vocabulary.map((word, number) => [word, number]));
    return new MatchedCollection(new PreparedModel(model), collection, (word) => numbers.get(word) ?? -1, runtime);
  }

  /** The same documents, for this model after an edit, which leaves its words as they are. */
  under(edited: TopicModel): MatchedCollection {
    return new MatchedCollection(
      new PreparedModel(edited),
      this.#collection,
      (_, col) => this.#words[col],
      this.#runtime,
    );
  }

  /** For each of the model's words that these documents spell otherwise too: all their spellings. */
  forms(): Map<string, string[]> {
    const { vocabulary, forms } = this.#collection;
    return new Map(vocabulary.flatMap((spelling, col) => {
      const word = this.model.vocabulary[this.#words[col]];
      const all = [...new Set([word, ...forms?.get(spelling) ?? [spelling]])];
      return word !== undefined && all.length > 1 ? [[word, all]] : [];
    }));
  }

  /**
   * A document's known words, in no order, and perhaps with repeats. Rising documents are quickest. Returns how many
   * words it has in all.
   */
  eachWord(document: number, visit: (word: number, count: number, passage: number) => void): number {
    const { counts, firstRows } = this.#collection;
    const words = this.#words;
    const first = firstRows?.[document] ?? document;
    let length = 0;
    for (let row = first; row < (firstRows?.[document + 1] ?? document + 1); row++) {
      const { matrix: { offsets, indices, values }, firstRow } = counts.around(row);
      for (let entry = offsets[row - firstRow], end = offsets[row - firstRow + 1]; entry < end; entry++) {
        const word = words[indices[entry]];
        length += values[entry];
        if (word >= 0) visit(word, values[entry], row - first);
      }
    }
    return length;
  }

  /** The counts of the known words, by the model's numbers for them. A row's words are in no order. */
  knownCounts(): Sharded<SparseMatrix> {
    const cols = this.model.vocabulary.length;
    return { ...mapShards(this.#collection.counts, (shard) => renumberColumns(shard, this.#words, cols)), cols };
  }

  /** How many passages a document was cut into. */
  passages(document: number): number {
    const { firstRows } = this.#collection;
    return firstRows ? firstRows[document + 1] - firstRows[document] : 1;
  }

  /** Whether none of a document shaped the topics, as with a copy. */
  isMuted(document: number): boolean {
    const { firstRows, muted } = this.#collection;
    return muted?.[firstRows![document]] === 1 &&
      !muted.subarray(firstRows![document], firstRows![document + 1]).includes(0);
  }

  /** The share of all tokens that are words of the model; 1 if there are none. */
  knownShare(): number {
    const { known, all } = this.#countTokens();
    return all === 0 ? 1 : known / all;
  }

  /** How many known words a document has on average. */
  meanLength(): number {
    return this.#countTokens().known / this.length;
  }

  /** Null for a document with no known words. */
  shares(document: number): number[] | null {
    const [{ shares }] = this.place([document]);
    return shares;
  }

  /** The shares of some documents, or of all. Rising documents are quickest. */
  *place(documents?: readonly number[], rough?: RoughTopics): Generator<Placed> {
    const { parts } = this.#prepared;
    const bags = documents?.map((document) => this.bag(document));
    const entries = bags?.reduce((total, { words }) => total + words.length, 0) ?? this.nonZeros;
    let done = 0;
    for (const [bag, found] of eachWithShares(bags ?? this.bags(), parts, { entries, rough }, this.#runtime)) {
      const document = documents ? documents[done++] : done++;
      if (found?.isSettled === false) this.#unsettled.add(document);
      const shares = found && (this.model.parts ? [...sumByTopic(parts.topics, found.shares)] : found.shares);
      yield { document, bag, shares: shares ?? null, moments: found?.moments };
    }
  }

  /**
   * Adds a warning if the shares that were worked out so far have not all settled, or brings that warning up to date.
   * Returns whether there is one.
   */
  warnOfUnsettled(warnings: Warning[]): boolean {
    const [first] = this.#unsettled;
    if (first === undefined) return false;
    const found = `${plural(this.#unsettled.size, "document")}, such as ${describe(this.id(first))}`;
    if (!warnings.includes(this.#warning)) warnings.push(this.#warning);
    this.#warning.message = `The shares of ${found}, were still changing at the cap on rounds, so they are less exact`;
    return true;
  }

  get nonZeros(): number {
    return this.#collection.counts.nonZeros;
  }

  get ids(): Collection["ids"] {
    return this.#collection.ids;
  }

  id(document: number): string {
    return String(this.ids?.[document] ?? document + 1);
  }

  metadata(document: number): Metadata | undefined {
    return this.#collection.documents?.metadata[document];
  }

  /** Undefined for counts. */
  text(document: number): string | undefined {
    return this.#collection.documents?.text(document);
  }

  /** Undefined for counts. */
  get documents(): Documents | undefined {
    return this.#collection.documents;
  }

  /** What each document is about, worked out as it is asked for. */
  *entries(): Generator<DocumentTopics> {
    const { names } = this.model;
    for (const { document, bag, shares, moments } of this.place(undefined, this.judge.scorer().rough)) {
      const fit = shares ? this.judge.fit(bag, moments!) : 0;
      const topic = this.#topics[document] = fit < LEAST_FIT ? this.#whyNone(document, bag) : mainTopic(shares!);
      const [id, name] = [this.id(document), names[topic] ?? null];
      const entry: DocumentTopics = { id, topics: shares, topic: topic < 0 ? null : topic, name, fit };
      if (!shares) entry.skipped = this.text(document)?.trim() === "" ? "no text" : "no known words";
      const metadata = this.metadata(document);
      if (metadata) entry.metadata = metadata;
      yield entry;
    }
  }

  /** All of those at once. */
  *list(): Pausable<DocumentTopics[]> {
    checkShares(this.length, this.model.names.length, this.#runtime.limits);
    const listed: DocumentTopics[] = [];
    for (const entry of this.entries()) {
      if (listed.length % DOCUMENTS_PER_REPORT === 0) yield listed.length / this.length;
      listed.push(entry);
    }
    return listed;
  }

  /** Whether every document's topic has been worked out. */
  get isCounted(): boolean {
    return !this.#topics.includes(UNSEEN);
  }

  /** Works out the documents' topics first, unless that has been done. */
  *countTopics(): Pausable<TopicCounts> {
    let done = 0;
    for (const _ of this.isCounted ? [] : this.entries()) {
      if (done++ % DOCUMENTS_PER_REPORT === 0) yield done / this.length;
    }
    const documents = this.model.names.map(() => 0);
    let [withText, without] = [0, 0];
    for (const topic of this.#topics) {
      if (topic !== NO_TEXT) withText++;
      if (topic === NO_TOPIC) without++;
      if (topic >= 0) documents[topic]++;
    }
    return { documents, noTopic: { documents: without, share: without && without / withText } };
  }

  noTopic(): NoTopic {
    return finish(this.countTopics()).noTopic;
  }

  bag(document: number): SizedBag {
    const { tally, places, bySpelling } = this.#prepared;
    const found: number[] = [];
    const length = this.eachWord(document, (word, count) => {
      if (tally[word] === 0) found.push(places[word]);
      tally[word] += count;
    });
    const words = new Uint32Array(found).sort();
    const counts = new Float64Array(words.length);
    for (let at = 0; at < words.length; at++) {
      const word = words[at] = bySpelling[words[at]];
      counts[at] = tally[word];
      tally[word] = 0;
    }
    return { words, counts, length };
  }

  *bags(): Generator<SizedBag> {
    for (let document = 0; document < this.length; document++) yield this.bag(document);
  }

  #countTokens(): { known: number; all: number } {
    let [known, all] = [0, 0];
    for (const { indices, values } of this.#collection.counts) {
      for (let entry = 0; entry < indices.length; entry++) {
        all += values[entry];
        if (this.#words[indices[entry]] >= 0) known += values[entry];
      }
    }
    return { known, all };
  }

  #whyNone(document: number, { length }: SizedBag): number {
    return length === 0 && !this.text(document)?.trim() ? NO_TEXT : NO_TOPIC;
  }
}
