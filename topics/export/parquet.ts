// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import { ByteWriter, ParquetWriter, type SchemaElement } from "npm:hyparquet-writer@0.17.0/src/index.js";
import { type Cell, cellText } from "./cells.ts";
import type { Column } from "./table.ts";

/** A row group ends at about this many bytes, so that memory does not grow with the rows. */
const GROUP_BYTES = 2 ** 24;

const TYPES = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  integer: { type: "INT64" },
  number: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MILLIS" } },
} as const satisfies Record<Column["type"], Partial<SchemaElement>>;

/** Each column has the type that it had in the input. Those of a CSV file are all text. */
export function* writeParquet(
  { columns, rows }: { columns: Pick<Column, "name" | "type">[]; rows: Iterable<{ cells: Cell[] }> },
): Generator<Uint8Array> {
  const bytes = new ByteWriter();
  const schema: SchemaElement[] = [
    { name: "root", num_children: columns.length },
    ...columns.map(({ name, type }) => ({ name, repetition_type: "OPTIONAL" as const, ...TYPES[type] })),
  ];
  const writer = new ParquetWriter({ writer: bytes, schema });
  const takeBytes = (): Uint8Array => {
    const taken = bytes.getBytes().slice();
    bytes.index = 0;
    return taken;
  };
  const lists = columns.map((): unknown[] => []);
  let held = 0;
  const writeGroup = (): void => {
    const rowGroupSize = lists[0].length;
    writer.write({ columnData: columns.map(({ name }, at) => ({ name, data: lists[at].splice(0) })), rowGroupSize });
    held = 0;
  };

  for (const { cells } of rows) {
    cells.forEach((cell, at) => {
      lists[at].push(toValue(cell, columns[at].type));
      held += 8 + (typeof cell === "string" ? cell.length : 0);
    });
    if (held >= GROUP_BYTES) writeGroup();
    // Even nothing is a piece, since the caller can be interrupted only between them.
    if (held === 0 || lists[0].length % 1024 === 0) yield takeBytes();
  }
  if (held > 0) writeGroup();
  writer.finish();
  yield takeBytes();
}

function toValue(cell: Cell, type: Column["type"]): unknown {
  if (cell === null) return null;
  if (type === "text") return cellText(cell);
  return cell === "" ? null : type === "integer" ? BigInt(cell as number) : cell;
}
