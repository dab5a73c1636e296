// With `export` in its query, a job is answered by a file of its rows, in place of its result.
import { KedgeError } from "../../core/errors.ts";
import type { Context } from "../../topics/context.ts";
import { type ExportFormat, parseExportFormat } from "../../topics/rows/formats.ts";
import type { MineRequest } from "../../topics/request/request.ts";
import type { InferResult, MineResult } from "../../topics/result.ts";
import type { Answer, Job } from "../protocol.ts";
import { plainPiece } from "./packing.ts";

export const EXPORT_TYPES: Record<ExportFormat, string> = {
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv; charset=utf-8",
  parquet: "application/vnd.apache.parquet",
};

/** Takes `export` out of a job's query. */
export function splitExport(job: Job): { job: Job; format?: ExportFormat } {
  const query = new URLSearchParams(job.query);
  if (!query.has("export")) return { job };
  const format = parseExportFormat(query.getAll("export").join(","));
  if (job.wantsProgress) {
    throw new KedgeError("invalid-option", "`export` answers with a file, which events cannot hold; leave out Accept");
  }
  query.delete("export");
  return { job: { ...job, query: String(query) }, format };
}

/** The request of a fit that is to be exported. It has not been checked yet. */
export function withDocumentsListed(request: { include?: unknown }): object {
  if ("cooccurrence" in request) {
    throw new KedgeError("invalid-option", "`export` needs documents or counts, and the input is cooccurrence");
  }
  const { include = [] } = request;
  return Array.isArray(include) ? { ...request, include: [...include, "documents"] } : request;
}

/** `request` has been checked by now. */
export async function exportAnswer(
  request: MineRequest,
  result: MineResult | InferResult,
  format: ExportFormat,
  context: Context,
): Promise<Pick<Answer, "pieces" | "headers">> {
  const { exportResult } = await import("../../topics/rows/result_export.ts");
  const { bytes, warnings } = await exportResult(request, result, format, context);
  const codes = [...new Set(warnings.map(({ code }) => code))];
  return {
    pieces: [plainPiece(bytes)],
    headers: {
      "Content-Type": EXPORT_TYPES[format],
      "Content-Disposition": `attachment; filename="topics.${format}"`,
      ...codes.length > 0 && { "Kedge-Warnings": codes.join(", ") },
    },
  };
}
