import { describe, plural, type Warning } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { finish, type Pausable } from "../../core/progress.ts";
import type { Metadata } from "../../corpus/corpus.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { mapShards, type Sharded } from "../../solvers/matrix/shards.ts";
import { renumberColumns, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Collection } from "../dataset/collection.ts";
import { checkShares } from "../resource_estimates.ts";
import type { DocumentTopics, NoTopic } from "../result.ts";
import { topicShares } from "./document_topics.ts";
import { mainTopic, type Parts, partsOf, sumByTopic, type TopicModel } from "./topic_model.ts";
import { Judge, LEAST_FIT } from "./trust/judge.ts";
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

/** A collection as a model sees it. */
export class MatchedCollection {
  readonly model: TopicModel;
  readonly length: number;
  readonly judge: Judge;
  readonly #parts: Parts;
  /** By document: its topic, once that has been worked out. */
  readonly #topics: Int16Array;
  readonly #collection: Collection;
  /** For each column, the model's word, or −1. */
  readonly #words: Int32Array;
  readonly #tally: Float64Array;
  /** The documents whose shares reached the cap on rounds. */
  readonly #unsettled = new Set<number>();
  readonly #warning: Warning = { code: "not-converged", message: "" };

  /** `find` is given each word of the collection in turn, and returns its number in the model, or −1. */
  constructor(model: TopicModel, collection: Collection, find: (word: string, col: number) => number) {
    const { counts, firstRows, vocabulary } = collection;
    const topics = model.labels.length;
    this.model = model;
    this.length = firstRows ? firstRows.length - 1 : counts.rows;
    this.judge = new Judge(model);
    this.#parts = partsOf(model);
    this.#topics = new Int16Array(this.length).fill(UNSEEN);
    this.#collection = collection;
    this.#tally = new Float64Array(model.vocabulary.length);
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
  static ofOwn(model: TopicModel, collection: Collection): MatchedCollection {
    const numbers = new Map(model.vocabulary.map((word, number) => [word, number]));
    return new MatchedCollection(model, collection, (word) => numbers.get(word) ?? -1);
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
  shares(document: number): Float64Array | null {
    return this.#shares(document, this.bag(document));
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

  /** What one document is about. */
  entry(document: number): DocumentTopics {
    const bag = this.bag(document);
    const shares = this.#shares(document, bag);
    const fit = shares ? this.judge.fit(bag) : 0;
    const topic = this.#topics[document] = fit < LEAST_FIT ? this.#whyNone(document, bag) : mainTopic(shares!);
    const metadata = this.metadata(document);
    return {
      id: this.id(document),
      topics: shares && Array.from(shares),
      topic: topic < 0 ? null : topic,
      fit,
      ...!shares && { skipped: this.text(document)?.trim() === "" ? "no text" : "no known words" },
      ...metadata && { metadata },
    };
  }

  /** Each document's topics, worked out as they are asked for. */
  *entries(): Generator<DocumentTopics> {
    for (let document = 0; document < this.length; document++) yield this.entry(document);
  }

  /** All of those at once. */
  *list(limits: Limits): Pausable<DocumentTopics[]> {
    checkShares(this.length, this.model.labels.length, limits);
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

  /** A document whose topic has not been worked out yet gets it by a shortcut, which needs no exact shares. */
  *countTopics(): Pausable<TopicCounts> {
    const documents = this.model.labels.map(() => 0);
    let [withText, without] = [0, 0];
    for (let document = 0; document < this.length; document++) {
      if (document % (8 * DOCUMENTS_PER_REPORT) === 0) yield document / this.length;
      if (this.#topics[document] === UNSEEN) {
        const bag = this.bag(document);
        this.#topics[document] = this.judge.topic(bag) ?? this.#whyNone(document, bag);
      }
      const topic = this.#topics[document];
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
    const tally = this.#tally;
    const found: number[] = [];
    const length = this.eachWord(document, (word, count) => {
      if (tally[word] === 0) found.push(word);
      tally[word] += count;
    });
    const words = new Uint32Array(found).sort();
    const counts = new Float64Array(words.length);
    for (let at = 0; at < words.length; at++) {
      counts[at] = tally[words[at]];
      tally[words[at]] = 0;
    }
    return { words, counts, length };
  }

  #shares(document: number, bag: SizedBag): Float64Array | null {
    if (bag.words.length === 0) return null;
    const { shares, isSettled } = topicShares(this.#parts, bag);
    if (!isSettled) this.#unsettled.add(document);
    return this.model.parts ? sumByTopic(this.#parts.topics, shares) : shares;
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
