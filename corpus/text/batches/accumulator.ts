// Joins the batches of a large text into one matrix of counts.
import { checkLimit } from "../../../core/limits.ts";
import type { Resources } from "../../../core/resources.ts";
import { discard } from "../../../solvers/matrix/dense.ts";
import { Shards } from "../../../solvers/matrix/shards.ts";
import { entryLimit } from "../../count_list.ts";
import type { FittedText } from "../counting.ts";
import { type Documents, excerptOf } from "../documents.ts";
import { countRows } from "../passages.ts";
import { FEWEST_ORIGINALS } from "../repeats/copies.ts";
import { leadersByKey } from "../repeats/hashing.ts";
import type { TextHeap } from "../scanning/text_heap.ts";
import { joinSetAside, type SetAside, SetAsideTally } from "../set_aside.ts";
import { commonestFirst } from "../words/words.ts";
import type { Batch } from "./readers.ts";

export class CountAccumulator {
  readonly #documents: Documents;
  readonly #heap: TextHeap;
  readonly #resources: Resources;
  readonly #counts: Shards;
  /** By key. Words are numbered in the order in which they turn up. */
  readonly #words = new Map<string, number>();
  /** By spelling. Forms are numbered in the same way, and each has its word and its number of uses. */
  readonly #forms = new Map<string, number>();
  readonly #wordOf: number[] = [];
  readonly #uses: number[] = [];
  readonly #firstRows: Uint32Array;
  readonly #hashes: Int32Array;
  readonly #lengths: Uint32Array;
  readonly #muted: { firstRow: number; rows: Uint8Array }[] = [];
  #setAside: SetAside[] = [];
  #done = { documents: 0, rows: 0, entries: 0, cutDocuments: 0 };

  constructor(documents: Documents, heap: TextHeap, resources: Resources) {
    this.#heap = heap;
    this.#documents = documents;
    this.#resources = resources;
    this.#counts = new Shards([], resources);
    this.#firstRows = new Uint32Array(documents.length + 1);
    this.#hashes = new Int32Array(documents.length);
    this.#lengths = new Uint32Array(documents.length);
  }

  add(batch: Batch): void {
    const { tokens, passages: { ends, firstRows, cutDocuments }, muted } = batch;
    const done = this.#done;
    const columns = this.#number(batch);
    const stream = { tokens, ends, heap: this.#heap };
    for (const piece of countRows(stream, columns, this.#words.size, this.#resources.shardSize.entries)) {
      checkLimit(done.entries += piece.indices.length, entryLimit(this.#resources), "entries or more");
      this.#counts.append(piece);
    }
    discard(tokens);
    this.#firstRows.set(firstRows.map((row) => done.rows + row), done.documents);
    this.#hashes.set(batch.hashes, done.documents);
    this.#lengths.set(batch.lengths, done.documents);
    if (muted) this.#muted.push({ firstRow: done.rows, rows: muted });
    this.#setAside = joinSetAside(this.#setAside, batch.setAside);
    done.documents += batch.hashes.length;
    done.rows += ends.length;
    done.cutDocuments += cutDocuments;
  }

  finish(): Omit<FittedText, "settings" | "stopLists"> {
    this.#counts.close();
    const byWord = Array.from({ length: this.#words.size }, (): { spelling: string; count: number }[] => []);
    this.#forms.forEach((form, spelling) => byWord[this.#wordOf[form]].push({ spelling, count: this.#uses[form] }));
    const ranked = byWord.map(commonestFirst);
    const muted = new Uint8Array(this.#done.rows);
    for (const { firstRow, rows } of this.#muted) muted.set(rows, firstRow);
    const copies = this.#muteCopies(muted);
    return {
      counts: this.#counts,
      vocabulary: ranked.map(([commonest]) => commonest),
      forms: new Map(ranked.filter(({ length }) => length > 1).map((forms) => [forms[0], forms])),
      given: new Set(),
      firstRows: this.#firstRows,
      cutDocuments: this.#done.cutDocuments,
      setAside: joinSetAside(this.#setAside, copies),
      muted: muted.includes(1) ? muted : undefined,
    };
  }

  /** The column of each of a batch's forms. */
  #number({ forms: { spellings, keys, known }, order, uses }: Batch): Int32Array {
    const columns = new Int32Array(uses.length);
    order.forEach((at) => {
      if (known[at] < 0) known[at] = this.#forms.get(spellings[at]) ?? this.#addForm(spellings[at], keys[at]);
      this.#uses[known[at]] += uses[at];
      columns[at] = this.#wordOf[known[at]];
    });
    checkLimit(this.#forms.size, this.#resources.limits.wordsBeforeTrimming, "distinct words or more");
    return columns;
  }

  #addForm(spelling: string, key: string): number {
    if (!this.#words.has(key)) this.#words.set(key, this.#words.size);
    this.#forms.set(spelling, this.#uses.push(0) - 1);
    return this.#wordOf.push(this.#words.get(key)!) - 1;
  }

  /** Those that repeat a document of an earlier batch, word for word. */
  #muteCopies(muted: Uint8Array): SetAside[] {
    const [hashes, lengths, firstRows] = [this.#hashes, this.#lengths, this.#firstRows];
    const leaders = leadersByKey(hashes, (a, b) => a < b);
    if (leaders.filter((leader, at) => leader === at && hashes[at] !== 0).length < FEWEST_ORIGINALS) return [];
    const tally = new SetAsideTally(leaders.length);
    leaders.forEach((leader, document) => {
      if (leader === document || lengths[leader] !== lengths[document]) return;
      muted.fill(1, firstRows[document], firstRows[document + 1]);
      tally.note("copies", document, () => excerptOf(this.#documents.text(document)));
    });
    return tally.list();
  }
}
