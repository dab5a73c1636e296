import type { Metadata } from "../../corpus/corpus.ts";
import type { Documents } from "../../corpus/text/documents.ts";
import { mapShards, type Sharded } from "../../solvers/matrix/shards.ts";
import { renumberColumns, type SparseMatrix } from "../../solvers/matrix/sparse.ts";
import type { Bag } from "../../solvers/shares/topic_shares.ts";
import type { Collection } from "../dataset/collection.ts";
import type { SizedBag } from "./trust/scoring.ts";

/** A model's words. A document's are summed in the order of their spelling, so that the model's own order changes no bit. */
export class Vocabulary {
  readonly words: string[];
  readonly bySpelling: Uint32Array;
  /** Each word's place in `bySpelling`. */
  readonly places: Uint32Array;
  /** Zeros, one for each word, for adding up one document's counts. */
  readonly tally: Float64Array;

  constructor(words: string[]) {
    this.words = words;
    this.bySpelling = Uint32Array.from(words.keys()).sort((a, b) => words[a] < words[b] ? -1 : 1);
    this.places = new Uint32Array(words.length);
    this.bySpelling.forEach((word, place) => this.places[word] = place);
    this.tally = new Float64Array(words.length);
  }
}

/** Documents in a model's words. It knows nothing of topics, so it serves the model after an edit too. */
export class MatchedCollection {
  readonly length: number;
  readonly nonZeros: number;
  readonly ids: Collection["ids"];
  /** Absent for counts. */
  readonly documents?: Documents;
  /** For topics by meaning. */
  readonly vectors: Collection["vectors"];
  readonly nearness: Collection["nearness"];
  readonly encoder: Collection["encoder"];
  readonly #collection: Collection;
  readonly #vocabulary: Vocabulary;
  /** For each column, the model's word, or −1. */
  readonly #words: Int32Array;
  #room: Bag = { words: new Uint32Array(), counts: new Float64Array() };

  constructor(collection: Collection, vocabulary: Vocabulary, words: Int32Array) {
    const { counts, firstRows, ids, documents } = collection;
    this.length = firstRows ? firstRows.length - 1 : counts.rows;
    [this.nonZeros, this.ids, this.documents] = [counts.nonZeros, ids, documents];
    [this.vectors, this.nearness, this.encoder] = [collection.vectors, collection.nearness, collection.encoder];
    [this.#collection, this.#vocabulary, this.#words] = [collection, vocabulary, words];
  }

  /** For each of the model's words that these documents spell otherwise too: all their spellings. */
  forms(): Map<string, string[]> {
    const { vocabulary, forms } = this.#collection;
    return new Map(vocabulary.flatMap((spelling, col) => {
      const word = this.#vocabulary.words[this.#words[col]];
      const all = [...new Set([word, ...forms?.get(spelling) ?? [spelling]])];
      return word !== undefined && all.length > 1 ? [[word, all]] : [];
    }));
  }

  /**
   * The known words of a document or of one of its passages, in no order and perhaps with repeats. The next call writes
   * over them. Rising documents are quickest.
   */
  wordsOf(document: number, passage?: number): SizedBag {
    const { counts, firstRows } = this.#collection;
    const first = (firstRows?.[document] ?? document) + (passage ?? 0);
    const end = first + (passage === undefined ? this.passages(document) : 1);
    let size = 0, length = 0;
    for (let row = first; row < end; row++) {
      const { matrix: { offsets, indices, values }, firstRow } = counts.around(row);
      const from = offsets[row - firstRow], to = offsets[row - firstRow + 1];
      if (size + to - from > this.#room.words.length) this.#room = grown(this.#room, 2 * (size + to - from));
      const known = this.#words, room = this.#room;
      for (let entry = from; entry < to; entry++) {
        const word = known[indices[entry]];
        length += room.counts[size] = values[entry];
        if (word >= 0) room.words[size++] = word;
      }
    }
    return { words: this.#room.words.subarray(0, size), counts: this.#room.counts.subarray(0, size), length };
  }

  /** A document's different words, known or not, as it spells them. */
  spellings(document: number): Set<string> {
    const { counts, firstRows, vocabulary } = this.#collection;
    const words = new Set<string>();
    for (let row = firstRows?.[document] ?? document; row < (firstRows?.[document + 1] ?? document + 1); row++) {
      const { matrix: { offsets, indices }, firstRow } = counts.around(row);
      for (const col of indices.subarray(offsets[row - firstRow], offsets[row - firstRow + 1])) {
        words.add(vocabulary[col]);
      }
    }
    return words;
  }

  /** The counts of the known words, by the model's numbers for them. A row's words are in no order. */
  knownCounts(): Sharded<SparseMatrix> {
    const cols = this.#vocabulary.words.length;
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

  id(document: number): string {
    return this.documents?.id(document) ?? String(this.ids?.[document] ?? document + 1);
  }

  metadata(document: number): Metadata | undefined {
    return this.documents?.metadata[document];
  }

  /** Undefined for counts. */
  text(document: number): string | undefined {
    return this.documents?.text(document);
  }

  bag(document: number): SizedBag {
    const { tally, places, bySpelling } = this.#vocabulary;
    const { words: all, counts: uses, length } = this.wordsOf(document);
    let size = 0, isSorted = true;
    for (let at = 0; at < all.length; at++) {
      const word = all[at];
      if (tally[word] === 0) all[size++] = places[word];
      isSorted &&= size < 2 || all[size - 2] < all[size - 1];
      tally[word] += uses[at];
    }
    const words = all.slice(0, size);
    if (!isSorted) words.sort();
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

  /** How many tokens are words of the model, and how many there are. */
  countTokens(): { known: number; all: number } {
    let [known, all] = [0, 0];
    for (const { indices, values } of this.#collection.counts) {
      for (let entry = 0; entry < indices.length; entry++) {
        all += values[entry];
        if (this.#words[indices[entry]] >= 0) known += values[entry];
      }
    }
    return { known, all };
  }
}

function grown({ words, counts }: Bag, length: number): Bag {
  const room = { words: new Uint32Array(length), counts: new Float64Array(length) };
  room.words.set(words);
  room.counts.set(counts);
  return room;
}
