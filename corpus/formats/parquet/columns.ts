// hyparquet decodes a row group whole, and pyarrow puts a million rows in one. So its parts are used, a page at a time.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import { assembleColumn } from "npm:hyparquet@1.35.0/src/assemble.js";
import { readColumn, readPage } from "npm:hyparquet@1.35.0/src/column.js";
import { convert, DEFAULT_PARSERS } from "npm:hyparquet@1.35.0/src/convert.js";
import type { ColumnMetaData, Compressors, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { getTreePath, isFlatColumn } from "npm:hyparquet@1.35.0/src/schema.js";
import type { Ranges } from "../../bytes/file_bytes.ts";
import { Bytes } from "../../input_rows.ts";
import type { Reading } from "../reading.ts";
import { cursorOn, type Decoder, pagesOf, spanOf } from "./pages.ts";
import { asStored, codecFor, type Stored } from "./types.ts";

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
    const leaf = readColumn(cursorOn(bytes), all, decoder);
    const toCells = cellsFor(decoder, file.reading);
    leaves.set(chunk.path_in_schema.join("."), { ...leaf, data: leaf.data.map((values) => toCells(values)) });
  }
  yield assembleColumn(column, leaves, DEFAULT_PARSERS, 0, rows);
}

async function* flatValues(file: ParquetFile, chunk: ColumnMetaData, rows: number): AsyncGenerator<Values> {
  if (Number(chunk.num_values) !== rows) throw new Error("its columns differ in length");
  const decoder = decoderFor(file, chunk);
  const toCells = cellsFor(decoder, file.reading);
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
    yield toCells(values);
  }
}

/** Gives the function that turns a leaf's values into cells. Bytes, such as images, are held only for an export. */
function cellsFor({ schemaPath }: Decoder, { dropsBytes }: Reading): (values: Values) => unknown[] {
  if (schemaPath.some(({ element }) => element.logical_type?.type === "VARIANT")) return Array.from;
  const { read } = codecFor(schemaPath.at(-1)!.element);
  return (values) =>
    Array.from(values, (value) => {
      const cell = value === null || value === undefined ? null : read(value as Stored);
      return dropsBytes && cell instanceof Bytes ? null : cell;
    });
}

function decoderFor({ schema, compressors }: ParquetFile, chunk: ColumnMetaData): Decoder {
  const schemaPath = getTreePath(schema, chunk.path_in_schema);
  const { element } = schemaPath.at(-1)!;
  const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  const stringFromBytes = (bytes: Uint8Array): string => {
    try {
      return bytes && utf8.decode(bytes);
    } catch {
      throw new Error("a text in it is not valid UTF-8");
    }
  };
  return {
    pathInSchema: chunk.path_in_schema,
    type: chunk.type,
    codec: chunk.codec,
    // As it is, the library would round an INT96 to milliseconds.
    element: { ...asStored(element), ...element.type === "INT96" && { type: "INT64" } },
    schemaPath,
    compressors,
    utf8: false,
    parsers: { ...DEFAULT_PARSERS, stringFromBytes },
  };
}
