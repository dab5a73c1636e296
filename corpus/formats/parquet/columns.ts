// hyparquet's public calls hold a row group whole, and believe whatever sizes a page claims. So its parts are used, on one
// checked page at a time.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import { assembleColumn } from "npm:hyparquet@1.35.0/src/assemble.js";
import { readPage } from "npm:hyparquet@1.35.0/src/column.js";
import { convert, DEFAULT_PARSERS } from "npm:hyparquet@1.35.0/src/convert.js";
import type { ColumnMetaData, Compressors, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { getTreePath, isFlatColumn } from "npm:hyparquet@1.35.0/src/schema.js";
import type { Ranges } from "../../bytes/file_bytes.ts";
import { joinBytes } from "../../bytes/pieces.ts";
import { Bytes } from "../../input_rows.ts";
import type { Reading } from "../reading.ts";
import { cursorOn, type Decoder, pagesOf } from "./pages.ts";
import { asStored, codecFor, decodeText, type Stored } from "./types.ts";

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
): AsyncGenerator<unknown[]> {
  if (isFlatColumn([file.schema, column])) {
    if (Number(chunks[0].num_values) !== rows) throw new Error("its columns differ in length");
    for await (const { cells } of decodedPages(file, chunks[0])) yield cells;
    return;
  }
  const leaves: Parameters<typeof assembleColumn>[1] = new Map();
  for (const chunk of chunks) {
    const pages: Page[] = [];
    for await (const page of decodedPages(file, chunk)) pages.push(page);
    leaves.set(chunk.path_in_schema.join("."), {
      skipped: 0,
      data: pages.map(({ cells }) => cells),
      // The limit on nesting keeps a level within a byte.
      definitionLevels: joinBytes(pages.map(({ definitionLevels }) => definitionLevels as Uint8Array)),
      repetitionLevels: joinBytes(pages.map(({ repetitionLevels }) => repetitionLevels as Uint8Array)),
    });
  }
  yield assembleColumn(column, leaves, DEFAULT_PARSERS, 0, rows) as unknown[];
}

type Page = Omit<ReturnType<typeof readPage>, "data"> & { cells: unknown[] };

async function* decodedPages(file: ParquetFile, chunk: ColumnMetaData): AsyncGenerator<Page> {
  const { allowance, name, dropsBytes } = file.reading;
  const decoder = decoderFor(file, chunk);
  const isVariant = decoder.schemaPath.some(({ element }) => element.logical_type?.type === "VARIANT");
  const { read } = codecFor(decoder.schemaPath.at(-1)!.element);
  const toCell = (value: Stored | null | undefined): unknown => {
    if (value === undefined) throw new Error("a page lacks some of its values");
    const cell = value === null || isVariant ? value : read(value);
    // Bytes, such as images, are held only for an export.
    return dropsBytes && cell instanceof Bytes ? null : cell;
  };
  let dictionary: ReturnType<typeof convert> | undefined;
  for await (const { header, body } of pagesOf(file.ranges, chunk, decoder, file.reading)) {
    const { data = [], ...levels } = readPage(
      cursorOn(body),
      header,
      { ...decoder, codec: "UNCOMPRESSED" },
      dictionary,
      0,
    );
    if (header.type === "DICTIONARY_PAGE") {
      dictionary = convert(data, decoder);
      continue;
    }
    const { encoding } = header.data_page_header ?? header.data_page_header_v2!;
    if (encoding.endsWith("_DICTIONARY") || encoding === "DELTA_BYTE_ARRAY") {
      let length = 0;
      for (let row = 0; row < data.length; row++) length += (data[row] as string | null)?.length ?? 0;
      allowance.repeat(length, name);
    }
    yield { ...levels, cells: Array.from(data as ArrayLike<Stored>, toCell) };
  }
}

function decoderFor({ schema, compressors }: ParquetFile, chunk: ColumnMetaData): Decoder {
  const schemaPath = getTreePath(schema, chunk.path_in_schema);
  const { element } = schemaPath.at(-1)!;
  return {
    pathInSchema: chunk.path_in_schema,
    type: chunk.type,
    codec: chunk.codec,
    // As it is, the library would round an INT96 to milliseconds.
    element: { ...asStored(element), ...element.type === "INT96" && { type: "INT64" } },
    schemaPath,
    compressors,
    utf8: false,
    parsers: { ...DEFAULT_PARSERS, stringFromBytes: decodeText },
  };
}
