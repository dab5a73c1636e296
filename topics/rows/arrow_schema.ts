// Parquet has no time zones, durations or categories. Arrow's writers note those in a schema of their own, which readers
// match to the columns by position, so an export needs a new one.
// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download it.
import { fromUint8Array, toUint8Array } from "js-base64";
import {
  bool,
  field,
  float64,
  int64,
  Table,
  tableFromIPC,
  tableToIPC,
  timestamp,
  utf8,
} from "npm:@uwdata/flechette@2.8.1";
import type { TypedColumn } from "./export_table.ts";

const TYPES = { text: utf8, integer: int64, number: float64, boolean: bool, date: timestamp };
/** A message starts with a mark and its length. */
const PREFIX_BYTES = 8;

/** The notes for a file of these columns. None, if the input's own cannot be read. */
export function arrowNotes(columns: TypedColumn[]): { key: string; value?: string }[] | undefined {
  const schemas = new Map<string, Table["schema"]>();
  try {
    const fields = columns.map(({ name, type, stored }) => {
      if (!stored) return field(name, TYPES[type]());
      const noted = stored.notes["ARROW:schema"]!;
      if (!schemas.has(noted)) schemas.set(noted, tableFromIPC(toUint8Array(noted)).schema);
      return { ...schemas.get(noted)!.fields[stored.at], name, nullable: true };
    });
    // It says which columns are an index, and which whole numbers may be missing.
    const pandas = columns.find(({ stored }) => stored)!.stored!.notes.pandas;
    const metadata = new Map(pandas ? [["pandas", pandas]] : []);
    const stream = tableToIPC(new Table({ fields, metadata }, []), { format: "stream" })!;
    const length = new DataView(stream.buffer, stream.byteOffset).getInt32(4, true);
    const value = fromUint8Array(stream.subarray(0, PREFIX_BYTES + length));
    return [...metadata, ["ARROW:schema", value]].map(([key, value]) => ({ key, value }));
  } catch {
    return undefined;
  }
}
