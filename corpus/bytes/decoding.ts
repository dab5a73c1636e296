import { getEncoding } from "encoding-sniffer/sniffer";
import { errorAt, KedgeError } from "../../core/errors.ts";
import { type Allowance, GzipReader, isGzip } from "./inflating.ts";
import { slices } from "./pieces.ts";

/** V8 takes fresh pages from the system for each longer string. */
const PIECE_BYTES = 2 ** 15;
const MARK_BYTES = 3;

export function countLines(text: string, start = 0, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf("\n", start); at >= 0 && at < end; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** A byte-order mark goes before the user's `encoding`, as it does on the web. With neither, a file is UTF-8. */
function decoderFor(start: Uint8Array, userEncoding: string | undefined, options?: TextDecoderOptions): TextDecoder {
  return new TextDecoder(getEncoding(start, { userEncoding, defaultEncoding: "utf-8", maxBytes: MARK_BYTES }), options);
}

/** The start of a file as text, good enough to tell its format by. */
export function previewText(head: Uint8Array, encoding?: string): string {
  return decoderFor(head, encoding).decode(head).replace(/\r\n?/g, "\n").replaceAll("\ufeff", "");
}

/** Turns a file's bytes into pieces of text. Lines end in \n, and byte-order marks are gone. */
export class TextReader {
  line = 1;
  readonly #source: string;
  readonly #encoding?: string;
  #decoder?: TextDecoder;
  #endsInReturn = false;

  constructor(source: string, encoding?: string) {
    this.#source = source;
    this.#encoding = encoding;
  }

  /** The first piece holds all of the byte-order mark, if there is one. */
  *push(bytes: Uint8Array): Generator<string> {
    this.#decoder ??= decoderFor(bytes, this.#encoding, { fatal: true });
    for (const piece of slices(bytes, PIECE_BYTES)) yield this.#decode(this.#decoder, piece);
  }

  end(): string {
    return this.#decoder ? this.#decode(this.#decoder) : "";
  }

  #decode(decoder: TextDecoder, piece?: Uint8Array): string {
    let text: string;
    try {
      text = decoder.decode(piece, { stream: piece !== undefined });
    } catch (cause) {
      const found = `is not valid ${decoder.encoding.toUpperCase()}${
        this.line > 1 ? ` from line ${this.line} on` : ""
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
      const problem =
        "found a zero byte, wanted text; remove it or, if the file is in UTF-16, set `encoding` to utf-16";
      throw errorAt("invalid-encoding", this.#source, this.line + countLines(text, 0, text.indexOf("\0")), problem);
    }
    this.line += countLines(text);
    return text;
  }
}

/** Adds to the error of a damaged gzip how far its text goes. */
export function withLineReached(error: unknown, { line }: TextReader): unknown {
  if (!(error instanceof KedgeError) || error.code !== "invalid-gzip") return error;
  return new KedgeError(error.code, `${error.message}. It reads as far as line ${line}`, { cause: error });
}

/** The pieces of a file that is all in memory. */
export function* decode(
  bytes: Uint8Array,
  source: string,
  allowance: Allowance,
  encoding?: string,
): Generator<string> {
  allowance.receive(bytes.length);
  const reader = new TextReader(source, encoding);
  try {
    const pieces = isGzip(bytes) ? new GzipReader(source, allowance).push(bytes, true) : [bytes];
    for (const piece of pieces) yield* reader.push(piece);
  } catch (error) {
    throw withLineReached(error, reader);
  }
  yield reader.end();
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
