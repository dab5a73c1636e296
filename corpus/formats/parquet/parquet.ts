// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import type { Compressors, FileMetaData, RowGroup, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { parquetMetadata, parquetSchema } from "npm:hyparquet@1.35.0/src/metadata.js";
import { gunzipSync } from "fflate/browser";
import { damagedFile, KedgeError } from "../../../core/errors.ts";
import { checkLimit, checkNesting } from "../../../core/limits.ts";
import { groupBy } from "../../../core/portable.ts";
import { crc32 } from "../../bytes/checksum.ts";
import type { Ranges } from "../../bytes/file_bytes.ts";
import { latin1 } from "../../bytes/pieces.ts";
import { spellCell } from "../../input_rows.ts";
import { isTokens } from "../json_text.ts";
import type { Reader, Reading } from "../reading.ts";
import { openTable } from "../table/table.ts";
import { type ParquetFile, type Values, valuesOf } from "./columns.ts";

/** The footer's length, and the letters PAR1. */
const TAIL_BYTES = 8;
const ROWS_BETWEEN_PAUSES = 1024;

/** A Parquet file, which may be one part of a table in a folder. */
export const read: Reader = async (bytes, reading) => {
  const { name, limits } = reading;
  const ranges = await bytes.ranges();
  try {
    const footer = await readFooter(ranges, name);
    const schema = parquetSchema(footer);
    checkDepth(schema, 0, reading);
    const rowCount = footer.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
    if (rowCount !== Number(footer.num_rows)) throw new Error("its rows do not add up");
    checkLimit(rowCount, limits.documents, `rows in ${name}`);
    checkLimit(schema.children.length, limits.columns, "columns");

    const file = { ranges, schema, compressors: await compressorsFor(footer, name), reading };
    const names = schema.children.map(({ element }) => element.name);
    const fields = partitionsIn(reading.path).filter(([key]) => !names.includes(key));
    const table = openTable(reading, { names, fields });
    let line = 0;
    for (const group of footer.row_groups) {
      await readGroup(file, group, (typed) => table.add({ cells: typed.map(spell), typed, line: ++line }));
    }
    return table.end();
  } catch (error) {
    throw damagedFile(name, "Parquet file", error);
  }
};

async function readFooter({ size, read }: Ranges, name: string): Promise<FileMetaData> {
  const tail = await read(Math.max(size - TAIL_BYTES, 0), size);
  const mark = latin1(tail.subarray(4));
  if (mark === "PARE") throw locked(name);
  if (mark !== "PAR1") throw new Error("it does not end as one does");
  const start = size - TAIL_BYTES - new DataView(tail.buffer, tail.byteOffset).getUint32(0, true);
  if (start < 0) throw new Error("it points past its own start");
  const footer = parquetMetadata(await read(start, size), { geoparquet: false });
  if (footer.row_groups.some(({ columns }) => columns.some((column) => column.crypto_metadata))) throw locked(name);
  return footer;
}

function locked(name: string): KedgeError {
  return new KedgeError("locked-file", `${name} is locked with a key; save a copy that is not encrypted`);
}

function checkDepth({ children }: SchemaTree, depth: number, reading: Reading): void {
  checkNesting(depth, reading.limits.nesting, reading.name);
  for (const child of children) checkDepth(child, depth + 1, reading);
}

/** hyparquet has Snappy. Each of the others is held to the size that the page's header gives. */
async function compressorsFor({ row_groups }: FileMetaData, name: string): Promise<Compressors | undefined> {
  const codecs = row_groups.flatMap(({ columns }) => columns.map(({ meta_data }) => meta_data?.codec));
  if (codecs.includes("LZO")) {
    throw new KedgeError(
      "unknown-format",
      `${name} is packed with LZO; save it with Snappy, gzip, zstd, Brotli or LZ4`,
    );
  }
  if (codecs.every((codec) => codec === "SNAPPY" || codec === "UNCOMPRESSED")) return undefined;
  const library = await import("npm:hyparquet-compressors@1.1.2");
  const unzstd = library.decompressZstd as (input: Uint8Array, output: Uint8Array) => Uint8Array;
  return {
    GZIP: gunzip,
    ZSTD: (input, length) => unzstd(input, new Uint8Array(length)),
    BROTLI: library.decompressBrotli,
    LZ4: library.decompressLz4,
    LZ4_RAW: library.decompressLz4Raw,
  };
}

/** fflate ignores the checksum, which is followed by the length. */
function gunzip(input: Uint8Array, length: number): Uint8Array {
  const output = gunzipSync(input, { out: new Uint8Array(length) });
  const checksum = new DataView(input.buffer, input.byteOffset, input.length).getUint32(input.length - 8, true);
  if (checksum !== crc32(output)) throw new Error("its checksum does not match");
  return output;
}

/** Spark, Hive and DuckDB keep the columns that a table is split by in its folders' names, as `year=2024/`. */
function partitionsIn(path: string): [name: string, value: string][] {
  const unescape = (text: string): string =>
    text.replace(/(?:%[\dA-F]{2})+/gi, (run) => new URLSearchParams(`run=${run}`).get("run")!);
  return path.split("/").slice(0, -1).flatMap((folder) => {
    const [, key, value] = /^([^=]+)=(.*)$/.exec(folder) ?? [];
    return key ? [[unescape(key), /^(?:__HIVE_DEFAULT_PARTITION__|NULL)$/.test(value) ? "" : unescape(value)]] : [];
  });
}

async function readGroup(file: ParquetFile, group: RowGroup, onRow: (cells: unknown[]) => void): Promise<void> {
  const rows = Number(group.num_rows);
  const chunks = groupBy(group.columns.map(({ meta_data }) => meta_data!), (chunk) => chunk.path_in_schema[0]);
  const columns = file.schema.children.map((column) => {
    const { name } = column.element;
    if (!chunks.has(name)) throw new Error("a column is missing");
    return { runs: valuesOf(file, column, chunks.get(name)!, rows), values: [] as Values, at: 0 };
  });
  for (let row = 0; row < rows; row++) {
    if (row % ROWS_BETWEEN_PAUSES === 0) await file.reading.checkpoint();
    for (const column of columns) {
      while (column.at === column.values.length) {
        const { value, done } = await column.runs.next();
        if (done) throw new Error("a column ends too soon");
        [column.values, column.at] = [value, 0];
      }
    }
    onRow(columns.map((column) => plain(column.values[column.at++])));
  }
}

/** A value in the types that JSON has, and dates. */
function plain(value: unknown): unknown {
  if (typeof value === "string" || typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : null;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? null : value;
  if (Array.isArray(value)) return value.map(plain);
  if (!value || ArrayBuffer.isView(value)) return null;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, plain(field)]));
}

/** Of lists and objects, only a list of words can be a text. */
function spell(cell: unknown): string {
  return typeof cell !== "object" || cell instanceof Date ? spellCell(cell) : isTokens(cell) ? cell.join(" ") : "";
}
