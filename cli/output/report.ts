import { basename } from "node:path";
import { checkLimit, HIGHEST_LIMITS } from "../../core/limits.ts";
import { follow, type OnProgress } from "../../core/progress.ts";
import type { MatchedCollection } from "../../topics/model/matched_collection.ts";
import { toBase64 } from "../../topics/model/model_file.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportHtml, type ShownResult } from "../../web/html.ts";
import { fitsInReport } from "../../web/shared_names.ts";

/** With more shares than this, a report has only the typical documents, so that a browser still opens it quickly. */
const MAX_SHARES = 2e6;

/** The documents that a report lists, if it lists them. */
export async function reportedDocuments(
  collection?: MatchedCollection,
  listed?: DocumentTopics[],
  onProgress?: OnProgress,
): Promise<DocumentTopics[] | undefined> {
  if (!collection || collection.length * collection.model.labels.length > MAX_SHARES) return undefined;
  if (!fitsInReport(Array.from({ length: collection.length }, (_, at) => collection.metadata(at)))) return undefined;
  return listed ?? await follow(collection.list(HIGHEST_LIMITS), onProgress);
}

export function formatReport(
  result: ShownResult,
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
  // The page reads the words from the model.
  const shown = { ...result, vocabulary: undefined, topicWord: undefined, documents, model: toBase64(modelFile) };
  // Made now, since its one large piece would hold up an interrupt while it is being written.
  return [...reportHtml({ title, result: shown })];
}

export function titleOf({ example, uci }: { example?: true; uci?: string }, inputs: string[]): string {
  if (example) return "State of the Union addresses";
  return uci ?? (inputs.length === 1 && inputs[0] !== "-" ? basename(inputs[0]) : "Topics");
}
