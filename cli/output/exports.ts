import { extname } from "node:path";
import { describe, type Warning } from "../../core/errors.ts";
import type { OnProgress } from "../../core/progress.ts";
import { Documents } from "../../corpus/text/documents.ts";
import { checkExportRows, EXPORT_FORMATS, type ExportFormat } from "../../topics/rows/formats.ts";
import type { ExportedResult } from "../../topics/rows/table.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { UsageError } from "../errors.ts";
import type { Output } from "../io/outputs.ts";

function formatOf(path: string): ExportFormat {
  const format = EXPORT_FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);
  if (format) return format;
  throw new UsageError(`--export is ${describe(path)}, wanted a name that ends in .xlsx, .csv or .parquet`);
}

/** Refuses before a fit what could not be written after it: a name at once, and the rows once they have been read. */
export function checkExports(paths: string[] = [], { documents }: { documents?: unknown } = {}): void {
  for (const path of paths) checkExportRows(formatOf(path), documents instanceof Documents ? documents.length : 0);
}

export async function exportOutputs(
  paths: string[] = [],
  result: ExportedResult & { warnings: Warning[] },
  collection: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Promise<Output[]> {
  const outputs: Output[] = [];
  for (const path of paths) {
    const [{ exportFile }, { eachEntry }] = await Promise.all([
      import("../../topics/rows/export.ts"),
      import("./documents.ts"),
    ]);
    const { length, documents } = collection;
    const source = { result, length, documents, entries: () => eachEntry(collection, listed, onProgress) };
    outputs.push({ path, content: await exportFile(source, formatOf(path), result.warnings) });
  }
  return outputs;
}
