import { checkLimit, HIGHEST_LIMITS } from "../../core/limits.ts";
import { follow, type OnProgress } from "../../core/progress.ts";
import type { Mined } from "../../topics/describe/describe.ts";
import { toBase64 } from "../../topics/model/model_file.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportHtml } from "../../web/html.ts";

/** With more shares than this, a report has only the typical documents, so that a browser still opens it quickly. */
const MAX_SHARES = 2e6;

/** The documents that a report lists, if it lists them. */
export async function reportedDocuments(
  { result, collection }: Mined,
  onProgress?: OnProgress,
): Promise<DocumentTopics[] | undefined> {
  if (!collection || collection.length * result.topics.length > MAX_SHARES) return undefined;
  return result.documents ?? await follow(collection.list(HIGHEST_LIMITS), onProgress);
}

export function formatReport(
  { result }: Mined,
  title: string,
  modelFile: Uint8Array,
  documents?: DocumentTopics[],
): string[] {
  checkLimit(
    modelFile.length,
    HIGHEST_LIMITS.wholeFileLength / 2,
    "bytes in the model for the report",
    "; lower --max-vocab",
  );
  const { topics, selection, groups, diagnostics, warnings } = result;
  // Made now, since its one large piece would hold up an interrupt while it is being written.
  return [
    ...reportHtml({
      title,
      result: { topics, documents, model: toBase64(modelFile), selection, groups, diagnostics, warnings },
    }),
  ];
}
