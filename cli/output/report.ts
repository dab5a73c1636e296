import { basename } from "node:path";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { finish, follow, type OnProgress } from "../../core/progress.ts";
import { isAccountNumber } from "../../corpus/text/words/codes.ts";
import { startTree } from "../../topics/ask/tree.ts";
import type { MatchedCollection } from "../../topics/tag/matched_collection.ts";
import { modelInBase64 } from "../../topics/model/model_file.ts";
import type { TopicModel } from "../../topics/model/topic_model.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import type { DocumentTopics } from "../../topics/result.ts";
import { reportShell } from "../../web/html.ts";
import { contentsFor, type Report, reportPieces, type ShownResult } from "../../web/report/report.ts";
import { rowsOf } from "../../web/report/rows.ts";
import { textLengthOf } from "../../web/report/shared_names.ts";
import { eachEntry } from "./documents.ts";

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
  { result, model, collection, listed, options: { by } }: Reported,
  flags: { example?: true; uci?: string; noReportText?: true },
  inputs: string[],
  onProgress?: OnProgress,
): Promise<Iterable<string>> {
  const file = modelInBase64(model, HIGHEST_LIMITS.wholeFileLength / 2);
  const textLength = flags.noReportText ? undefined : textLengthOf(collection?.documents);
  const contents = collection && contentsFor(collection.length, model.names.length, textLength);
  const isListed = contents !== undefined && contents.holds !== "nothing";
  if (!isListed && collection) await follow(collection.countTopics(), onProgress);
  const tree = startTree({ model, collection: isListed ? collection : undefined });
  const ids = collection?.ids?.map((_, document) => collection.id(document)) ?? [];
  const positions = flags.noReportText && ids.some((id) => id.includes("@") || isAccountNumber(id))
    ? new Map(ids.map((id, document) => [id, String(document + 1)]))
    : undefined;
  const rows = !isListed
    ? []
    : rowsOf(collection!, eachEntry(collection!, listed, onProgress), { by, hasText: contents.holds === "text" })
      .map((row, document) => {
        if (row.topics) tree.add({ document, shares: row.topics, topic: row.topic });
        return positions ? { ...row, id: String(document + 1) } : row;
      });

  return reportPieces(reportShell(), rows, (): Report => {
    const counts = collection && finish(collection.countTopics());
    const topics = result.topics.map((topic) => ({ ...topic, documents: counts?.documents[topic.id] }));
    // The viewer reads the words from the model.
    const whole = {
      ...result,
      ...tree.finish(),
      topics,
      noTopic: counts?.noTopic,
      vocabulary: undefined,
      topicWord: undefined,
      documents: undefined,
      model: file,
    };
    return {
      title: titleOf(flags, inputs),
      result: flags.noReportText ? withoutText(whole, positions) : whole,
      forms: collection && [...collection.forms()],
      options: by === undefined ? {} : { by: [by].flat().join(",") },
      contents,
    };
  });
}

/** `positions` stand in for ids that could be addresses or account numbers. */
function withoutText(
  { topics, diagnostics, warnings, ...rest }: ShownResult,
  positions?: Map<string, string>,
): ShownResult {
  const { text } = diagnostics;
  return {
    ...rest,
    // They quote cells.
    warnings: warnings.map(({ code, message }) => ({ code, message: message.replace(/"(?:[^"\\]|\\.)*"/g, '"…"') })),
    topics: topics.map((topic) => ({
      ...topic,
      typicalDocuments: topic.typicalDocuments?.map(({ id, share }) => ({ id: positions?.get(id) ?? id, share })),
    })),
    diagnostics: {
      ...diagnostics,
      text: text && { ...text, setAside: text.setAside.map((kind) => ({ ...kind, example: "…" })) },
    },
  };
}

function titleOf({ example, uci }: { example?: true; uci?: string }, inputs: string[]): string {
  if (example) return "State of the Union addresses";
  return uci ?? (inputs.length === 1 && inputs[0] !== "-" ? basename(inputs[0]) : "Topics");
}
