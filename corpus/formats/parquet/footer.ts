// deno-lint-ignore-file no-import-prefix -- in deno.json's imports, every first run would download these.
import type { FileMetaData } from "npm:hyparquet@1.35.0/src/index.js";
import { parquetMetadata } from "npm:hyparquet@1.35.0/src/metadata.js";
import { KedgeError } from "../../../core/errors.ts";
import type { Ranges } from "../../bytes/file_bytes.ts";
import { latin1 } from "../../bytes/pieces.ts";

/** The footer's length, and the letters PAR1. */
const TAIL_BYTES = 8;

export async function readFooter({ size, read }: Ranges, name: string): Promise<FileMetaData> {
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
