import { styleText } from "node:util";
import { plural } from "../corpus/errors.ts";
import { isPresent } from "../topics/describe.ts";
import type { MineResult, Size, Topic, WeightedWord } from "../topics/result.ts";
import { printable } from "../topics/summary.ts";

const MAX_LABEL_WIDTH = 20;
const DISTINCTIVE = "distinctive: ";

/**
 * Topics for a terminal `width` columns wide. The last column wraps their words, and has a line of distinctive ones.
 */
export function formatTable(topics: Topic[], width: number): string {
  const style = (format: "bold" | "dim", text: string): string => Deno.noColor ? text : styleText(format, text);
  const labels = topics.map(({ label }) => printable(label));
  const labelWidth = Math.min(Math.max("topic".length, ...labels.map((label) => label.length)), MAX_LABEL_WIDTH);
  const idWidth = String(topics.length - 1).length;
  const hasCoherence = topics[0].coherence !== null;
  const header = `${"#".padStart(idWidth)}  ${"topic".padEnd(labelWidth)}  share  ${hasCoherence ? " NPMI  " : ""}`;
  const room = width - header.length;

  const rows = topics.map(({ id, prevalence, coherence, words, distinctiveWords }) => {
    const spell = (list: WeightedWord[]): string[] =>
      list.filter(({ weight }) => isPresent(weight, words[0].weight)).map(({ word }) => printable(word));
    const distinctive = wrap(spell(distinctiveWords), room - DISTINCTIVE.length).slice(0, 1)
      .map((line) => style("dim", DISTINCTIVE + line.replace(/,$/, "")));
    const cells = [
      style("dim", String(id).padStart(idWidth)),
      style("bold", labels[id].padEnd(labelWidth)),
      `${(100 * prevalence).toFixed(prevalence < 0.9995 ? 1 : 0)}%`.padStart(5),
      ...coherence === null ? [] : [coherence.toFixed(2).padStart(5)],
      [...wrap(spell(words), room), ...distinctive].join(`\n${" ".repeat(header.length)}`),
    ];
    return `${cells.join("  ")}\n`;
  });
  return `${style("dim", `${header}words`)}\n${rows.join("")}`;
}

function wrap(words: string[], width: number): string[] {
  const lines: string[] = [];
  words.forEach((word, position) => {
    const item = position < words.length - 1 ? `${word},` : word;
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + 1 + item.length <= width) lines[last] += ` ${item}`;
    else lines.push(item);
  });
  return lines;
}

/** The result as JSON, a row of the matrix at a time: the whole can be longer than a string may be. */
export function* formatJson({ topicWord, ...rest }: MineResult): Generator<string> {
  yield JSON.stringify(rest).slice(0, -1);
  if (topicWord) {
    for (const [id, row] of topicWord.entries()) yield `${id === 0 ? ',"topicWord":[' : ","}${JSON.stringify(row)}`;
    yield "]";
  }
  yield "}\n";
}

/** A few lines on what ran, for standard error. */
export function formatDiagnostics({ topics, diagnostics }: MineResult): string[] {
  const { method, backend, adapter, solver, beforeTrimming, iterations, maxGap, maxSimplexError } = diagnostics;
  const { total, fit: _, ...phases } = diagnostics.timingsMs;
  const sizeOf = ({ documents, words, nonZeros }: Size): string =>
    `${documents === null ? "" : `${plural(documents, "document")}, `}${plural(words, "word")}, ${nonZeros} non-zeros`;
  const finished = diagnostics.finishedByActiveSet;
  return [
    beforeTrimming ? `Trimmed ${sizeOf(beforeTrimming)} to ${sizeOf(diagnostics)}` : `Read ${sizeOf(diagnostics)}`,
    `Found ${plural(topics.length, "topic")} in ${(total / 1000).toFixed(2)} s: ${method} on ${backend}` +
    `${adapter ? ` (${adapter})` : ""}, solver ${solver}`,
    `  ${Object.entries(phases).map(([phase, ms]) => `${phase} ${Math.round(ms)} ms`).join(", ")}`,
    `  ${plural(iterations, "iteration")}, largest gap ${maxGap.toExponential(1)}, largest simplex error ` +
    `${maxSimplexError.toExponential(1)}${finished > 0 ? `, ${finished} finished by the active set` : ""}`,
    ...diagnostics.passes ? [`  ${diagnostics.passes} refining passes`] : [],
  ];
}
