import { describe, KedgeError } from "./errors.ts";

const MAX_LINE_BYTES = 4096;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const ZERO = 48;
/** Fields past this many are counted, not kept. */
const MAX_FIELDS = 4;

/**
 * Splits bytes into lines of numbers, and hands each line that holds any to `onLine`. Lines of digits and spaces, which
 * are nearly all, never become strings.
 */
export class NumberLines {
  /** The number of the line being read, from 1. */
  line = 1;
  /** The fields of the line being handed over. */
  readonly fields: Float64Array = new Float64Array(MAX_FIELDS);
  readonly #source: string;
  readonly #decoder = new TextDecoder();
  readonly #onLine: (fieldCount: number) => void;
  #unfinished: Uint8Array = new Uint8Array();
  #previous = 0;

  constructor(source: string, onLine: (fieldCount: number) => void) {
    this.#source = source;
    this.#onLine = onLine;
  }

  push(piece: Uint8Array): void {
    let bytes = piece;
    if (this.#unfinished.length > 0) {
      bytes = new Uint8Array(this.#unfinished.length + piece.length);
      bytes.set(this.#unfinished);
      bytes.set(piece, this.#unfinished.length);
    }
    const { fields } = this;
    let start = 0;
    let count = 0;
    let value = -1;
    let isPlain = true;
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at];
      if (byte >= ZERO && byte <= ZERO + 9) {
        value = (value < 0 ? 0 : 10 * value) + byte - ZERO;
        continue;
      }
      if (value >= 0 && count++ < MAX_FIELDS) fields[count - 1] = value;
      value = -1;
      if (byte === NEWLINE || byte === RETURN) {
        const endsCrLf = byte === NEWLINE && at === start && this.#previous === RETURN;
        this.#checkLength(at - start);
        if (!isPlain) count = this.#parseText(bytes.subarray(start, at));
        if (count > 0) this.#onLine(count);
        if (!endsCrLf) this.line++;
        this.#previous = byte;
        start = at + 1;
        count = 0;
        isPlain = true;
      } else if (byte !== SPACE) {
        isPlain = false;
      }
    }
    this.#checkLength(bytes.length - start);
    this.#unfinished = bytes.slice(start);
  }

  end(): void {
    this.push(Uint8Array.of(NEWLINE));
  }

  error(problem: string, code: KedgeError["code"] = "invalid-uci"): KedgeError {
    return new KedgeError(code, `${this.#source}, line ${this.line}: ${problem}`);
  }

  #checkLength(length: number): void {
    if (length > MAX_LINE_BYTES) throw this.error(`found over ${MAX_LINE_BYTES} bytes, wanted a few numbers`);
  }

  /** Any other line: with a byte-order mark, tabs, decimals, quotes, a spreadsheet's separators, or a comment. */
  #parseText(bytes: Uint8Array): number {
    const text = this.#decoder.decode(bytes).trim();
    if (/^[#%]/.test(text)) return 0;
    if (text.includes("\0")) {
      throw this.error("found zero bytes, as in UTF-16; save the file as UTF-8", "invalid-encoding");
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
