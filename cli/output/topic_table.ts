import { isPresent } from "../../topics/describe/shown_words.ts";
import { printable } from "../../topics/describe/summary.ts";
import type { Topic, WeightedWord } from "../../topics/result.ts";
import { shorten, style, widthOf } from "./terminal_text.ts";

const MAX_NAME_WIDTH = 20;
const DISTINCTIVE = "distinctive: ";
const TYPICAL = "typical: ";

/**
 * Topics for a terminal `width` columns wide. A name is wrapped between its terms. The last column wraps their words, and has a line of distinctive ones and
 * one for the most typical document.
 */
export function formatTable(topics: Topic[], width: number): string {
  const names = topics.map(({ name }) => wrap(printable(name).split(", "), MAX_NAME_WIDTH));
  const nameWidth = Math.min(Math.max("topic".length, ...names.flat().map(widthOf)), MAX_NAME_WIDTH);
  const idWidth = String(topics.length - 1).length;
  const hasCoherence = topics[0].coherence !== null;
  const header = `${"#".padStart(idWidth)}  ${"topic".padEnd(nameWidth)}  share  ${hasCoherence ? " NPMI  " : ""}`;
  const room = width - header.length;

  const rows = topics.map(({ id, prevalence, coherence, words, distinctiveWords, typicalDocuments = [] }) => {
    const spell = (list: WeightedWord[]): string[] =>
      list.filter(({ weight }) => isPresent(weight, words[0].weight)).map(({ word }) => printable(word));
    const distinctive = wrap(spell(distinctiveWords), room - DISTINCTIVE.length).slice(0, 1)
      .map((line) => style("dim", DISTINCTIVE + line.replace(/,$/, "")));
    const typical = typicalDocuments.slice(0, 1).filter(({ excerpt }) => excerpt)
      .map(({ id, excerpt }) => style("dim", shorten(printable(`${TYPICAL}[${id}] ${excerpt}`), room)));
    const lines = [...wrap(spell(words), room), ...distinctive, ...typical];
    const figures = [
      `${(100 * prevalence).toFixed(prevalence < 0.9995 ? 1 : 0)}%`.padStart(5),
      ...coherence === null ? [] : [coherence.toFixed(2).padStart(5)],
    ].join("  ");
    return Array.from({ length: Math.max(lines.length, names[id].length) }, (_, line) => {
      const name = names[id][line] ?? "";
      const cells = [
        line === 0 ? style("dim", String(id).padStart(idWidth)) : " ".repeat(idWidth),
        (name && style("bold", name)) + " ".repeat(Math.max(nameWidth - widthOf(name), 0)),
        line === 0 ? figures : " ".repeat(figures.length),
        lines[line] ?? "",
      ];
      return `${cells.join("  ").trimEnd()}\n`;
    }).join("");
  });
  return `${style("dim", `${header}words`)}\n${rows.join("")}`;
}

function wrap(words: string[], width: number): string[] {
  const lines: string[] = [];
  words.forEach((word, position) => {
    const item = position < words.length - 1 ? `${word},` : word;
    const last = lines.length - 1;
    if (last >= 0 && widthOf(lines[last]) + 1 + widthOf(item) <= width) lines[last] += ` ${item}`;
    else lines.push(item);
  });
  return lines;
}
