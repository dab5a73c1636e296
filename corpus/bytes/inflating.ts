import { Gunzip } from "fflate/browser";
import { KedgeError, megabytes } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { crc32 } from "./checksum.ts";
import { joinBytes, slices } from "./pieces.ts";

/** Deflate expands at most 1,032 times, so a slice of this size inflates to 17 MB at most. */
export const SLICE_BYTES = 16384;
/** fflate copies all that it cannot use yet on every push, so a long run of such bytes would take quadratic time. */
const MAX_IDLE_BYTES = 2 ** 20;
/** Honest tables repeat a value far more than honest text shrinks. */
const REPEAT_FACTOR = 20;
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;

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

/** Gathers what fflate inflates. fflate ignores checksums, so they are kept here: damage must not pass as data. */
export class Inflated {
  checksum = 0;
  size = 0;
  readonly #pieces: Uint8Array[] = [];
  #idleBytes = 0;

  readonly add = (piece: Uint8Array): void => {
    if (piece.length === 0) return;
    this.checksum = crc32(piece, this.checksum);
    this.size += piece.length;
    this.#pieces.push(piece);
  };

  /** The pieces that came of pushing `bytes` more. */
  take(bytes: number): Uint8Array[] {
    this.#idleBytes = this.#pieces.length > 0 ? 0 : this.#idleBytes + bytes;
    if (this.#idleBytes > MAX_IDLE_BYTES) throw new Error("a long stretch of it holds nothing");
    return this.#pieces.splice(0);
  }
}

/** Passes on a file's bytes, inflated if they are gzip. */
export class Unpacker {
  readonly #source: string;
  readonly #allowance: Allowance;
  #isSettled = false;
  /** The first byte, while there is no second to tell gzip by. */
  #first?: Uint8Array;
  #gzip?: GzipReader;

  constructor(source: string, allowance: Allowance) {
    this.#source = source;
    this.#allowance = allowance;
  }

  get isPacked(): boolean {
    return this.#gzip !== undefined;
  }

  push(given: Uint8Array): Iterable<Uint8Array> {
    const bytes = this.#first ? joinBytes([this.#first, given]) : given;
    if (!this.#isSettled) {
      this.#first = bytes.length < 2 ? bytes : undefined;
      if (this.#first) return [];
      this.#isSettled = true;
      if (isGzip(bytes)) this.#gzip = new GzipReader(this.#source, this.#allowance);
    }
    return this.#gzip?.push(bytes) ?? [bytes];
  }

  end(): Iterable<Uint8Array> {
    return this.#gzip?.end() ?? (this.#first ? [this.#first] : []);
  }
}

/** Inflates a gzip stream, of one member or several, as its bytes arrive. */
export class GzipReader {
  readonly #source: string;
  readonly #allowance: Allowance;
  readonly #inflated = new Inflated();
  readonly #inflater = new Gunzip(this.#inflated.add);
  /** The latest bytes. fflate reports a member's end only once it has the next one's header. */
  #recent: Uint8Array = new Uint8Array();
  #received = 0;
  /** Tapes and some transfers pad a file with zeros, so zeros wait until something else follows them. */
  #zeros = 0;

  constructor(source: string, allowance: Allowance) {
    this.#source = source;
    this.#allowance = allowance;
    this.#inflater.onmember = (end) => this.#checkTrailer(end);
  }

  *push(bytes: Uint8Array): Generator<Uint8Array> {
    const end = bytes.findLastIndex(Boolean) + 1;
    if (end > 0) yield* this.#releaseZeros(this.#zeros);
    yield* this.#feed(bytes.subarray(0, end));
    this.#zeros += bytes.length - end;
  }

  *end(): Generator<Uint8Array> {
    // All the data is out by now, so the trailer is known, and how many of the zeros are its own.
    const { checksum, size } = this.#inflated;
    const trailer = new DataView(new ArrayBuffer(TRAILER_BYTES));
    trailer.setUint32(0, checksum, true);
    trailer.setUint32(4, size, true);
    const ownZeros = TRAILER_BYTES - 1 - new Uint8Array(trailer.buffer).findLastIndex(Boolean);
    // An empty member's data ends in a zero too.
    yield* this.#releaseZeros(Math.min(this.#zeros, ownZeros + Number(size === 0 && this.#recent.at(-1) !== 0xff)));
    yield* this.#step(new Uint8Array(), true);
  }

  *#releaseZeros(count: number): Generator<Uint8Array> {
    this.#zeros = 0;
    for (let left = count; left > 0; left -= SLICE_BYTES) {
      yield* this.#feed(new Uint8Array(Math.min(left, SLICE_BYTES)));
    }
  }

  *#feed(bytes: Uint8Array): Generator<Uint8Array> {
    for (const slice of slices(bytes, SLICE_BYTES)) {
      this.#recent = joinBytes([this.#recent.subarray(-SLICE_BYTES), slice]);
      this.#received += slice.length;
      yield* this.#step(slice, false);
    }
  }

  #step(slice: Uint8Array, isLast: boolean): Uint8Array[] {
    let pieces: Uint8Array[];
    try {
      const isAtStart = this.#received === this.#recent.length && this.#received >= 2;
      if (isAtStart && !isGzip(this.#recent)) throw new Error("it does not start as gzip does");
      if (isLast && this.#received < HEADER_BYTES + TRAILER_BYTES) throw new Error("unexpected EOF");
      this.#inflater.push(slice, isLast);
      if (isLast) this.#checkTrailer(this.#received);
      pieces = this.#inflated.take(slice.length);
    } catch (cause) {
      const message = `${this.#source} is cut off or damaged (${(cause as Error).message}); wanted a whole gzip stream`;
      throw new KedgeError("invalid-gzip", message, { cause });
    }
    for (const piece of pieces) this.#allowance.spend(piece.length, this.#source);
    return pieces;
  }

  #checkTrailer(end: number): void {
    const recent = this.#recent;
    const start = recent.length - (this.#received - end) - TRAILER_BYTES;
    const trailer = new DataView(recent.buffer, recent.byteOffset, recent.length);
    const { checksum, size } = this.#inflated;
    if (
      start < 0 || trailer.getUint32(start, true) !== checksum || trailer.getUint32(start + 4, true) !== size % 2 ** 32
    ) {
      throw new Error("its checksum does not match");
    }
    this.#inflated.checksum = this.#inflated.size = 0;
  }
}
