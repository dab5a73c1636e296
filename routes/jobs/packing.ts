// An answer is written a piece at a time and kept packed, so that its size hardly counts in the service's memory.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { KedgeError, megabytes } from "../../core/errors.ts";
import { slices } from "../../corpus/bytes/pieces.ts";
import { jsonParts } from "../../topics/rows/json.ts";
import type { Piece } from "../protocol.ts";

const PIECE_CHARACTERS = 2 ** 20;
const SLICE_BYTES = 2 ** 18;
const encoder = new TextEncoder();

/** `checkpoint` throws to stop the work. */
export function packJson(result: object, mostBytes: number, checkpoint: () => void): Piece[] {
  const pieces: Piece[] = [];
  let [text, kept] = ["", 0];
  const flush = (): void => {
    checkpoint();
    const plain = encoder.encode(text);
    const bytes = new Uint8Array(deflateRawSync(plain, { level: 1 }));
    pieces.push({ bytes, length: plain.length, isPacked: true });
    text = "";
    if ((kept += bytes.length) <= mostBytes) return;
    const advice = "send the documents in batches, or ask for `export=csv`";
    throw new KedgeError(
      "too-large",
      `Even packed, the answer is over the limit of ${megabytes(mostBytes)}; ${advice}`,
    );
  };
  for (const part of jsonParts(result)) {
    if (text.length >= PIECE_CHARACTERS) flush();
    text += part;
  }
  if (pieces.length === 0) return [plainPiece(encoder.encode(text))];
  flush();
  return pieces;
}

export function plainPiece(bytes: Uint8Array<ArrayBuffer>): Piece {
  return { bytes, length: bytes.length, isPacked: false };
}

export function* unpack(pieces: Piece[]): Generator<Uint8Array> {
  for (const { bytes, length, isPacked } of pieces) {
    const plain = isPacked ? inflateRawSync(bytes, { chunkSize: length + 64 }) : bytes;
    // Copies, since a view that waits in a socket would keep all that it is a view of.
    for (const slice of slices(plain, SLICE_BYTES)) yield new Uint8Array(slice);
  }
}
