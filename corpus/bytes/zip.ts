import { Inflate } from "fflate/browser";
import { KedgeError } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import { type Allowance, Inflated, SLICE_BYTES } from "./inflating.ts";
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

interface Listing {
  name: string;
  isEncrypted: boolean;
  method: number;
  checksum?: number;
  size: number;
  packedSize: number;
  time: Date;
  offset: number;
  /** How much of it has been paid for. A reader may pass over it again. */
  paid: number;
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
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const damaged = (cause: unknown, where = source): KedgeError => {
    if (cause instanceof KedgeError) return cause;
    const reason = cause instanceof RangeError ? "it points past its own end" : (cause as Error).message;
    return new KedgeError("invalid-zip", `${where} is cut off or damaged (${reason}); wanted a whole zip`, { cause });
  };

  function* inflate(listing: Listing): Generator<Uint8Array> {
    const { name, isEncrypted, method, checksum, size, packedSize, offset } = listing;
    const where = `${name} in ${source}`;
    if (isEncrypted || (method !== STORED && method !== DEFLATED)) {
      const found = isEncrypted ? "is locked with a password" : `is packed by method ${method}, wanted deflate`;
      throw new KedgeError("invalid-zip", `${where} ${found}; unpack it first`);
    }
    const inflated = new Inflated();
    const inflater = new Inflate(inflated.add);
    let cost = 0;
    try {
      if (view.getUint32(offset, true) !== LOCAL_HEADER) throw new Error("its header is missing");
      const start = offset + 30 + view.getUint16(offset + 26, true) + view.getUint16(offset + 28, true);
      for (const slice of slices(bytes.subarray(start, start + packedSize), SLICE_BYTES)) {
        if (method === STORED) inflated.add(slice);
        else inflater.push(slice);
        const pieces = inflated.take(slice.length);
        // Entries can share their bytes, so even those that give nothing are paid for.
        cost += Math.max(pieces.reduce((total, { length }) => total + length, 0), slice.length);
        allowance.spend(Math.max(cost - listing.paid, 0), source);
        listing.paid = Math.max(cost, listing.paid);
        yield* pieces;
      }
      if (method === DEFLATED && packedSize > 0) inflater.push(new Uint8Array(), true);
      yield* inflated.take(0);
      if (inflated.checksum !== checksum || inflated.size !== size) throw new Error("its checksum does not match");
    } catch (cause) {
      throw damaged(cause, where);
    }
  }

  try {
    return (await listDirectory(bytes, allowance.limits)).filter(({ name }) => !name.endsWith("/"))
      .map((listing) => ({
        name: listing.name,
        size: listing.size,
        time: listing.time,
        stream: () => inflate(listing),
      }));
  } catch (cause) {
    throw damaged(cause);
  }
}

async function listDirectory(bytes: Uint8Array, limits: Limits): Promise<Listing[]> {
  const { Uint8ArrayReader, ZipReader } = await import("@zip.js/zip.js/lib/zip-core-custom.js");
  // No name is ever used as a path on disk.
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { filenameValidation: "tolerant" });
  const listings: Listing[] = [];
  for await (const entry of reader.getEntriesGenerator()) {
    checkLimit(listings.length + 1, limits.documents, "files or more");
    listings.push({
      name: entry.filename.replaceAll("\\", "/"),
      isEncrypted: entry.encrypted,
      method: entry.compressionMethod,
      checksum: entry.crc32,
      size: entry.uncompressedSize,
      packedSize: entry.compressedSize,
      time: entry.lastModDate,
      offset: entry.offset,
      paid: 0,
    });
  }
  return listings;
}
