import { basename } from "node:path";
import { checkLimit, HIGHEST_LIMITS } from "../../core/limits.ts";
import { toBase64 } from "../../topics/model/model_file.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportHtml, type ShownResult } from "../../web/html.ts";
import { fitsInReport } from "../../web/shared_names.ts";

export function formatReport(
  result: ShownResult,
  title: string,
  modelFile: Uint8Array,
  listed?: DocumentTopics[],
): string[] {
  checkLimit(
    modelFile.length,
    HIGHEST_LIMITS.wholeFileLength / 2,
    "bytes in the model for the report",
    "; lower --max-vocab",
  );
  const documents = listed && fitsInReport(listed.map(({ metadata }) => metadata)) ? listed : undefined;
  // The page reads the words from the model.
  const shown = { ...result, vocabulary: undefined, topicWord: undefined, documents, model: toBase64(modelFile) };
  // Made now, since its one large piece would hold up an interrupt while it is being written.
  return [...reportHtml({ title, result: shown })];
}

export function titleOf({ example, uci }: { example?: true; uci?: string }, inputs: string[]): string {
  if (example) return "State of the Union addresses";
  return uci ?? (inputs.length === 1 && inputs[0] !== "-" ? basename(inputs[0]) : "Topics");
}
