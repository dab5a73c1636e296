import type { Entry } from "@zip.js/zip.js";
import { KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { crc32 } from "./checksum.ts";
import { type Allowance, Inflater, PIECE_BYTES } from "./inflating.ts";
import { slices } from "./pieces.ts";

// Offsets and signatures are those of PKWARE's APPNOTE.TXT, section 4.3.
const LOCAL_HEADER = 0x04034b50;
const STORED = 0;
const DEFLATED = 8;

export interface ZipEntry {
  name: string;
  /** As the zip states it. */
  size: number;
  time: Date;
  /** Its content, a piece at a time. It throws at the end if that was damaged. */
  stream(): Iterable<Uint8Array>;
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b &&
    ((bytes[2] === 3 && bytes[3] === 4) || (bytes[2] === 5 && bytes[3] === 6));
}

/**
 * The files of a zip. zip.js lists them. It could inflate them too, but it sets up several streams for each, which
 * triples the time of a zip of many small texts.
 */
export async function openZip(bytes: Uint8Array, source: string, allowance: Allowance): Promise<ZipEntry[]> {
  const { Uint8ArrayReader, ZipReader } = await import("@zip.js/zip.js/lib/zip-core-custom.js");
  // No name is ever used as a path on disk.
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: "tolerant" });
  const entries: ZipEntry[] = [];
  try {
    for await (const entry of reader.getEntriesGenerator()) {
      checkLimit(entries.length + 1, allowance.limits.documents, "files or more");
      entries.push(entryIn(bytes, entry, source, allowance));
    }
  } catch (cause) {
    throw damaged(cause, source);
  }
  return entries.filter(({ name }) => !name.endsWith("/"));
}

function entryIn(bytes: Uint8Array, entry: Entry, source: string, allowance: Allowance): ZipEntry {
  const { encrypted, compressionMethod: method, crc32: checksum, compressedSize, uncompressedSize: size, offset } =
    entry;
  const name = entry.filename.replaceAll("\\", "/");
  /** A reader may pass over it again, and pays once. */
  let paid = 0;
  const payUpTo = (cost: number): void => {
    allowance.spend(Math.max(cost - paid, 0), source);
    paid = Math.max(cost, paid);
  };

  function* stream(): Generator<Uint8Array> {
    if (encrypted || (method !== STORED && method !== DEFLATED)) {
      const found = encrypted ? "is locked with a password" : `is packed by method ${method}, wanted deflate`;
      throw new KedgeError("invalid-zip", `${name} in ${source} ${found}; unpack it first`);
    }
    try {
      const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
      if (view.getUint32(offset, true) !== LOCAL_HEADER) throw new Error("its header is missing");
      const start = offset + 30 + view.getUint16(offset + 26, true) + view.getUint16(offset + 28, true);
      const packed = bytes.subarray(start, start + compressedSize);
      // Entries can share their bytes, so even those that give nothing are paid for.
      payUpTo(packed.length);
      let [sum, length] = [0, 0];
      const isStored = method === STORED || compressedSize === 0;
      for (const piece of isStored ? slices(packed, PIECE_BYTES) : new Inflater("raw").push(packed, true)) {
        payUpTo(length += piece.length);
        sum = crc32(piece, sum);
        yield piece;
      }
      if (sum !== checksum || length !== size) throw new Error("its checksum does not match");
    } catch (cause) {
      throw damaged(cause, `${name} in ${source}`);
    }
  }
  return { name, size, time: entry.lastModDate, stream };
}

function damaged(cause: unknown, where: string): KedgeError {
  if (cause instanceof KedgeError) return cause;
  const reason = cause instanceof RangeError ? "it points past its own end" : (cause as Error).message;
  return new KedgeError("invalid-zip", `${where} is cut off or damaged (${reason}); wanted a whole zip`, { cause });
}
