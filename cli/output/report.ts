import { checkLimit, LIMITS } from "../../core/limits.ts";
import { listDocuments } from "../../topics/infer.ts";
import type { Fit } from "../../topics/mine.ts";
import { toBase64 } from "../../topics/model/model_file.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportHtml } from "../../web/html.ts";
import type { OnProgress } from "../progress/start.ts";

/** With more shares than this, a report has only the typical documents, so that a browser still opens it quickly. */
const MAX_SHARES = 2e6;

/** The documents that a report lists, if it lists them. */
export function reportedDocuments({ result, collection }: Fit, onProgress?: OnProgress): DocumentTopics[] | undefined {
  if (!collection || collection.length * result.topics.length > MAX_SHARES) return undefined;
  return result.documents ?? listDocuments(collection, onProgress);
}

export function formatReport(
  { result }: Fit,
  title: string,
  modelFile: Uint8Array,
  documents?: DocumentTopics[],
): string[] {
  checkLimit(modelFile.length, LIMITS.wholeFileLength / 2, "bytes in the model for the report", "; lower --max-vocab");
  const { topics, selection, groups, diagnostics, warnings } = result;
  // Made now, since its one large piece would hold up an interrupt while it is being written.
  return [
    ...reportHtml({
      title,
      result: { topics, documents, model: toBase64(modelFile), selection, groups, diagnostics, warnings },
    }),
  ];
}
