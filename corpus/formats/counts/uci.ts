import { errorAt, KedgeError, plural } from "../../../core/errors.ts";
import { IN_MEMORY, type Resources } from "../../../core/resources.ts";
import { decode, readText } from "../../bytes/decoding.ts";
import { Allowance } from "../../bytes/inflating.ts";
import type { SparseInput } from "../../corpus.ts";
import { CountList } from "../../count_list.ts";
import { COUNTS } from "../../matrix_input.ts";
import { nameColumns, parseWordFile, upToLastUsed } from "../../vocabulary.ts";
import type { Parser, Reading } from "../reading.ts";
import { NumberLines } from "./number_lines.ts";

const HEADER = ["documents", "words", "entries"];

/** What messages call the two files. */
export interface UciNames {
  docword?: string;
  vocab?: string;
}

export interface UciRequest {
  counts: SparseInput;
  vocabulary: string[];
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
  { docword: name = "docword", vocab: vocabName = "vocab" }: UciNames = {},
): UciRequest {
  const { limits } = IN_MEMORY;
  const words = vocab && parseWordFile(readText(vocab, vocabName, new Allowance(limits)), vocabName, limits);
  const parser = uciParser({ ...IN_MEMORY, name, words });
  for (const text of decode(docword, name, new Allowance(limits))) parser.push(text);
  return parser.end().request as UciRequest;
}

export function uciParser(reading: Pick<Reading, "name" | "words"> & Resources): Parser {
  const { name, limits } = reading;
  let { words } = reading;
  const header: number[] = [];
  const entries = new CountList(reading);
  let promiseLine = 0;
  const lines = new NumberLines(name, "invalid-uci", (fieldCount) => {
    if (header.length < HEADER.length) readHeaderLine(fieldCount);
    else readEntry(fieldCount);
  });
  const { fields } = lines;

  function readHeaderLine(fieldCount: number): void {
    const what = HEADER[header.length];
    if (fieldCount !== 1 || !Number.isInteger(fields[0]) || fields[0] < 0) {
      const found = fieldCount === 1 ? fields[0] : plural(fieldCount, "number");
      throw lines.error(`found ${found}, wanted the header's number of ${what}, alone on its line`);
    }
    lines.checkLimit(fields[0], [limits.documents, limits.words, entries.limit][header.length], what);
    if (what === "words" && lines.isPadded) words = upToLastUsed(words, fields[0]);
    header.push(fields[0]);
    promiseLine = lines.line;
  }

  function readEntry(fieldCount: number): void {
    if (fieldCount !== 3) throw lines.error(`found ${plural(fieldCount, "number")}, wanted 3: document, word, count`);
    if (entries.length === header[2]) {
      throw lines.error(`found more entries than the ${header[2]} that the header gives on line ${promiseLine}`);
    }
    const count = fields[2];
    if (!COUNTS.accepts(count)) throw lines.error(`found the count ${count}, wanted ${COUNTS.wanted}`, COUNTS.code);
    entries.push(lines.index(0, header[0], "document"), lines.index(1, header[1], "word"), count);
  }

  return {
    push: (text) => lines.push(text),
    end() {
      lines.end();
      if (header.length < HEADER.length) {
        throw new KedgeError("invalid-uci", `${name} ends before its header's number of ${HEADER[header.length]}`);
      }
      if (entries.length < header[2]) {
        const found = `the header gives ${header[2]} entries, but the file ends after ${entries.length}`;
        throw errorAt("invalid-uci", name, promiseLine, `${found}; is it cut off?`);
      }
      const shape = header.slice(0, 2);
      return { request: { counts: entries.finish(shape), vocabulary: nameColumns(shape, words, 1) } };
    },
  };
}
