// Changes over time, means and effects, for a person to read.
import { printable } from "../../core/errors.ts";
import { groupBy } from "../../core/portable.ts";
import { type Finding, type Findings, listChanges, listFindings } from "../../topics/ask/groups/findings.ts";
import type { Analyses, Topic } from "../../topics/result.ts";
import { align } from "./table.ts";
import { shorten, style, widthOf, wrapText } from "./terminal_text.ts";

/** The rest are in the JSON and in a workbook. */
const MOST_SHOWN = 30;
const MAX_NAME_WIDTH = 32;
const LEGEND = "A word before a topic marks a difference that chance does not explain. A point is 1% of a document. " +
  "The intervals allow for the number of comparisons, so all of them hold at once, 19 times in 20 or more.";
/** Of each kind. */
const MOST_CHANGES = 8;

/** Lines for a terminal `width` columns wide; or, for a width of Infinity, plain ones. */
export function formatFindings(result: Analyses & { topics: Pick<Topic, "name">[] }, width: number): string[] {
  const styled: typeof style = width === Infinity ? (_, text) => text : style;
  const sections = listFindings(result).flatMap(({ title, unit, findings, others }) => {
    const shown = others
      ? [...findings, ...others].sort((a, b) => b.estimate.value - a.estimate.value)
      : strongest(findings);
    const table = (nameWidth: number): string[] =>
      align(
        shown.map(({ verdict, estimate }) => [
          verdict,
          String(estimate.topic),
          shorten(printable(result.topics[estimate.topic].name), nameWidth),
          ...formatEstimate(estimate, unit, decimalsFor(shown, unit)),
        ]),
        "lrlrl",
      );
    const room = width - "    ".length - Math.max(...table(1).map(widthOf), 1) + 1;
    const lines = table(Math.min(Math.max(room, 8), MAX_NAME_WIDTH)).flatMap((line, at) => {
      const { subject } = shown[at];
      if (subject === undefined) return [`  ${line}`];
      return [...subject === shown[at - 1]?.subject ? [] : [shorten(`  ${printable(subject)}`, width)], `    ${line}`];
    });
    return [
      ...wrapText(printable(title), width).map((line) => styled("bold", line)),
      ...lines,
      ...findings.length === 0 ? ["  No topic differs by more than chance explains"] : [],
      ...shown.length < findings.length
        ? [`  and ${findings.length - shown.length} smaller, in --json or --export`]
        : [],
    ];
  });
  const changes = (result.groupings ?? []).filter(({ trends }) => trends?.length).flatMap((groups) => {
    const all = listChanges(groups, result.topics.map(({ name }) => name));
    const shown = [...groupBy(all, ({ kind }) => kind).values()].flatMap((own) => own.slice(0, MOST_CHANGES));
    const indented = (text: string, indent: string): string[] =>
      wrapText(printable(text), width - indent.length).map((line) => indent + line);
    return [
      styled("bold", shorten(`Changes by ${printable(groups.column)}`, width)),
      ...shown.flatMap(({ headline, sentence }) => [
        ...indented(headline, "  "),
        ...sentence === headline
          ? []
          : indented(sentence.slice(headline.length + 1), "    ").map((line) => styled("dim", line)),
      ]),
      ...all.length === 0 ? indented("No spike, step or steady trend is more than chance explains", "  ") : [],
      ...all.length > shown.length ? [`  and ${all.length - shown.length} more, in --json or --export`] : [],
    ];
  });
  return [
    ...changes,
    ...sections,
    ...sections.length > 0 ? wrapText(LEGEND, width).map((line) => styled("dim", line)) : [],
  ];
}

function strongest(findings: Finding[]): Finding[] {
  const kept = new Set(findings.toSorted((a, b) => b.size - a.size).slice(0, MOST_SHOWN));
  return findings.filter((finding) => kept.has(finding));
}

/** Enough decimals for two digits of the narrowest interval's width. */
function decimalsFor(findings: Finding[], unit: Findings["unit"]): number {
  const narrowest = Math.min(...findings.map(({ estimate: { low, high } }) => high - low)) *
    (unit === "share" ? 100 : 1);
  return Math.min(Math.max(1 - Math.floor(Math.log10(narrowest)), unit === "share" ? 1 : 0), unit === "share" ? 2 : 8);
}

/** An interval that just clears zero must not seem to end there. */
function notZero(figure: number, decimals: number): string {
  const text = figure.toFixed(decimals);
  return Number(text) === 0 && Math.abs(figure) > 1e-6 ? figure.toPrecision(1) : text;
}

function formatEstimate({ value, low, high }: Finding["estimate"], unit: Findings["unit"], decimals: number): string[] {
  const [figure, from, to] = [value, low, high].map((figure) =>
    unit === "share" ? (figure > 0 ? "+" : "") + notZero(100 * figure, decimals) : figure.toFixed(decimals)
  );
  return [unit === "share" ? `${figure} points` : figure, `(${from} to ${to})`];
}
