// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import type { Compressors, FileMetaData, RowGroup, SchemaElement, SchemaTree } from "npm:hyparquet@1.35.0/src/index.js";
import { parquetSchema } from "npm:hyparquet@1.35.0/src/metadata.js";
import { damagedFile, KedgeError, listSome } from "../../../core/errors.ts";
import { checkLimit, checkNesting } from "../../../core/limits.ts";
import { groupBy } from "../../../core/portable.ts";
import { Inflater } from "../../bytes/inflating.ts";
import { spellCell, type StoredType } from "../../input_rows.ts";
import { plainName } from "../columns.ts";
import { isTokens, valueAt } from "../json_text.ts";
import type { Reader, Reading } from "../reading.ts";
import { openTable } from "../table/table.ts";
import { type ParquetFile, valuesOf } from "./columns.ts";
import { readFooter } from "./footer.ts";
import { isText, timestampUnit, writerFor } from "./types.ts";

const ROWS_BETWEEN_PAUSES = 1024;

/** A Parquet file, which may be one part of a table in a folder. */
export const read: Reader = async (bytes, reading) => {
  const { name, limits } = reading;
  const ranges = await bytes.ranges();
  try {
    const footer = await readFooter(ranges, name);
    const schema = parquetSchema(footer);
    checkDepth(schema, 0, reading);
    markText(schema, reading);
    const rowCount = footer.row_groups.reduce((total, group) => total + Number(group.num_rows), 0);
    if (rowCount !== Number(footer.num_rows)) throw new Error("its rows do not add up");
    checkLimit(rowCount, limits.documents, `rows in ${name}`);
    checkLimit(schema.children.length, limits.columns, "columns");

    const file = { ranges, schema, compressors: await compressorsFor(footer, name), reading };
    const names = schema.children.map(({ element }) => element.name);
    const fields = partitionsIn(reading.path).filter(([key]) => !names.includes(key));
    const notes = Object.fromEntries(footer.key_value_metadata?.map(({ key, value }) => [key, value]) ?? []);
    const types = schema.children.map((tree, at): StoredType | undefined =>
      writerFor(tree) && { tree, isMoment: !!timestampUnit(tree.element), notes, at }
    );
    const nested = schema.children.flatMap((tree, at) => textsInside(tree).map((path) => ({ at, path })));
    const table = openTable(reading, {
      names: [...names, ...nested.map(({ at, path }) => [names[at], ...path].join("."))],
      firstNested: names.length,
      fields,
      types,
    });
    const cellsOf = (typed: unknown[]): string[] =>
      typed.concat(nested.map(({ at, path }) => valueAt(typed[at], path))).map(spell);
    let line = 0;
    for (const group of footer.row_groups) {
      await readGroup(file, group, (typed) => table.add({ cells: cellsOf(typed), typed, line: ++line }));
    }
    return table.end();
  } catch (error) {
    throw damagedFile(name, "Parquet file", error);
  }
};

/** The paths to the strings in a struct. Lists and maps are groups too, but they are marked, or repeated. */
function textsInside({ element, children }: SchemaTree): string[][] {
  if (element.converted_type || element.logical_type || element.repetition_type === "REPEATED") return [];
  return children.flatMap((child) =>
    (isText(child.element) ? [[]] : textsInside(child)).map((path) => [child.element.name, ...path])
  );
}

function checkDepth({ children }: SchemaTree, depth: number, reading: Reading): void {
  checkNesting(depth, reading.limits.nesting, reading.name);
  for (const child of children) checkDepth(child, depth + 1, reading);
}

/** Bytes are text where the user names their column, and in a file that marks no text at all, as Impala's do not. */
function markText(schema: SchemaTree, { name, options, warnings }: Reading): void {
  const leavesOf = ({ element, children }: SchemaTree): SchemaElement[] =>
    children.length === 0 || element.logical_type?.type === "VARIANT" ? [element] : children.flatMap(leavesOf);
  const isBytes = ({ type, converted_type, logical_type }: SchemaElement): boolean =>
    type === "BYTE_ARRAY" && !converted_type && !logical_type;
  const named = `${options.textColumn ?? "text"},${options.idColumn ?? ""}`.split(",").map(plainName);
  const marksText = leavesOf(schema).some(isText);
  schema.children.forEach((column, at) => {
    if (marksText && !named.includes(plainName(column.element.name)) && !named.includes(String(at + 1))) return;
    for (const leaf of leavesOf(column).filter(isBytes)) leaf.converted_type = "UTF8";
  });
  const left = schema.children.map(({ element }) => element).filter(isBytes).map(({ name }) => name);
  if (left.length === 0) return;
  const message = `${name} has bytes and no text in ${
    listSome(left)
  }; to read those as UTF-8, name them in \`textColumn\``;
  warnings.push({ code: "binary-columns", message });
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

function gunzip(input: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  let size = 0;
  for (const piece of new Inflater("gzip").push(input, true)) output.set(piece, (size += piece.length) - piece.length);
  return output.subarray(0, size);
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
    const convert = writerFor(column) ? (cell: unknown) => cell : plain;
    return { runs: valuesOf(file, column, chunks.get(name)!, rows), values: [] as unknown[], at: 0, convert };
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
    onRow(columns.map((column) => column.convert(column.values[column.at++])));
  }
}

/** A variant may hold a number that JSON cannot. */
function plain(cell: unknown): unknown {
  return JSON.parse(JSON.stringify(cell, (_, inner) => typeof inner === "bigint" ? String(inner) : inner) ?? "null");
}

/** Of lists and objects, only a list of words can be a text. */
function spell(cell: unknown): string {
  if (typeof cell === "number" && !Number.isFinite(cell)) return "";
  return typeof cell !== "object" || cell instanceof Date ? spellCell(cell) : isTokens(cell) ? cell.join(" ") : "";
}
