import { describe, plural, type Warning } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import type { Pausable } from "../../core/progress.ts";
import type { Metadata } from "../../corpus/corpus.ts";
import type { Collection } from "../dataset/collection.ts";
import { checkShares } from "../resource_estimates.ts";
import type { DocumentTopics } from "../result.ts";
import { type Bag, topicShares } from "./document_topics.ts";
import type { TopicModel } from "./topic_model.ts";

/** Working out this many documents' shares takes a few milliseconds. */
export const DOCUMENTS_PER_REPORT = 32;

/** A collection as a model sees it. */
export class MatchedCollection {
  readonly model: TopicModel;
  readonly length: number;
  readonly #collection: Collection;
  /** For each column, the model's word, or −1. */
  readonly #words: Int32Array;
  readonly #tally: Float64Array;
  /** The documents whose shares reached the cap on rounds. */
  readonly #unsettled = new Set<number>();
  readonly #warning: Warning = { code: "not-converged", message: "" };

  /** `find` is given each word of the collection in turn, and returns its number in the model, or −1. */
  constructor(model: TopicModel, collection: Collection, find: (word: string) => number) {
    const { counts, firstRows, vocabulary } = collection;
    const topics = model.labels.length;
    this.model = model;
    this.length = firstRows ? firstRows.length - 1 : counts.rows;
    this.#collection = collection;
    this.#tally = new Float64Array(model.vocabulary.length);
    this.#words = new Int32Array(vocabulary.length);
    vocabulary.forEach((spelling, col) => {
      const word = find(spelling);
      // A given vocabulary can have words that no topic uses.
      let weight = 0;
      for (let topic = 0; word >= 0 && topic < topics && weight === 0; topic++) {
        weight += model.weights[word * topics + topic];
      }
      this.#words[col] = weight > 0 ? word : -1;
    });
  }

  /** For the collection that a model was fitted to, whose words it has in their order. */
  static ofOwn(model: TopicModel, collection: Collection): MatchedCollection {
    let next = 0;
    return new MatchedCollection(model, collection, (word) => model.vocabulary[next] === word ? next++ : -1);
  }

  /** A document's known words, in no order, and perhaps with repeats. Rising documents are quickest. */
  eachWord(document: number, visit: (word: number, count: number, passage: number) => void): void {
    const { counts, firstRows } = this.#collection;
    const words = this.#words;
    const first = firstRows?.[document] ?? document;
    for (let row = first; row < (firstRows?.[document + 1] ?? document + 1); row++) {
      const { matrix: { offsets, indices, values }, firstRow } = counts.around(row);
      for (let entry = offsets[row - firstRow], end = offsets[row - firstRow + 1]; entry < end; entry++) {
        const word = words[indices[entry]];
        if (word >= 0) visit(word, values[entry], row - first);
      }
    }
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
    let [known, all] = [0, 0];
    for (const { indices, values } of this.#collection.counts) {
      for (let entry = 0; entry < indices.length; entry++) {
        all += values[entry];
        if (this.#words[indices[entry]] >= 0) known += values[entry];
      }
    }
    return all === 0 ? 1 : known / all;
  }

  /** Null for a document with no known words. */
  shares(document: number): Float64Array | null {
    const bag = this.#bag(document);
    if (bag.words.length === 0) return null;
    const { shares, isSettled } = topicShares(this.model, bag);
    if (!isSettled) this.#unsettled.add(document);
    return shares;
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

  /** Each document's topics, worked out as they are asked for. */
  *entries(): Generator<DocumentTopics> {
    for (let document = 0; document < this.length; document++) {
      const shares = this.shares(document);
      const metadata = this.metadata(document);
      const skipped = shares ? undefined : this.text(document)?.trim() === "" ? "no text" : "no known words";
      yield {
        id: this.id(document),
        topics: shares && Array.from(shares),
        ...skipped && { skipped },
        ...metadata && { metadata },
      };
    }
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

  #bag(document: number): Bag {
    const tally = this.#tally;
    const found: number[] = [];
    this.eachWord(document, (word, count) => {
      if (tally[word] === 0) found.push(word);
      tally[word] += count;
    });
    const words = new Uint32Array(found).sort();
    const counts = new Float64Array(words.length);
    words.forEach((word, at) => {
      counts[at] = tally[word];
      tally[word] = 0;
    });
    return { words, counts };
  }
}
