import { Inflate } from "fflate/browser";
import { KedgeError } from "../../core/errors.ts";
import { checkLimit, LIMITS } from "../../core/limits.ts";
import { type Allowance, Inflated, slices } from "./inflating.ts";

// Offsets and signatures are those of PKWARE's APPNOTE.TXT, section 4.3.
const LOCAL_HEADER = 0x04034b50;
const DIRECTORY_HEADER = 0x02014b50;
const DIRECTORY_END = 0x06054b50;
const ZIP64_LOCATOR = 0x07064b50;
const STORED = 0;
const DEFLATED = 8;
const SEE_ZIP64 = 0xffffffff;

export interface ZipEntry {
  name: string;
  /** Its content, a piece at a time. It throws at the end if that was damaged. */
  stream(): Iterable<Uint8Array>;
}

interface Listing {
  name: string;
  isEncrypted: boolean;
  method: number;
  checksum: number;
  size: number;
  packedSize: number;
  offset: number;
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b &&
    ((bytes[2] === 3 && bytes[3] === 4) || (bytes[2] === 5 && bytes[3] === 6));
}

/** The files of a zip. Its directory is read here, because fflate's own readers do not hand over the checksums. */
export function openZip(bytes: Uint8Array, source: string, allowance: Allowance): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const damaged = (cause: unknown, where = source): KedgeError => {
    if (cause instanceof KedgeError) return cause;
    const reason = cause instanceof RangeError ? "it points past its own end" : (cause as Error).message;
    return new KedgeError("invalid-zip", `${where} is cut off or damaged (${reason}); wanted a whole zip`, { cause });
  };

  function* inflate({ name, isEncrypted, method, checksum, size, packedSize, offset }: Listing): Generator<Uint8Array> {
    const where = `${name} in ${source}`;
    if (isEncrypted || (method !== STORED && method !== DEFLATED)) {
      const found = isEncrypted ? "has a password" : `is packed by method ${method}, wanted deflate`;
      throw new KedgeError("invalid-zip", `${where} ${found}; unpack it first`);
    }
    const inflated = new Inflated();
    const inflater = new Inflate(inflated.add);
    try {
      if (view.getUint32(offset, true) !== LOCAL_HEADER) throw new Error("its header is missing");
      const start = offset + 30 + view.getUint16(offset + 26, true) + view.getUint16(offset + 28, true);
      for (const slice of slices(bytes.subarray(start, start + packedSize))) {
        if (method === STORED) inflated.add(slice);
        else inflater.push(slice);
        const pieces = inflated.take(slice.length);
        // Entries can share their bytes, so even those that give nothing are paid for.
        allowance.spend(Math.max(pieces.reduce((total, { length }) => total + length, 0), slice.length), source);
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
    return listDirectory(bytes, view).filter(({ name }) => !name.endsWith("/"))
      .map((listing) => ({ name: listing.name, stream: () => inflate(listing) }));
  } catch (cause) {
    throw damaged(cause);
  }
}

function listDirectory(bytes: Uint8Array, view: DataView): Listing[] {
  const short = (at: number): number => view.getUint16(at, true);
  const long = (at: number): number => view.getUint32(at, true);
  const wide = (at: number): number => Number(view.getBigUint64(at, true));

  // Only a comment, of 65,535 bytes at most, follows the record that ends the directory.
  let end = bytes.length - 22;
  for (const first = Math.max(end - 0xffff, 0); end < first || long(end) !== DIRECTORY_END; end--) {
    if (end <= first) throw new Error("it has no directory at its end");
  }
  const end64 = end >= 20 && long(end - 20) === ZIP64_LOCATOR ? wide(end - 12) : undefined;
  const [count, size, start] = end64 === undefined
    ? [short(end + 10), long(end + 12), long(end + 16)]
    : [wide(end64 + 32), wide(end64 + 40), wide(end64 + 48)];

  const decoder = new TextDecoder();
  const listings: Listing[] = [];
  for (let at = start; at < start + size;) {
    if (long(at) !== DIRECTORY_HEADER) throw new Error("its directory is broken");
    checkLimit(listings.length + 1, LIMITS.documents, "files or more");
    const extras = at + 46 + short(at + 28);
    const extrasEnd = extras + short(at + 30);
    let field = extras;
    while (field < extrasEnd && short(field) !== 1) field += 4 + short(field + 2);
    const [size, packedSize, offset] = [24, 20, 42].map((place) =>
      long(at + place) === SEE_ZIP64 ? wide((field += 8) - 4) : long(at + place)
    );
    listings.push({
      name: decoder.decode(bytes.subarray(at + 46, extras)).replaceAll("\\", "/"),
      isEncrypted: (short(at + 8) & 1) === 1,
      method: short(at + 10),
      checksum: long(at + 16),
      size,
      packedSize,
      offset,
    });
    at = extrasEnd + short(at + 32);
  }
  // Some writers let a count of over 65,535 wrap around.
  if (listings.length % 0x10000 !== count % 0x10000) throw new Error("its directory is broken");
  return listings;
}
