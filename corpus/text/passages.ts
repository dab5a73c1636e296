import { checkLimit } from "../../core/limits.ts";
import type { Resources } from "../../core/resources.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import type { SparseMatrix } from "../../solvers/matrix/sparse.ts";
import { entryLimit } from "../count_list.ts";
import { lengthsOf } from "./scanning/tokens.ts";
import type { Stream, WordStream } from "./words/words.ts";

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
  { tokens, spellings }: WordStream,
  { ends }: Passages,
  resources: Resources,
): { counts: Shards; vocabulary: string[]; firstSeen: string[] } {
  const columns = new Int32Array(spellings.length).fill(-1);
  const used: number[] = [];
  for (let at = 0; at < tokens.length; at++) {
    if (columns[tokens[at] >> 1] < 0) columns[tokens[at] >> 1] = used.push(tokens[at] >> 1);
  }
  const firstSeen = used.map((word) => spellings[word]);
  used.sort((a, b) => spellings[a] < spellings[b] ? -1 : 1).forEach((word, column) => columns[word] = column);
  const vocabulary = used.map((word) => spellings[word]);
  const counts = new Shards([], resources);
  let entries = 0;
  for (const piece of countRows({ tokens, ends }, columns, vocabulary.length, resources.shardSize.entries)) {
    checkLimit(entries += piece.indices.length, entryLimit(resources), "entries or more");
    counts.append(piece);
  }
  counts.close();
  return { counts, vocabulary, firstSeen };
}

/** A row of counts for each of a stream's `ends`, about `most` tokens at a time. `columns` is by the tokens' numbers. */
export function* countRows(
  { tokens, ends }: Stream,
  columns: Int32Array,
  cols: number,
  most: number,
): Generator<SparseMatrix> {
  const tally = new Uint32Array(cols);

  function count(from: number, to: number): SparseMatrix {
    const start = ends[from - 1] ?? 0;
    const offsets = new Uint32Array(to - from + 1);
    // Pages that are never written take no memory.
    const indices = new Uint32Array(ends[to - 1] - start);
    const values = new Float64Array(indices.length);
    let size = 0;
    for (let row = 0, at = start; row < to - from; offsets[++row] = size) {
      for (const end = ends[from + row]; at < end; at++) {
        const column = columns[tokens[at] >> 1];
        if (tally[column]++ === 0) indices[size++] = column;
      }
      indices.subarray(offsets[row], size).sort();
      for (let entry = offsets[row]; entry < size; entry++) {
        values[entry] = tally[indices[entry]];
        tally[indices[entry]] = 0;
      }
    }
    return { rows: to - from, cols, offsets, indices: indices.subarray(0, size), values: values.subarray(0, size) };
  }

  for (let from = 0, to = 0; from < ends.length; from = to) {
    do to++; while (to < ends.length && ends[to] - (ends[from - 1] ?? 0) <= most);
    yield count(from, to);
  }
}
