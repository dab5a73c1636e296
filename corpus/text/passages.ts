import { checkLimit } from "../../core/limits.ts";
import type { Resources } from "../../core/resources.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { entryLimit } from "../count_list.ts";
import { lengthsOf, startOf, type Tokens } from "./scanning/tokens.ts";
import { type FormStream, listForms } from "./words/words.ts";

/** About a page, in words that are kept. */
const PASSAGE_LENGTH = 150;
/** With this many rows there is enough to go on, and more only cost time. */
const ENOUGH_PASSAGES = 5000;
/** A document is long above this many words, or above 10 for each document where there are few. */
const LONG_DOCUMENT = 1000;

/** The rows that documents make. One with no words makes none. */
export interface Passages {
  /** Where each row's tokens end. */
  ends: Uint32Array;
  /** Document d has the rows from `firstRows[d]` up to `firstRows[d + 1]`. */
  firstRows: Uint32Array;
  /** How many documents have several rows. */
  cutDocuments: number;
}

/** Which documents are cut, and into passages of about what length. All are numbers of words. */
export interface Cutting {
  length: number;
  long: number;
  cap: number;
}

export const NO_CUTS: Cutting = { length: Infinity, long: Infinity, cap: Infinity };

/**
 * Topics are found from words that appear together, and in a book nearly all words do. So long documents are cut, and
 * so are those of more words than the `cap`, which count only in part. A sample has a `scale`.
 */
export function cuttingFor(ends: Uint32Array, cap = Infinity, scale = 1): Cutting {
  const length = Math.max(PASSAGE_LENGTH, scale * (ends.at(-1) ?? 0) / ENOUGH_PASSAGES);
  const filled = scale * lengthsOf(ends).filter(Boolean).length;
  return { length, long: Math.max(2 * length, Math.min(LONG_DOCUMENT, 10 * filled)), cap };
}

export function cutIntoPassages(documentEnds: Uint32Array, { length, long, cap }: Cutting): Passages {
  const lengths = lengthsOf(documentEnds);
  const ends: number[] = [];
  const firstRows = new Uint32Array(lengths.length + 1);
  let cutDocuments = 0;
  lengths.forEach((words, document) => {
    const parts = words > cap
      ? Math.round(words / Math.min(length, cap / 2))
      : words > long
      ? Math.round(words / length)
      : Math.min(words, 1);
    for (let left = parts - 1; left >= 0; left--) ends.push(documentEnds[document] - Math.round(words * left / parts));
    firstRows[document + 1] = ends.length;
    if (parts > 1) cutDocuments++;
  });
  return { ends: Uint32Array.from(ends), firstRows, cutDocuments };
}

/**
 * A row of counts for each passage. The vocabulary is sorted, so that nothing follows from the order of the documents.
 * `firstSeen` has the same words in order of first appearance.
 */
export function countPassages(
  stream: FormStream,
  spellings: string[],
  { ends }: Passages,
  resources: Resources,
): { counts: Shards; vocabulary: string[]; firstSeen: string[] } {
  const { words } = stream.forms, used = [...new Set(listForms(stream).map((form) => words[form]))];
  const firstSeen = used.map((word) => spellings[word]);
  const ofWords = new Int32Array(spellings.length);
  used.sort((a, b) => spellings[a] < spellings[b] ? -1 : 1).forEach((word, column) => ofWords[word] = column);
  const [vocabulary, columns] = [
    used.map((word) => spellings[word]),
    new Int32Array(words).map((word) => ofWords[word]),
  ];
  const counts = new Shards([], resources);
  let entries = 0;
  for (const piece of countRows({ ...stream, ends }, columns, vocabulary.length, resources.shardSize.entries)) {
    checkLimit(entries += piece.indices.length, entryLimit(resources), "entries or more");
    counts.append(piece);
  }
  counts.close();
  return { counts, vocabulary, firstSeen };
}

/** A row of counts for each of a stream's `ends`, about `most` tokens at a time. `columns` is by form. */
export function* countRows(
  { tokens, ends, heap }: Tokens,
  columns: Int32Array,
  cols: number,
  most: number,
): Generator<SparseMatrix> {
  for (let from = 0, to = 0; from < ends.length; from = to) {
    const start = startOf(ends, from);
    do to++; while (to < ends.length && ends[to] - start <= most);
    using arena = heap.open();
    const [rows, offsets] = [to - from, new Uint32Array(to - from + 1)];
    const room = [0, 5, 10, 15].map((bits) => arena.int32((cols >> bits) + 1));
    const [indices, counts] = [0, 1].map(() => arena.uint32(Math.min(ends[to - 1] - start, rows * cols)));
    const operands = [tokens, start, ends.subarray(from, to), rows, columns, cols, ...room, offsets, indices, counts];
    const size = heap.call("countRows", ...operands);
    yield { rows, cols, offsets, indices: indices.slice(0, size), values: new Float64Array(counts.subarray(0, size)) };
  }
}
