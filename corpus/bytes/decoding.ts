import { errorAt, KedgeError } from "../../core/errors.ts";
import { type Allowance, GzipReader, isGzip } from "./inflating.ts";
import { joinBytes, slices } from "./pieces.ts";

/** V8 takes fresh pages from the system for each longer string. */
const PIECE_BYTES = 2 ** 15;

export function countLines(text: string, start = 0, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Turns a file's bytes, plain or gzip, into pieces of text. Lines end in \n, and byte-order marks are gone. */
export class TextReader {
  readonly #source: string;
  readonly #decoder: TextDecoder;
  readonly #allowance: Allowance;
  /** The first byte, while there is no second to tell gzip by. */
  #start: Uint8Array | undefined = new Uint8Array();
  #gzip?: GzipReader;
  #endsInReturn = false;
  #line = 1;

  constructor(source: string, allowance: Allowance, encoding = "utf-8") {
    this.#source = source;
    this.#decoder = new TextDecoder(encoding, { fatal: true });
    this.#allowance = allowance;
  }

  *push(given: Uint8Array): Generator<string> {
    let bytes = given;
    if (this.#start) {
      if (this.#start.length > 0) bytes = joinBytes([this.#start, given]);
      this.#start = bytes.length < 2 ? bytes : undefined;
      if (this.#start) return;
      if (isGzip(bytes)) this.#gzip = new GzipReader(this.#source, this.#allowance);
    }
    yield* this.#decodeAll(() => this.#gzip?.push(bytes) ?? [bytes]);
  }

  *end(): Generator<string> {
    yield* this.#decodeAll(() => this.#gzip?.end() ?? [this.#start ?? new Uint8Array()]);
    yield this.#decode();
  }

  *#decodeAll(inflate: () => Iterable<Uint8Array>): Generator<string> {
    try {
      for (const bytes of inflate()) for (const piece of slices(bytes, PIECE_BYTES)) yield this.#decode(piece);
    } catch (error) {
      if (!(error instanceof KedgeError) || error.code !== "invalid-gzip") throw error;
      throw new KedgeError(error.code, `${error.message}. It reads as far as line ${this.#line}`, { cause: error });
    }
  }

  #decode(piece?: Uint8Array): string {
    let text: string;
    try {
      // UTF-8 that ends in ASCII leaves nothing over for the next piece, and decoding it as a whole is quicker.
      const isWhole = piece === undefined || (this.#decoder.encoding === "utf-8" && piece[piece.length - 1] < 0x80);
      text = this.#decoder.decode(piece, { stream: !isWhole });
    } catch (cause) {
      const found = `is not valid ${this.#decoder.encoding.toUpperCase()}${
        this.#line > 1 ? ` from line ${this.#line} on` : ""
      }`;
      const message =
        `${this.#source} ${found}; set \`encoding\` to what it was saved in, such as windows-1252 or utf-16`;
      throw new KedgeError("invalid-encoding", message, { cause });
    }
    if (text === "") return text;
    const from = this.#endsInReturn && text[0] === "\n" ? 1 : 0;
    this.#endsInReturn = text.endsWith("\r");
    if (text.includes("\r") || from > 0) text = text.slice(from).replace(/\r\n?/g, "\n");
    text = text.replaceAll("\ufeff", "");
    if (text.includes("\0")) {
      const problem = "found a zero byte, wanted text; if the file is in UTF-16, set `encoding` to utf-16";
      throw errorAt("invalid-encoding", this.#source, this.#line + countLines(text, 0, text.indexOf("\0")), problem);
    }
    this.#line += countLines(text);
    return text;
  }
}

/** The pieces of a file that is all in memory. */
export function* decode(
  bytes: Uint8Array,
  source: string,
  allowance: Allowance,
  encoding?: string,
): Generator<string> {
  allowance.receive(bytes.length);
  const reader = new TextReader(source, allowance, encoding);
  yield* reader.push(bytes);
  yield* reader.end();
}

/** Gathers the pieces of a file that can only be read whole. */
export class WholeText {
  text = "";
  readonly #source: string;
  readonly #limit: number;

  constructor(source: string, limit: number) {
    this.#source = source;
    this.#limit = limit;
  }

  push(piece: string): void {
    if (this.text.length + piece.length > this.#limit) {
      throw new KedgeError("too-large", `${this.#source} holds more than the limit of ${this.#limit} characters`);
    }
    this.text += piece;
  }
}

export function readText(bytes: Uint8Array, source: string, allowance: Allowance, encoding?: string): string {
  const whole = new WholeText(source, allowance.limits.wholeFileLength);
  for (const piece of decode(bytes, source, allowance, encoding)) whole.push(piece);
  return whole.text;
}
