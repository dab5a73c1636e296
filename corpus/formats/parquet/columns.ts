// hyparquet decodes a row group whole, and pyarrow puts a million rows in one. So its parts are used, a page at a time.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import { assembleColumn } from "npm:hyparquet@1.35.0/src/assemble.js";
import { readColumn, readPage } from "npm:hyparquet@1.35.0/src/column.js";
import { convert, DEFAULT_PARSERS } from "npm:hyparquet@1.35.0/src/convert.js";
import type { ColumnMetaData, Compressors, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { getTreePath, isFlatColumn } from "npm:hyparquet@1.35.0/src/schema.js";
import type { Ranges } from "../../bytes/file_bytes.ts";
import type { Reading } from "../reading.ts";
import { cursorOn, type Decoder, pagesOf, spanOf } from "./pages.ts";

export type Values = ArrayLike<unknown>;

export interface ParquetFile {
  ranges: Ranges;
  schema: SchemaTree;
  compressors?: Compressors;
  reading: Reading;
}

/** The values of a top-level column in one row group, a run of rows at a time. `chunks` are those of its leaves. */
export async function* valuesOf(
  file: ParquetFile,
  column: SchemaTree,
  chunks: ColumnMetaData[],
  rows: number,
): AsyncGenerator<Values> {
  if (isFlatColumn([file.schema, column])) return yield* flatValues(file, chunks[0], rows);
  const leaves = new Map<string, ReturnType<typeof readColumn>>();
  for (const chunk of chunks) {
    const decoder = decoderFor(file, chunk);
    for await (const _ of pagesOf(file.ranges, chunk, decoder, file.reading));
    const all = { groupStart: 0, groupRows: rows, selectStart: 0, selectEnd: rows };
    const bytes = await file.ranges.read(...spanOf(file.ranges, chunk));
    leaves.set(chunk.path_in_schema.join("."), readColumn(cursorOn(bytes), all, decoder));
  }
  yield assembleColumn(column, leaves, DEFAULT_PARSERS, 0, rows);
}

async function* flatValues(file: ParquetFile, chunk: ColumnMetaData, rows: number): AsyncGenerator<Values> {
  if (Number(chunk.num_values) !== rows) throw new Error("its columns differ in length");
  const decoder = decoderFor(file, chunk);
  const { element } = decoder;
  // As doubles, the long ids of a database would lose their last digits.
  const isLongInteger = element.converted_type === "DECIMAL" && !element.scale;
  if (isLongInteger) Object.assign(decoder, { element: { ...element, converted_type: undefined }, utf8: false });
  let dictionary: ReturnType<typeof convert> | undefined;
  for await (const { header, body } of pagesOf(file.ranges, chunk, decoder, file.reading)) {
    const { data = [] } = readPage(cursorOn(body), header, { ...decoder, codec: "UNCOMPRESSED" }, dictionary, 0);
    if (header.type === "DICTIONARY_PAGE") {
      dictionary = convert(data, decoder);
      continue;
    }
    const values: Values = data;
    if (Array.isArray(values) && values.includes(undefined)) throw new Error("a page lacks some of its values");
    const { encoding } = header.data_page_header ?? header.data_page_header_v2!;
    if (encoding.endsWith("_DICTIONARY") || encoding === "DELTA_BYTE_ARRAY") {
      let length = 0;
      for (let row = 0; row < values.length; row++) length += (values[row] as string | null)?.length ?? 0;
      file.reading.allowance.repeat(length, file.reading.name);
    }
    if (isLongInteger) yield Array.from(values, (value) => value instanceof Uint8Array ? integerOf(value) : value);
    else yield element.type === "FLOAT" ? Array.from(values, shortFloat) : values;
  }
}

/** In two's complement, with the highest byte first. */
function integerOf(bytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bytes.length, bytes.subarray(0, 64).reduce((value, byte) => value << 8n | BigInt(byte), 0n));
}

/** 0.1 in single precision is 0.10000000149 in double. */
function shortFloat(value: unknown): unknown {
  const short = typeof value === "number" ? Number(value.toPrecision(7)) : NaN;
  return Math.fround(short) === value ? short : value;
}

function decoderFor({ schema, compressors }: ParquetFile, chunk: ColumnMetaData): Decoder {
  const schemaPath = getTreePath(schema, chunk.path_in_schema);
  const { element } = schemaPath.at(-1)!;
  const isText = element.converted_type === "UTF8" || element.logical_type?.type === "STRING";
  const utf8 = new TextDecoder("utf-8", { fatal: true });
  // Some writers leave text unmarked. Other bytes, such as images, are of no use here.
  const stringFromBytes = (bytes: Uint8Array): string | null => {
    try {
      return bytes && utf8.decode(bytes);
    } catch {
      if (isText) throw new Error("a text in it is not valid UTF-8");
      return null;
    }
  };
  const isOpaque = element.converted_type === "INTERVAL" || element.converted_type === "BSON";
  return {
    pathInSchema: chunk.path_in_schema,
    type: chunk.type,
    codec: chunk.codec,
    element: isOpaque ? { ...element, converted_type: undefined } : element,
    schemaPath,
    compressors,
    parsers: { ...DEFAULT_PARSERS, stringFromBytes },
  };
}
