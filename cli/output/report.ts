import { basename } from "node:path";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { finish, type OnProgress } from "../../core/progress.ts";
import { isAccountNumber } from "../../corpus/text/words/codes.ts";
import { findTree } from "../../topics/ask/tree.ts";
import type { Finished } from "../../topics/finish.ts";
import { modelInBase64 } from "../../topics/model/model_file.ts";
import type { FitOptions } from "../../topics/request/options.ts";
import { reportShell } from "../../web/html.ts";
import { reportPieces, type ShownResult } from "../../web/report/report.ts";
import { contentsOf, rowsOf } from "../../web/report/rows.ts";

export async function reportContent(
  finished: Finished<ShownResult>,
  by: FitOptions["by"],
  flags: { example?: true; uci?: string; noReportText?: true },
  inputs: string[],
  onProgress?: OnProgress,
): Promise<Iterable<string>> {
  // The viewer reads the words from the model, and the documents from the rows.
  const { result: { vocabulary: _words, topicWord: _weights, documents: _listed, ...given }, collection } = finished;
  const model = modelInBase64(finished.model, HIGHEST_LIMITS.wholeFileLength / 2);
  const result = { ...given, ...!given.tree && finish(findTree(finished)), model };
  const contents = contentsOf(finished, !flags.noReportText);
  const ids = collection?.ids?.map((_, document) => collection.id(document)) ?? [];
  const positions = flags.noReportText && ids.some((id) => id.includes("@") || isAccountNumber(id))
    ? new Map(ids.map((id, document) => [id, String(document + 1)]))
    : undefined;
  const tagged = contents?.holds === "text" ? await finished.tags!.rowsWithTags(onProgress) : undefined;
  const rows = rowsOf(finished, by, contents?.holds, onProgress, tagged)
    .map((row, document) => positions ? { ...row, id: String(document + 1) } : row);
  return reportPieces(reportShell(), rows, {
    title: titleOf(flags, inputs),
    result: flags.noReportText ? withoutText(result, positions) : result,
    forms: collection && [...collection.forms()],
    options: by === undefined ? {} : { by: [by].flat().join(",") },
    contents,
  });
}

/** `positions` stand in for ids that could be addresses or account numbers. */
function withoutText(
  { topics, groupings, diagnostics, warnings, ...rest }: ShownResult,
  positions?: Map<string, string>,
): ShownResult {
  const { text } = diagnostics;
  const unquoted = { words: [], typical: undefined };
  return {
    ...rest,
    groupings: groupings?.map((groups) => ({
      ...groups,
      spikes: groups.spikes?.map((spike) => ({ ...spike, ...unquoted })),
      steps: groups.steps?.map((step) => ({ ...step, ...unquoted })),
      trends: groups.trends?.map((trend) => ({ ...trend, steady: trend.steady && { ...trend.steady, ...unquoted } })),
    })),
    // They quote cells.
    warnings: warnings.map(({ code, message }) => ({ code, message: message.replace(/"(?:[^"\\]|\\.)*"/g, '"…"') })),
    topics: topics.map((topic) => ({
      ...topic,
      typicalDocuments: topic.typicalDocuments?.map(({ id, share }) => ({ id: positions?.get(id) ?? id, share })),
    })),
    diagnostics: {
      ...diagnostics,
      settings: diagnostics.settings?.where
        ? {
          ...diagnostics.settings,
          where: [diagnostics.settings.where].flat().map((one) => String(one).replace(/(?<=.[=<>≠≤≥]+)[^=<>].*/s, "…")),
        }
        : diagnostics.settings,
      text: text && { ...text, setAside: text.setAside.map((kind) => ({ ...kind, example: "…" })) },
    },
  };
}

function titleOf({ example, uci }: { example?: true; uci?: string }, inputs: string[]): string {
  if (example) return "State of the Union addresses";
  return uci ?? (inputs.length === 1 && inputs[0] !== "-" ? basename(inputs[0]) : "Topics");
}
