import { KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { type Allowance, GzipReader, isGzip } from "./inflating.ts";
import { joinBytes } from "./pieces.ts";

/** A file's format is told from this much of it. */
const HEAD_BYTES = 2 ** 17;
/** How far a packed file is followed to see whether what went wrong in it was damage. */
const DAMAGE_SEARCH_BYTES = 2 ** 28;

/** A file to read. A web `File` is one. */
export interface InputFile {
  /** Its path, with / between the parts. The ending tells the format. */
  name: string;
  stream(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** With `size` and `slice`, a Parquet file is read a part at a time. Without them, it is held whole. */
  size?: number;
  slice?(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
  /** What its sender says of it. The options, and a name that tells the format, count for more. */
  encoding?: string;
  likelyFormat?: string;
  /** Whether an empty piece in its stream means that no more has come for a while. */
  mayPause?: boolean;
}

/** A file that can be read in any order. */
export interface Ranges {
  size: number;
  read(start: number, end: number): Promise<Uint8Array> | Uint8Array;
}

/** An open file, with gzip undone, whose first bytes can be looked at before it is read. */
export class FileBytes {
  /** What messages call the file. */
  readonly name: string;
  head: Uint8Array = new Uint8Array();
  /** Whether a pause has cut `head` short. */
  hasPaused = false;
  readonly #file: InputFile;
  readonly #allowance: Allowance;
  readonly #isInZip: boolean;
  readonly #pieces: AsyncGenerator<Uint8Array, undefined>;
  readonly #waiting: Uint8Array[] = [];
  #gzip?: GzipReader;
  #received = 0;
  #failure?: unknown;

  /** The bytes of a file in a zip have been paid for by the zip's. */
  static async open(file: InputFile, name: string, allowance: Allowance, isInZip = false): Promise<FileBytes> {
    const bytes = new FileBytes(file, name, allowance, isInZip);
    const waiting = bytes.#waiting;
    try {
      for (let size = 0, piece; size < HEAD_BYTES && (piece = await bytes.#pull()); size += piece.length) {
        if ((bytes.hasPaused = piece.length === 0)) break;
        waiting.push(piece);
      }
    } catch {
      // It is thrown again when the reader has come that far, and can say where that is.
    }
    bytes.head = waiting.length === 1 ? waiting[0] : joinBytes(waiting);
    if (waiting.length > 1) waiting.splice(0, waiting.length, bytes.head);
    if (bytes.head.length > 2 * HEAD_BYTES) bytes.head = bytes.head.subarray(0, 2 * HEAD_BYTES);
    if (bytes.hasPaused) waiting.push(new Uint8Array());
    if (bytes.#failure && waiting.length === 0) throw bytes.#failure;
    return bytes;
  }

  private constructor(file: InputFile, name: string, allowance: Allowance, isInZip: boolean) {
    this.name = name;
    this.#file = file;
    this.#allowance = allowance;
    this.#isInZip = isInZip;
    this.#pieces = this.#unpack();
  }

  /** Whether `head` is all of the file. */
  get isWhole(): boolean {
    return this.head.length < HEAD_BYTES && !this.hasPaused;
  }

  /** The next piece, starting with the head, or undefined at the end. */
  next(): Promise<Uint8Array | undefined> | Uint8Array {
    return this.#waiting.shift() ?? this.#pull();
  }

  /** All of the file. Others can still read it afterwards. */
  async whole(): Promise<Uint8Array> {
    const pieces: Uint8Array[] = [];
    for (let size = 0, piece; (piece = await this.next()); pieces.push(piece)) {
      const advice = " for a file that is held whole; unpack it or split it first";
      checkLimit(size += piece.length, this.#allowance.limits.zipBytes, `bytes or more in ${this.name}`, advice);
    }
    const whole = pieces.length === 1 ? pieces[0] : joinBytes(pieces);
    this.#waiting.push(whole);
    return whole;
  }

  async ranges(): Promise<Ranges> {
    const file = this.#file;
    const size = this.#gzip || this.isWhole || !file.slice ? undefined : file.size;
    if (size === undefined) {
      const whole = await this.whole();
      return { size: whole.length, read: (start, end) => whole.subarray(start, end) };
    }
    this.#allowance.receive(size - this.#received);
    return { size, read: async (start, end) => new Uint8Array(await file.slice!(start, end).arrayBuffer()) };
  }

  /** Damage inside gzip or a zip can look like any other fault, and only the checksum at the end tells. */
  async findDamage(): Promise<KedgeError | undefined> {
    if (!this.#isInZip && !this.#gzip) return undefined;
    try {
      for (let size = 0, piece; size < DAMAGE_SEARCH_BYTES && (piece = await this.#pull());) size += piece.length;
    } catch (error) {
      if (error instanceof KedgeError && error.code !== "too-large") return error;
    }
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined);
  }

  async #pull(): Promise<Uint8Array | undefined> {
    if (this.#failure) throw this.#failure;
    return (await this.#pieces.next().catch((error) => Promise.reject(this.#failure = error))).value;
  }

  async *#unpack(): AsyncGenerator<Uint8Array, undefined> {
    /** The first byte waits for a second to tell gzip by. */
    let held: Uint8Array[] = [];
    for await (const given of this.#file.stream()) {
      if (given.length === 0 && this.#file.mayPause && !this.#gzip) yield given;
      if (given.length === 0) continue;
      if (!this.#isInZip) this.#allowance.receive(given.length);
      const piece = held.length > 0 ? joinBytes([...held, given]) : given;
      held = (this.#received += given.length) === 1 ? [piece] : [];
      if (piece.length === this.#received && isGzip(piece)) this.#gzip = new GzipReader(this.name, this.#allowance);
      if (held.length === 0) yield* this.#gzip?.push(piece) ?? [piece];
    }
    yield* this.#gzip?.end() ?? held;
  }
}
