import { contentOf, readText } from "./bytes.ts";
import type { SparseInput } from "./corpus.ts";
import { EntryList } from "./entry_list.ts";
import { KedgeError, plural } from "./errors.ts";
import { LIMITS } from "./limits.ts";
import { COUNTS } from "./matrix_input.ts";
import { NumberLines } from "./number_lines.ts";
import { parseVocabulary } from "./vocabulary.ts";

const HEADER = [
  { what: "documents", limit: LIMITS.documents },
  { what: "words", limit: LIMITS.words },
  { what: "entries", limit: LIMITS.nonZeros },
] as const;

/** What messages call the two files. */
export interface UciNames {
  docword?: string;
  vocab?: string;
}

/**
 * Reads UCI's Bag of Words format into the input of `mine`. Either file may be gzip.
 *
 * `docword` has three lines with the numbers of documents, words and entries, then a line `document word count` for
 * each entry, with ids from 1. `vocab` has one word a line; without it, a word is its id.
 */
export function readUci(
  docword: Uint8Array,
  vocab?: Uint8Array,
  { docword: docwordName = "docword", vocab: vocabName = "vocab" }: UciNames = {},
): { counts: SparseInput; vocabulary: string[] } {
  const counts = parseDocword(docword, docwordName);
  const [, words] = counts.shape;
  const vocabulary = vocab
    ? parseVocabulary(readText(vocab, vocabName), words, vocabName)
    : Array.from({ length: words }, (_, index) => String(index + 1));
  return { counts, vocabulary };
}

function parseDocword(bytes: Uint8Array, source: string): SparseInput {
  const header: number[] = [];
  const entries = new EntryList();
  let promiseLine = 0;
  const lines = new NumberLines(source, (fieldCount) => {
    if (header.length < HEADER.length) readHeaderLine(fieldCount);
    else readEntry(fieldCount);
  });
  const { fields } = lines;

  function readHeaderLine(fieldCount: number): void {
    const { what, limit } = HEADER[header.length];
    if (fieldCount !== 1 || !Number.isInteger(fields[0]) || fields[0] < 0) {
      const found = fieldCount === 1 ? fields[0] : plural(fieldCount, "number");
      throw lines.error(`found ${found}, wanted the header's number of ${what}, alone on its line`);
    }
    if (fields[0] > limit) throw lines.error(`found ${fields[0]} ${what}, and the limit is ${limit}`, "too-large");
    header.push(fields[0]);
    promiseLine = lines.line;
  }

  function toIndex(id: number, count: number, what: string): number {
    if (Number.isInteger(id) && id >= 1 && id <= count) return id - 1;
    throw lines.error(`found the ${what} id ${id}; ids start at 1, and the header has ${plural(count, what)}`);
  }

  function readEntry(fieldCount: number): void {
    if (fieldCount !== 3) throw lines.error(`found ${plural(fieldCount, "number")}, wanted 3: document, word, count`);
    if (entries.length === header[2]) {
      throw lines.error(`found more entries than the ${header[2]} that the header gives on line ${promiseLine}`);
    }
    const count = fields[2];
    if (!COUNTS.accepts(count)) throw lines.error(`found the count ${count}, wanted ${COUNTS.wanted}`, COUNTS.code);
    entries.push(toIndex(fields[0], header[0], "document"), toIndex(fields[1], header[1], "word"), count);
  }

  try {
    for (const piece of contentOf(bytes, source)) lines.push(piece);
  } catch (error) {
    if (!(error instanceof KedgeError) || error.code !== "invalid-gzip") throw error;
    throw new KedgeError(error.code, `${error.message}. It reads as far as line ${lines.line}`, { cause: error });
  }
  lines.end();

  if (header.length < HEADER.length) {
    throw new KedgeError("invalid-uci", `${source} ends before its header's number of ${HEADER[header.length].what}`);
  }
  if (entries.length < header[2]) {
    const found = `the header gives ${header[2]} entries, but the file ends after ${entries.length}`;
    throw new KedgeError("invalid-uci", `${source}, line ${promiseLine}: ${found}; is it cut off?`);
  }
  return { shape: header.slice(0, 2), ...entries.entries() };
}
