// The counts of one pass over some documents. All are whole numbers, so their sum is the same in any order.
import * as z from "zod/mini";
import { KedgeError } from "../../core/errors.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import type { DenseMatrix } from "../../solvers/matrix/dense.ts";

/** A use of a word is divided into this many parts. A double then counts 500 billion uses of one word exactly. */
export const PARTS: number = 2 ** 14;
const FIRST_LINE = "kedge-sums 1\n";

/** A word that the model lacks. */
export interface NewWord {
  /** The shortest of its forms. */
  spelling: string;
  documents: number;
  uses: number;
}

export interface PassSums {
  /** The hash of the file of the model that they were counted under. */
  model: string;
  documents: number;
  /** Words by topics, in `PARTS`. Merged topics count as their parts. */
  counts: DenseMatrix;
  /** By word: how many documents had it. */
  spread: Float64Array;
  /** By the key that a word's forms share. */
  newWords: Map<string, NewWord>;
  /** How many documents were searched for those. */
  searched: number;
}

export function emptySums(model: string, words: number, topics: number): PassSums {
  const counts = { rows: words, cols: topics, values: new Float64Array(words * topics) };
  return { model, documents: 0, counts, spread: new Float64Array(words), newWords: new Map(), searched: 0 };
}

export function addNewWord({ newWords }: PassSums, key: string, word: NewWord): void {
  const known = newWords.get(key);
  if (!known) return void newWords.set(key, word);
  known.spelling = shortest([known.spelling, word.spelling]);
  known.documents += word.documents;
  known.uses += word.uses;
}

export function shortest(spellings: string[]): string {
  return spellings.reduce((a, b) => (b.length - a.length || (b < a ? -1 : 1)) < 0 ? b : a);
}

/** Adds `other`, which was read from `source`, to `sums`. */
export function addSums(sums: PassSums, other: PassSums, source: string): void {
  const { counts, spread } = other;
  if (other.model !== sums.model || counts.rows !== sums.counts.rows || counts.cols !== sums.counts.cols) {
    throw new KedgeError("invalid-request", `${source} was counted under another model; wanted the sums of one pass`);
  }
  for (let at = 0; at < counts.values.length; at++) sums.counts.values[at] += counts.values[at];
  for (let word = 0; word < spread.length; word++) sums.spread[word] += spread[word];
  for (const [key, word] of other.newWords) addNewWord(sums, key, word);
  sums.documents += other.documents;
  sums.searched += other.searched;
}

const count = z.int().check(z.gte(0));
const headerSchema = z.object({
  model: z.string(),
  documents: count,
  searched: count,
  words: count,
  topics: count,
  newWords: z.array(z.tuple([z.string(), z.string(), count, z.number()])),
});

/** A first line, a line of JSON, and then the counts and the spread as doubles. */
export function encodeSums({ counts, spread, newWords, ...rest }: PassSums): Uint8Array {
  const listed = [...newWords].sort(([a], [b]) => a < b ? -1 : 1).map((
    [key, word],
  ) => [key, word.spelling, word.documents, word.uses]);
  const header = JSON.stringify({ ...rest, words: counts.rows, topics: counts.cols, newWords: listed });
  const numbers = [counts.values, spread].map(({ buffer, byteOffset, byteLength }) =>
    new Uint8Array(buffer, byteOffset, byteLength)
  );
  return joinBytes([new TextEncoder().encode(`${FIRST_LINE}${header}\n`), ...numbers]);
}

export function decodeSums(bytes: Uint8Array, source: string): PassSums {
  const textOf = (start: number, end: number): string => new TextDecoder().decode(bytes.subarray(start, end));
  const refusal = new KedgeError(
    "invalid-request",
    `${source} is not a whole file of sums; wanted one that pass or merge wrote`,
  );
  const end = bytes.indexOf(10, FIRST_LINE.length);
  if (textOf(0, FIRST_LINE.length) !== FIRST_LINE || end < 0) throw refusal;
  let header: z.infer<typeof headerSchema>;
  try {
    header = z.parse(headerSchema, JSON.parse(textOf(FIRST_LINE.length, end)));
  } catch {
    throw refusal;
  }
  const { words, topics, newWords, ...rest } = header;
  if (bytes.length - end - 1 !== 8 * words * (topics + 1)) throw refusal;
  const numbers = new Float64Array(new Uint8Array(bytes.subarray(end + 1)).buffer);
  if (!numbers.every((number) => Number.isInteger(number) && number >= 0)) throw refusal;
  return {
    ...rest,
    counts: { rows: words, cols: topics, values: numbers.subarray(0, words * topics) },
    spread: numbers.subarray(words * topics),
    newWords: new Map(newWords.map(([key, spelling, documents, uses]) => [key, { spelling, documents, uses }])),
  };
}
