// The files that `mine`, `update` and `infer` write alike. Each writer is loaded only when it is needed.
import { extname } from "node:path";
import { describe, type Warning } from "../../core/errors.ts";
import type { OnProgress } from "../../core/progress.ts";
import { Documents } from "../../corpus/text/documents.ts";
import type { Finished } from "../../topics/finish.ts";
import { checkExportRows, EXPORT_FORMATS, type ExportFormat } from "../../topics/rows/formats.ts";
import type { Applied } from "../../topics/tag/tag.ts";
import type { ShownResult } from "../../web/report/report.ts";
import { UsageError } from "../errors.ts";
import type { MineFlags } from "../flags/tables.ts";
import type { Output } from "../io/outputs.ts";
import type { FitOptions } from "../../topics/request/options.ts";

function formatOf(path: string): ExportFormat {
  const format = EXPORT_FORMATS.find((format) => extname(path).toLowerCase() === `.${format}`);
  if (format) return format;
  throw new UsageError(`--export is ${describe(path)}, wanted a name that ends in .xlsx, .csv or .parquet`);
}

export function reviewFormat(path: string): "xlsx" | "csv" {
  const format = extname(path).toLowerCase().slice(1);
  if (format === "xlsx" || format === "csv") return format;
  throw new UsageError(`--review is ${describe(path)}, wanted a name that ends in .xlsx or .csv`);
}

/** Refuses before a fit what could not be written after it: a name at once, and the rows once they have been read. */
export function checkExports(paths: string[] = [], { documents }: { documents?: unknown } = {}): void {
  for (const path of paths) checkExportRows(formatOf(path), documents instanceof Documents ? documents.length : 0);
}

export async function rowsAsCsv(
  { model, collection, tags }: Applied,
  isBrief?: boolean,
  onProgress?: OnProgress,
): Promise<Iterable<string>> {
  const { programCsv } = await import("../../topics/rows/csv.ts");
  const { metadataKeys } = await import("../../topics/rows/table.ts");
  return programCsv(
    model.names,
    tags!.rows(onProgress),
    isBrief ? "brief" : metadataKeys(collection!.documents?.metadata),
  );
}

/** All but that of `--out`. The warnings are the result's, and then those of the writers. */
export async function filesOf(
  flags: MineFlags & { brief?: true },
  inputs: string[],
  finished: Finished<ShownResult>,
  { by }: FitOptions,
  onProgress?: OnProgress,
): Promise<{ files: Output[]; warnings: Warning[] }> {
  const { result, model, collection, tags } = finished;
  const [files, warnings]: [Output[], Warning[]] = [[], [...result.warnings]];
  if (flags.save) {
    const { encodeModel } = await import("../../topics/model/model_file.ts");
    files.push({ path: flags.save, content: [encodeModel(model)] });
  }
  if (flags.docTopics) {
    files.push({ path: flags.docTopics, content: await rowsAsCsv(finished, flags.brief, onProgress) });
  }
  for (const path of flags.export ?? []) {
    const { exportFile } = await import("../../topics/rows/export.ts");
    const source = {
      result,
      length: collection!.length,
      documents: collection!.documents,
      rows: await tags!.rowsWithTags(onProgress),
    };
    files.push({ path, content: await exportFile(source, formatOf(path), warnings) });
  }
  if (flags.review) {
    const { reviewFile } = await import("../../topics/rows/review.ts");
    const content = await reviewFile(
      { model, collection: collection!, tags: tags! },
      reviewFormat(flags.review),
      warnings,
    );
    files.push({ path: flags.review, content });
  }
  if (flags.report) {
    const { reportContent } = await import("./report.ts");
    files.push({ path: flags.report, content: await reportContent(finished, by, flags, inputs, onProgress) });
  }
  if (flags.setAside) {
    const { setAsideLines } = await import("./set_aside.ts");
    files.push({ path: flags.setAside, content: await setAsideLines(collection?.documents, model.text) });
  }
  if (flags.saveVectors) {
    if (!collection?.vectors) throw new UsageError("--save-vectors needs a model that was fitted with --meaning");
    const { writeVectors } = await import("../../corpus/formats/npy.ts");
    files.push({ path: flags.saveVectors, content: writeVectors(collection.vectors) });
  }
  return { files, warnings };
}
