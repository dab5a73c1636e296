import { Gunzip } from "fflate";
import { Buffer } from "node:buffer";
import { crc32 } from "node:zlib";
import { KedgeError } from "./errors.ts";

/** Deflate expands at most 1,032 times, so a slice of this size inflates to 17 MB at most. */
const SLICE_BYTES = 16384;
const TRAILER_BYTES = 8;

function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

/** Inflates a piece at a time. fflate ignores checksums, so they are checked here: damage must not pass as data. */
export function* gunzip(bytes: Uint8Array, source: string): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  let checksum = 0;
  let size = 0;
  const checkTrailer = (end: number): void => {
    const trailer = new DataView(bytes.buffer, bytes.byteOffset + end - TRAILER_BYTES, TRAILER_BYTES);
    if (trailer.getUint32(0, true) !== checksum || trailer.getUint32(4, true) !== size % 2 ** 32) {
      throw new Error("its checksum does not match");
    }
    checksum = size = 0;
  };
  const inflater = new Gunzip((piece) => {
    if (piece.length === 0) return;
    checksum = crc32(piece, checksum);
    size += piece.length;
    pieces.push(piece);
  });
  inflater.onmember = checkTrailer;

  for (let start = 0; start === 0 || start < bytes.length; start += SLICE_BYTES) {
    const isLast = start + SLICE_BYTES >= bytes.length;
    try {
      if (!isGzip(bytes)) throw new Error("it does not start as gzip does");
      if (bytes.length < 10 + TRAILER_BYTES) throw new Error("unexpected EOF");
      inflater.push(bytes.subarray(start, start + SLICE_BYTES), isLast);
      if (isLast) checkTrailer(bytes.length);
    } catch (cause) {
      yield* pieces;
      const message = `${source} is cut off or damaged (${(cause as Error).message}); wanted a whole gzip stream`;
      throw new KedgeError("invalid-gzip", message, { cause });
    }
    yield* pieces.splice(0);
  }
}

/** A file's content in pieces, inflated if it is gzip. */
export function contentOf(bytes: Uint8Array, source: string): Iterable<Uint8Array> {
  return isGzip(bytes) ? gunzip(bytes, source) : [bytes];
}

/** Joins pieces of UTF-8 into text, without its byte-order mark, and stops as soon as they pass `maxBytes`. */
export function decodeText(pieces: Iterable<Uint8Array>, source: string, maxBytes: number): string {
  const held: Uint8Array[] = [];
  let size = 0;
  for (const piece of pieces) {
    size += piece.length;
    if (size > maxBytes) throw new KedgeError("too-large", `${source} holds more than the limit of ${maxBytes} bytes`);
    held.push(piece);
  }
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(held.length === 1 ? held[0] : Buffer.concat(held));
  } catch (cause) {
    throw new KedgeError("invalid-encoding", `${source} is not valid UTF-8; save it in that encoding`, { cause });
  }
}

/** Just under the longest string that V8 makes. */
const MAX_TEXT_BYTES = 500 * 2 ** 20;

/** The text of a file that may be gzip. */
export function readText(bytes: Uint8Array, source: string): string {
  return decodeText(contentOf(bytes, source), source, MAX_TEXT_BYTES);
}

export function parseJson(text: string, source: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\s+/g, " ").replace(/ is not valid JSON$/, "");
    throw new KedgeError("invalid-json", `${source} is not valid JSON: ${reason}`, { cause });
  }
}
