// The pages of a column, each checked and paid for before the library believes what it says of itself.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import { parquetHeader, type readPage } from "npm:hyparquet@1.35.0/src/column.js";
import { decompressPage } from "npm:hyparquet@1.35.0/src/datapage.js";
import type { ColumnMetaData } from "npm:hyparquet@1.35.0/src/index.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from "npm:hyparquet@1.35.0/src/schema.js";
import { readVarInt } from "npm:hyparquet@1.35.0/src/thrift.js";
import { crc32 } from "../../bytes/checksum.ts";
import type { Ranges } from "../../bytes/file_bytes.ts";
import { joinBytes } from "../../bytes/pieces.ts";
import type { Reading } from "../reading.ts";

/** A page's header may hold its least and greatest texts. */
const HEADER_BYTES = [2 ** 10, 2 ** 16, 2 ** 24];
/** No codec packs better than zstd does a run of one byte. */
const BEST_RATIO = 2 ** 16;
/** Writers pad the last run of a page by fewer values than this. */
const RUN_PADDING = 1024;

export type Decoder = Parameters<typeof readPage>[2];
type Header = ReturnType<typeof parquetHeader>;
type Cursor = Parameters<typeof parquetHeader>[0];

export function cursorOn(bytes: Uint8Array, offset = 0): Cursor {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset };
}

/** The pages come unpacked. */
export async function* pagesOf(
  ranges: Ranges,
  chunk: ColumnMetaData,
  decoder: Decoder,
  { allowance, name, checkpoint }: Reading,
): AsyncGenerator<{ header: Header; body: Uint8Array }> {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const end = start + Number(chunk.total_compressed_size);
  if (!(start > 0 && start <= end && end <= ranges.size)) throw new Error("it points past its own end");
  for (let at = start, left = Number(chunk.num_values); left > 0;) {
    await checkpoint();
    const { header, length } = await headerAt(ranges, at, end);
    const { compressed_page_size: packed, uncompressed_page_size: size, data_page_header_v2: second } = header;
    const isDictionary = header.type === "DICTIONARY_PAGE";
    const own = isDictionary
      ? header.dictionary_page_header
      : header.type === "DATA_PAGE"
      ? header.data_page_header
      : second;
    const count = own?.num_values ?? NaN;
    const isWithin = (value: number, most: number): boolean => value >= 0 && value <= most;
    const fits = isWithin(packed, end - at - length) && isWithin(size, BEST_RATIO * (packed + 1)) &&
      isWithin(count, isDictionary ? 8 * size : left) && isWithin(second ? second.num_nulls : 0, count);
    const levels = second ? [second.repetition_levels_byte_length, second.definition_levels_byte_length] : [];
    if (!fits || !levels.every((bytes) => isWithin(bytes, Math.min(packed, size)))) {
      throw new Error("a page has impossible sizes");
    }
    allowance.spend(size, name);
    allowance.repeat(count, name);
    const stored = await ranges.read(at + length, at += length + packed);
    if (header.crc !== undefined && header.crc >>> 0 !== crc32(stored)) throw new Error("its checksum does not match");
    const body = unpack(stored, header, decoder);
    if (!isDictionary) checkRuns(body, header, decoder);
    if (!isDictionary) left -= count;
    yield { header: { ...header, compressed_page_size: size }, body };
  }
}

async function headerAt(ranges: Ranges, start: number, end: number): Promise<{ header: Header; length: number }> {
  for (const size of HEADER_BYTES) {
    const cursor = cursorOn(await ranges.read(start, Math.min(start + size, end)));
    try {
      return { header: parquetHeader(cursor), length: cursor.offset };
    } catch {
      // It may be longer.
    }
  }
  throw new Error("a page has no header");
}

/** The second version of pages leaves their levels unpacked. */
function unpack(stored: Uint8Array, header: Header, { codec, compressors }: Decoder): Uint8Array {
  const { uncompressed_page_size: size, data_page_header_v2: second } = header;
  if (!second) return decompressPage(stored, size, codec, compressors);
  const levels = stored.subarray(0, second.repetition_levels_byte_length + second.definition_levels_byte_length);
  if (second.is_compressed === false || levels.length === size) return stored.slice(0, size);
  return joinBytes([levels, decompressPage(stored.subarray(levels.length), size - levels.length, codec, compressors)]);
}

/** hyparquet writes out a run of levels or of indices however long it claims to be, and one wrong bit makes it billions. */
function checkRuns(body: Uint8Array, header: Header, { schemaPath, type }: Decoder): void {
  const second = header.type === "DATA_PAGE_V2" ? header.data_page_header_v2 : undefined;
  const { num_values: count, encoding } = second ?? header.data_page_header!;
  const check = (start: number, width: number): void => {
    const cursor = cursorOn(body, start);
    for (let seen = 0; seen < count && cursor.offset < body.length;) {
      const mark = readVarInt(cursor);
      const [isPacked, length] = [mark & 1, mark >>> 1];
      seen += isPacked ? 8 * length : length;
      if (seen > count + RUN_PADDING || width > 32) throw new Error("a page has too many values");
      cursor.offset += isPacked ? length * width : Math.ceil(width / 8);
    }
  };
  const stated = [second?.repetition_levels_byte_length, second?.definition_levels_byte_length];
  let at = 0;
  for (const [kind, highest] of [getMaxRepetitionLevel(schemaPath), getMaxDefinitionLevel(schemaPath)].entries()) {
    // In the first version, each list of levels starts with its length.
    const length = stated[kind] ?? (highest > 0 ? cursorOn(body).view.getUint32((at += 4) - 4, true) : 0);
    if (highest > 0) check(at, 32 - Math.clz32(highest));
    at += length;
  }
  if (encoding === "RLE" && (second || type === "BOOLEAN")) check(at + 4, 1);
  else if (/^RLE$|_DICTIONARY$/.test(encoding)) check(at + 1, body[at]);
}
