// An export for a caller that has a result, and the request that it came from.
import { describe, KedgeError, plural, type Warning } from "../../core/errors.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import { toDocuments } from "../../corpus/text/documents.ts";
import { withMetadata } from "../analysis/analyses.ts";
import type { Context } from "../context.ts";
import type { MineRequest } from "../request/request.ts";
import type { InferResult, MineResult } from "../result.ts";
import { exportFile } from "./export.ts";
import { EXPORT_FORMATS, type ExportFormat } from "./formats.ts";

/** A file, and what had to give way for it to fit its format. */
export interface Exported {
  bytes: Uint8Array<ArrayBuffer>;
  warnings: Warning[];
}

export async function exportResult(
  request: Pick<MineRequest, "documents" | "metadata">,
  result: MineResult | InferResult,
  format: ExportFormat,
  context: Context,
): Promise<Exported> {
  if (!EXPORT_FORMATS.includes(format)) {
    throw new KedgeError(
      "invalid-option",
      `\`format\` is ${describe(format)}, wanted one of ${EXPORT_FORMATS.join(", ")}`,
    );
  }
  const { topics, documents: listed } = result;
  if (!topics || !listed) {
    throw new KedgeError(
      "invalid-request",
      'The result lists no documents; wanted one made with include: ["documents"]',
    );
  }
  // The result has the join's warnings already.
  const given = request.documents && (await withMetadata(request, { ...context, warnings: [] })).documents;
  const documents = given && toDocuments(given, context.runtime.limits);
  if (documents && documents.length !== listed.length) {
    const found = `The request has ${plural(documents.length, "document")} and the result has ${listed.length}`;
    throw new KedgeError("invalid-request", `${found}; wanted the request that the result came from`);
  }
  const source = { result: { ...result, topics }, length: listed.length, entries: () => listed, documents };
  const encoder = new TextEncoder();
  const pieces = await exportFile(source, format, context.warnings);
  const bytes = joinBytes(Array.from(pieces, (piece) => typeof piece === "string" ? encoder.encode(piece) : piece));
  return { bytes, warnings: context.warnings };
}
