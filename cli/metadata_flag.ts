import type { Warning } from "../core/errors.ts";
import type { Runtime } from "../core/runtime.ts";
import type { Metadata } from "../corpus/corpus.ts";
import type { ReadOptions } from "../corpus/formats/parser.ts";
import { readRecords } from "../corpus/input.ts";
import { Disk } from "./io/disk.ts";

/** What --metadata adds to a request. Of the flags for reading, only the encoding applies to its table too. */
export async function readMetadataFlag(
  path: string,
  { encoding }: ReadOptions,
  runtime: Runtime,
  warnings: Warning[],
): Promise<{ metadata: Metadata[] }> {
  const table = await readRecords(new Disk().file(path), runtime, { encoding });
  warnings.push(...table.warnings);
  return { metadata: table.records };
}
