import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import type { Corpus, Metadata } from "../../corpus/corpus.ts";
import { toCorpus } from "../../corpus/matrix_input.ts";
import { shardedStatistics } from "../../corpus/statistics.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { givenVocabulary } from "../../corpus/vocabulary.ts";
import { sum } from "../../solvers/matrix/dense.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { type Bag, topicShares } from "../model/document_topics.ts";
import type { TopicModel } from "../model/topic_model.ts";
import type { MineRequest } from "../request/request.ts";
import type { DocumentTopics } from "../result.ts";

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

export function collectCounts({ counts, vocabulary, ids }: MineRequest): Collection {
  const corpus = counts instanceof Shards
    ? { counts, vocabulary: givenVocabulary(vocabulary, [counts.rows, counts.cols]) }
    : inShards(toCorpus(counts!, vocabulary));
  if (ids && ids.length !== corpus.counts.rows) {
    const message = `Found ${plural(ids.length, "id")}, but counts has ${
      plural(corpus.counts.rows, "row")
    }; wanted one for each`;
    throw new KedgeError("invalid-request", message);
  }
  return { ...corpus, ids };
}

function inShards({ counts, vocabulary }: Corpus): Collection {
  return { counts: new Shards([counts]), vocabulary };
}

/** An id that two documents share would join the wrong rows in the user's next step. */
export function idWarnings({ ids = [] }: Pick<Collection, "ids">): Warning[] {
  if (ids.every((id) => id === undefined)) return [];
  const sorted = ids.map((id, document) => String(id ?? document + 1)).sort();
  const repeated = sorted.find((id, at) => id === sorted[at + 1]);
  if (repeated === undefined) return [];
  return [{ code: "repeated-ids", message: `Some documents share an id, such as ${describe(repeated)}` }];
}

/** A collection as a model sees it. */
export class MatchedCollection {
  readonly model: TopicModel;
  readonly length: number;
  readonly #collection: Collection;
  /** For each column, the model's word, or −1. */
  readonly #words: Int32Array;
  readonly #tally: Float64Array;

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
  eachWord(document: number, visit: (word: number, count: number) => void): void {
    const { counts, firstRows } = this.#collection;
    const words = this.#words;
    for (let row = firstRows?.[document] ?? document; row < (firstRows?.[document + 1] ?? document + 1); row++) {
      const { matrix: { offsets, indices, values }, firstRow } = counts.around(row);
      for (let entry = offsets[row - firstRow], end = offsets[row - firstRow + 1]; entry < end; entry++) {
        const word = words[indices[entry]];
        if (word >= 0) visit(word, values[entry]);
      }
    }
  }

  /** The share of all tokens that are words of the model; 1 if there are none. */
  knownShare(): number {
    const { tf } = shardedStatistics(this.#collection.counts);
    return sum(tf) === 0 ? 1 : sum(tf.filter((_, col) => this.#words[col] >= 0)) / sum(tf);
  }

  /** Null for a document with no known words. */
  shares(document: number): Float64Array | null {
    const bag = this.#bag(document);
    return bag.words.length > 0 ? topicShares(this.model, bag) : null;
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

  excerpt(document: number): string | undefined {
    return this.#collection.documents?.excerpts[document];
  }

  /** Each document's topics, worked out as they are asked for. */
  *entries(): Generator<DocumentTopics> {
    for (let document = 0; document < this.length; document++) {
      const shares = this.shares(document);
      const metadata = this.metadata(document);
      const skipped = shares ? undefined : this.excerpt(document) === "" ? "no text" : "no known words";
      yield {
        id: this.id(document),
        topics: shares && Array.from(shares),
        ...skipped && { skipped },
        ...metadata && { metadata },
      };
    }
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
