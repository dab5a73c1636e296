import { describe, errorAt, type ErrorCode, type KedgeError, plural } from "../../../core/errors.ts";

const MAX_LINE_LENGTH = 4096;
export const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const HEADER_LINES = 3;
const NEWLINE = 10;
const SPACE = 32;
const POINT = 46;
const ZERO = 48;
/** Fields past this many are counted, not kept. */
const MAX_FIELDS = 4;

/**
 * Splits text into lines of numbers, and hands each line that holds any to `onLine`. Lines of whole numbers and spaces,
 * which are nearly all, never become strings.
 */
export class NumberLines {
  /** The number of the line being read, from 1. */
  line = 1;
  /** The fields of the line being handed over. */
  readonly fields: Float64Array = new Float64Array(MAX_FIELDS);
  /** Among the first lines, whether this one ends in a run of spaces, as the headers do that gensim fills in last. */
  isPadded = false;
  /** Is given each line that starts with # or %. */
  onComment?: (text: string) => void;
  readonly #source: string;
  readonly #code: ErrorCode;
  readonly #onLine: (fieldCount: number) => void;
  #unfinished = "";

  constructor(source: string, code: ErrorCode, onLine: (fieldCount: number) => void) {
    this.#source = source;
    this.#code = code;
    this.#onLine = onLine;
  }

  push(piece: string): void {
    const text = this.#unfinished + piece;
    const { fields } = this;
    let start = 0;
    let count = 0;
    let value = -1;
    let isPlain = true;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        value = (value < 0 ? 0 : 10 * value) + code - ZERO;
        continue;
      }
      // gensim ends each count with ".0".
      if (code === POINT && value >= 0 && text.startsWith("0\n", at + 1)) {
        at++;
        continue;
      }
      if (value >= 0 && count++ < MAX_FIELDS) fields[count - 1] = value;
      value = -1;
      if (code === NEWLINE) {
        this.#checkLength(at - start);
        if (!isPlain) count = this.#parseText(text.slice(start, at).trim());
        if (this.line <= HEADER_LINES) this.isPadded = text.endsWith("    ", at);
        if (count > 0) this.#onLine(count);
        this.line++;
        start = at + 1;
        count = 0;
        isPlain = true;
      } else if (code !== SPACE) {
        isPlain = false;
      }
    }
    this.#checkLength(text.length - start);
    this.#unfinished = text.slice(start);
  }

  end(): void {
    this.push("\n");
  }

  /** For a size that a header gives. */
  checkLimit(count: number, limit: number, what: string): void {
    if (count > limit) throw this.error(`found ${count} ${what}, and the limit is ${limit}`, "too-large");
  }

  /** A field that is an id from 1 to `count`, as an index from 0. */
  index(field: number, count: number, what: string): number {
    const id = this.fields[field];
    if (Number.isInteger(id) && id >= 1 && id <= count) return id - 1;
    throw this.error(`found the ${what} id ${id}; ids start at 1, and the header has ${plural(count, what)}`);
  }

  error(problem: string, code: ErrorCode = this.#code): KedgeError {
    return errorAt(code, this.#source, this.line, problem);
  }

  #checkLength(length: number): void {
    if (length > MAX_LINE_LENGTH) throw this.error(`found over ${MAX_LINE_LENGTH} characters, wanted a few numbers`);
  }

  /** Any other line: with tabs, decimals, quotes, a spreadsheet's separators, or a comment. */
  #parseText(text: string): number {
    if (/^[#%]/.test(text)) {
      this.onComment?.(text);
      return 0;
    }
    // One kind of separator to a line, so that a decimal comma is never taken for one.
    const separator = [/;/, /\|/, /(?<![,\s])\s+(?![,\s])/].find((candidate) => candidate.test(text)) ?? /,/;
    const words = text.split(separator).map((cell) => cell.trim().replace(/^"(.*)"$/, "$1"));
    while (words.at(-1) === "") words.pop();
    words.forEach((word, index) => {
      if (!DECIMAL.test(word)) throw this.error(`found ${describe(word)}, wanted a number`);
      if (index < MAX_FIELDS) this.fields[index] = Number(word);
    });
    return words.length;
  }
}
