import {
  Z_BUF_ERROR,
  Z_NO_FLUSH,
  Z_OK,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  zlibInflateReset,
  ZStream,
} from "pako";
import { KedgeError, megabytes } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";

/** zlib tells the wrapping by these. */
const WINDOW_BITS = { raw: -15, zlib: 15, gzip: 31 };
export const PIECE_BYTES = 2 ** 16;
/** Every piece is copied out of this at once, so all streams can share it. */
const OUTPUT = new Uint8Array(PIECE_BYTES);
/** A stream that gives nothing for so long would never come up against a limit on its size. */
const MAX_IDLE_BYTES = 2 ** 20;
/** Honest tables repeat a value far more than honest text shrinks. */
const REPEAT_FACTOR = 20;

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** How much all the files of one input may inflate to. */
export class Allowance {
  readonly limits: Limits;
  #received = 0;
  #inflated = 0;
  #repeated = 0;

  constructor(limits: Limits) {
    this.limits = limits;
  }

  receive(bytes: number): void {
    this.#received += bytes;
  }

  spend(bytes: number, source: string): void {
    this.#check(this.#inflated += bytes, this.limits.inflationRatio, source);
  }

  /** For what a file holds once and uses many times, as with a workbook's shared strings or a Parquet dictionary. */
  repeat(bytes: number, source: string): void {
    this.#check(this.#repeated += bytes, REPEAT_FACTOR * this.limits.inflationRatio, source);
  }

  #check(total: number, ratio: number, source: string): void {
    const { limits } = this;
    if (total > limits.inflatedBytes) {
      throw new KedgeError(
        "too-large",
        `${source} inflates to more than the limit of ${megabytes(limits.inflatedBytes)}; split it into smaller files`,
      );
    }
    if (total > Math.max(limits.inflatedFreely, ratio * this.#received)) {
      const limit = `the limit of ${ratio} times its size`;
      throw new KedgeError("too-large", `${source} inflates to more than ${limit}; if that is right, unpack it first`);
    }
  }
}

/** Inflates a piece at a time, so that its caller can stop at a limit. It throws at damage, and at a wrong checksum. */
export class Inflater {
  readonly #stream = new ZStream();
  readonly #isGzip: boolean;
  #isDone = false;
  #idleBytes = 0;

  constructor(wrapping: keyof typeof WINDOW_BITS) {
    this.#isGzip = wrapping === "gzip";
    zlibInflateInit2(this.#stream, WINDOW_BITS[wrapping]);
  }

  *push(input: Uint8Array, isLast = false): Generator<Uint8Array> {
    const stream = this.#stream;
    for (let at = 0, isFull = false; at < input.length || isFull; at = stream.next_in) {
      if (this.#isDone) {
        // Only gzip goes on: with another member, or with the zeros that tapes and some transfers add.
        while (input[at] === 0) at++;
        if (!this.#isGzip || at === input.length) break;
        zlibInflateReset(stream);
      }
      Object.assign(stream, { input, next_in: at, avail_in: input.length - at });
      Object.assign(stream, { output: OUTPUT, next_out: 0, avail_out: OUTPUT.length });
      const status = zlibInflate(stream, Z_NO_FLUSH);
      this.#isDone = status === Z_STREAM_END;
      this.#idleBytes = stream.next_out > 0 ? 0 : this.#idleBytes + stream.next_in - at;
      isFull = stream.avail_out === 0;
      if (stream.next_out > 0) yield OUTPUT.slice(0, stream.next_out);
      if (!this.#isDone && status !== Z_OK && status !== Z_BUF_ERROR) throw new Error(stream.msg);
      if (this.#idleBytes > MAX_IDLE_BYTES) throw new Error("a long stretch of it holds nothing");
    }
    if (isLast && !this.#isDone) throw new Error("it ends too soon");
  }
}

/** Inflates a gzip stream as its bytes arrive, within an allowance. */
export class GzipReader {
  readonly #source: string;
  readonly #allowance: Allowance;
  readonly #inflater = new Inflater("gzip");

  constructor(source: string, allowance: Allowance) {
    this.#source = source;
    this.#allowance = allowance;
  }

  *push(bytes: Uint8Array, isLast = false): Generator<Uint8Array> {
    try {
      for (const piece of this.#inflater.push(bytes, isLast)) {
        this.#allowance.spend(piece.length, this.#source);
        yield piece;
      }
    } catch (cause) {
      if (cause instanceof KedgeError) throw cause;
      const message = `${this.#source} is cut off or damaged (${(cause as Error).message}); wanted a whole gzip stream`;
      throw new KedgeError("invalid-gzip", message, { cause });
    }
  }

  end(): Generator<Uint8Array> {
    return this.push(new Uint8Array(), true);
  }
}
