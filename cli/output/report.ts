import { basename } from "node:path";
import { checkLimit, HIGHEST_LIMITS } from "../../core/limits.ts";
import type { OnProgress } from "../../core/progress.ts";
import type { MatchedCollection } from "../../topics/model/matched_collection.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { listIfFew } from "./documents.ts";
import { encodeModel, toBase64 } from "../../topics/model/model_file.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportHtml, type ShownResult } from "../../web/html.ts";
import { fitsInReport } from "../../web/shared_names.ts";

/** What a report is made from. */
export interface Reported {
  result: ShownResult;
  model: TopicModel;
  /** Absent for a co-occurrence matrix. */
  collection?: MatchedCollection;
  /** The documents' topics, where those have been worked out already. */
  listed?: DocumentTopics[];
  /** Those of the fit; for `infer`, only `by`. */
  options: FitOptions;
}

export async function reportContent(
  { result, model, collection, listed }: Reported,
  flags: { example?: true; uci?: string; noReportText?: true },
  inputs: string[],
  onProgress?: OnProgress,
): Promise<(string | Uint8Array)[]> {
  const documents = await listIfFew(collection, listed, onProgress);
  const title = titleOf(flags, inputs);
  if (!flags.noReportText) return formatReport(result, title, encodeModel(model), documents);
  return formatReport(withoutText(result), title, encodeModel(model), documents?.map(withoutMetadata));
}

/** Any other column can hold text too. */
function withoutMetadata<Document extends { metadata?: unknown }>(document: Document): Document {
  return { ...document, metadata: undefined };
}

function withoutText({ topics, diagnostics, ...rest }: ShownResult): ShownResult {
  const { text } = diagnostics;
  return {
    ...rest,
    topics: topics.map((topic) => ({
      ...topic,
      typicalDocuments: topic.typicalDocuments?.map(({ id, share }) => ({ id, share })),
    })),
    diagnostics: {
      ...diagnostics,
      text: text && { ...text, setAside: text.setAside.map((kind) => ({ ...kind, example: "…" })) },
    },
  };
}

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
