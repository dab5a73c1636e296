// deno-lint-ignore no-import-prefix -- in deno.json's imports, every first run would download it.
import { ByteWriter, type KeyValue, ParquetWriter, type SchemaElement } from "npm:hyparquet-writer@0.17.0/src/index.js";
import { asStored, writerFor } from "../../corpus/formats/parquet/types.ts";
import { type Cell, cellText, toCell } from "./cells.ts";
import type { TypedColumn } from "./export_table.ts";

/** A row group ends at about this many bytes, so that memory does not grow with the rows. */
const GROUP_BYTES = 2 ** 24;

const TYPES = {
  text: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  integer: { type: "INT64" },
  number: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MILLIS" } },
} as const satisfies Record<TypedColumn["type"], Partial<SchemaElement>>;

type Tree = Parameters<typeof writerFor>[0];
type Typed = Pick<TypedColumn, "name" | "type" | "stored">;

/** A column of a Parquet file keeps its type. Any other has the type of its cells, so those of a CSV file are all text. */
export function* writeParquet(
  { columns, rows }: { columns: Typed[]; rows: Iterable<unknown[]> },
  kvMetadata?: KeyValue[],
): Generator<Uint8Array> {
  const bytes = new ByteWriter();
  const root = { name: "root", num_children: columns.length };
  const elements = columns.map(({ name, type, stored }): SchemaElement[] => {
    const [own, ...inner] = stored ? elementsOf(stored.tree as Tree) : [{ name, ...TYPES[type] }];
    return [{ ...own, name, repetition_type: "OPTIONAL" }, ...inner];
  });
  // The library would round some types and lacks others, so it writes the values as they are stored, and learns last of all
  // what they are.
  const plain = columns.flatMap(({ stored }, at) => stored ? elements[at].map(asWritten) : elements[at]);
  const writer = new ParquetWriter({ writer: bytes, schema: [root, ...plain], kvMetadata });
  const writers = columns.map(({ type, stored }) =>
    stored ? writerFor(stored.tree as Tree)! : (cell: unknown) => toValue(toCell(cell), type)
  );
  const takeBytes = (): Uint8Array => {
    const taken = bytes.getBytes().slice();
    bytes.index = 0;
    return taken;
  };
  const lists = columns.map((): unknown[] => []);
  let held = 0;
  const writeGroup = (): void => {
    const rowGroupSize = lists[0].length;
    writer.write({
      columnData: columns.map(({ name, stored }, at) => ({ name, data: lists[at].splice(0), statistics: !stored })),
      rowGroupSize,
    });
    held = 0;
  };

  for (const cells of rows) {
    cells.forEach((cell, at) => {
      lists[at].push(writers[at](cell));
      held += 8 +
        (typeof cell === "string" || cell instanceof Uint8Array
          ? cell.length
          : cell && typeof cell === "object"
          ? 64
          : 0);
    });
    if (held >= GROUP_BYTES) writeGroup();
    // Even nothing is a piece, since the caller can be interrupted only between them.
    if (held === 0 || lists[0].length % 1024 === 0) yield takeBytes();
  }
  if (held > 0) writeGroup();
  writer.schema = [root, ...elements.flat()];
  const leaves = writer.schema.filter(({ type }) => type);
  for (const group of writer.row_groups) {
    group.columns.forEach(({ meta_data }, at) => meta_data!.type = leaves[at].type!);
  }
  writer.finish();
  yield takeBytes();
}

function elementsOf({ element, children }: Tree): SchemaElement[] {
  const own = { ...element } as SchemaElement;
  // The library writes the newer form of a whole number's type wrongly, and the older form says as much.
  if (own.logical_type?.type === "INTEGER") {
    own.converted_type = `${own.logical_type.isSigned ? "" : "U"}INT_${own.logical_type.bitWidth}` as "INT_8";
    own.logical_type = undefined;
  }
  return [own, ...children.flatMap(elementsOf)];
}

function asWritten(element: SchemaElement): SchemaElement {
  if (element.type === "INT96") return { ...element, type: "FIXED_LEN_BYTE_ARRAY", type_length: 12 };
  return element.type ? asStored(element) : element;
}

function toValue(cell: Cell, type: TypedColumn["type"]): unknown {
  if (cell === null) return null;
  if (type === "text") return cellText(cell);
  return cell === "" ? null : type === "integer" ? BigInt(cell as number) : cell;
}
