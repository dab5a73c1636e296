// What --by and --include tree add to a command's output.
import type { Analyses, Topic } from "../../topics/result.ts";
import { formatFindings } from "./findings.ts";
import { formatGroups } from "./groups.ts";
import { formatTree } from "./tree.ts";

export type Analysed = Analyses & { topics: Pick<Topic, "id" | "name" | "prevalence" | "documents">[] };

/** For a terminal `width` columns wide; or, for a width of Infinity, only the groups' rows, which programs read. */
export function formatAnalyses(result: Analysed, width: number): string[] {
  const groups = result.groupings?.map((groups) => formatGroups(groups, result.topics, width)) ?? [];
  if (width === Infinity) return groups;
  const [tree, findings] = [formatTree(result, width), formatFindings(result, width)]
    .map((lines) => lines.length > 0 ? `\n${lines.join("\n")}\n` : "");
  return [tree, ...groups, findings];
}

/** What a terminal would have shown beside those rows, for standard error. */
export function formatAnalysisNotes(result: Analysed): string[] {
  return [...formatTree(result, Infinity), ...formatFindings(result, Infinity)];
}
