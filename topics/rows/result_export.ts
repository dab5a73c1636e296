// An export for a caller that has a result, and the request that it came from.
import { KedgeError, plural, type Warning } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import { toDocuments } from "../../corpus/text/documents.ts";
import { withMetadata } from "../ask/analyses.ts";
import type { Context } from "../context.ts";
import type { MineRequest } from "../request/request.ts";
import type { DocumentTopics, InferResult, MineResult } from "../result.ts";
import { exportFile } from "./export.ts";
import type { ExportedResult } from "./export_table.ts";
import { type ExportFormat, parseExportFormat } from "./formats.ts";

/** A file, and what had to give way for it to fit its format. */
export interface Exported {
  bytes: Uint8Array<ArrayBuffer>;
  warnings: Warning[];
}

export async function exportResult(
  request: Pick<MineRequest, "documents" | "metadata" | "where">,
  result: MineResult | InferResult,
  format: ExportFormat,
  context: Context,
): Promise<Exported> {
  parseExportFormat(format);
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
  const { runtime: { limits }, phases, warnings } = context;
  let done = 0;
  function* rows(): Generator<DocumentTopics> {
    for (; done < listed!.length; done++) yield listed![done];
  }
  const source = {
    result: { ...result, topics: withSums(topics, listed) },
    length: listed.length,
    rows: rows(),
    documents,
  };
  const [onProgress, encoder] = [phases.start("export"), new TextEncoder()];
  const pieces: Uint8Array[] = [];
  let size = 0;
  for (const piece of await exportFile(source, format, warnings)) {
    pieces.push(typeof piece === "string" ? encoder.encode(piece) : piece);
    checkLimit(size += pieces.at(-1)!.length, Math.floor(limits.memoryBytes / 4), "bytes or more to export");
    await onProgress(done / (listed.length || 1));
  }
  return { bytes: joinBytes(pieces), warnings };
}

/** A program may have left rows out of the result, and that of `infer` gives no topic its share of them all. */
function withSums(topics: ExportedResult["topics"], rows: DocumentTopics[]): ExportedResult["topics"] {
  const withShares = rows.filter(({ topics }) => topics);
  return topics.map((topic) => ({
    ...topic,
    prevalence: topic.prevalence ??
      withShares.reduce((sum, { topics }) => sum + topics![topic.id] / withShares.length, 0),
    documents: rows.reduce((count, row) => count + Number(row.topic === topic.id), 0),
  }));
}
