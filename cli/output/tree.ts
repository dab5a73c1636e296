// The topics as a few themes, and those that share documents.
import { plural, printable } from "../../core/errors.ts";
import { broadThemes } from "../../topics/ask/themes.ts";
import type { Analyses, Topic } from "../../topics/result.ts";
import { align } from "./table.ts";
import { shorten, style } from "./terminal_text.ts";

const MOST_PAIRS = 10;

/** Lines for a terminal `width` columns wide; or, for a width of Infinity, plain ones. */
export function formatTree(
  { topics, tree, related = [] }: Analyses & { topics: Pick<Topic, "name" | "prevalence">[] },
  width: number,
): string[] {
  if (!tree?.length) return [];
  const styled: typeof style = width === Infinity ? (_, text) => text : style;
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`.padStart(6);
  const nameOf = (topic: number): string => `${printable(topics[topic].name)} (${topic})`;
  const themes = broadThemes(topics.map(({ name }) => name), tree)
    .map((theme) => ({ ...theme, share: theme.topics.reduce((sum, topic) => sum + topics[topic].prevalence, 0) }))
    .sort((a, b) => b.share - a.share);
  const lines = themes.flatMap(({ name, share, topics: own }) => [
    styled("bold", shorten(`${percent(share)}  ${own.length === 1 ? nameOf(own[0]) : printable(name)}`, width)),
    ...own.length === 1
      ? []
      : own.toSorted((a, b) => topics[b].prevalence - topics[a].prevalence).map((topic, at) =>
        shorten(
          `        ${at === own.length - 1 ? "└" : "├"}${percent(topics[topic].prevalence)}  ${nameOf(topic)}`,
          width,
        )
      ),
  ]);
  const pairs = related.slice(0, MOST_PAIRS).map(({ topics: pair, documents, lift }) => [
    ...pair.map((topic) => shorten(nameOf(topic), Math.max(Math.floor((width - 36) / 2), 8))),
    plural(documents, "document"),
    `${lift.toFixed(1)}× chance`,
  ]);
  return [
    styled("bold", `${plural(topics.length, "topic")} as ${plural(themes.length, "theme")}`),
    ...lines,
    ...pairs.length > 0
      ? [styled("bold", "Topics that tend to share documents"), ...align(pairs, "llrr").map((line) => `  ${line}`)]
      : [],
  ];
}
