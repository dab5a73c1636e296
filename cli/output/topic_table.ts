import { printable } from "../../core/errors.ts";
import { stripVTControlCharacters } from "node:util";
import { formatStability, isShaky, SHAKY_MEANING } from "../../topics/ask/shaky.ts";
import { byDocuments } from "../../topics/describe/order.ts";
import { isPresent } from "../../topics/describe/shown_words.ts";
import type { Topic, WeightedWord } from "../../topics/result.ts";
import { align } from "./table.ts";
import { fillLines, shorten, style, widthOf, wrapText } from "./terminal_text.ts";

const MAX_NAME_WIDTH = 20;
const PLAIN_WIDTH = 120;
const DISTINCTIVE = "distinctive: ";
const TYPICAL = "typical: ";

/**
 * Topics for a terminal `width` columns wide. The last column wraps their words, and has a line of distinctive ones and
 * one for the most typical document.
 */
export function formatTable(topics: Topic[], width: number): string {
  const names = topics.map(({ name }) => wrapText(printable(name), MAX_NAME_WIDTH));
  const nameWidth = Math.min(Math.max("topic".length, ...names.flat().map(widthOf)), MAX_NAME_WIDTH);
  const idWidth = String(topics.length - 1).length;
  const [headings, ...figures] = figuresOf(topics);
  const header = `${"#".padStart(idWidth)}  ${"topic".padEnd(nameWidth)}  ${headings}  `;
  const room = width - header.length;

  const rows = byDocuments(topics).map((topic) => {
    const { id, words, distinctiveWords, typicalDocuments = [] } = topic;
    const spell = (list: WeightedWord[]): string[] =>
      list.filter(({ weight }) => isPresent(weight, words[0].weight)).map(({ word }) => printable(word));
    const distinctive = wrap(spell(distinctiveWords), room - DISTINCTIVE.length).slice(0, 1)
      .map((line) => style("dim", DISTINCTIVE + line.replace(/,$/, "")));
    const typical = typicalDocuments.slice(0, 1).filter(({ excerpt }) => excerpt)
      .map(({ id, excerpt }) => style("dim", shorten(printable(`${TYPICAL}[${id}] ${excerpt}`), room)));
    const lines = [...wrap(spell(words), room), ...distinctive, ...typical];
    const marks = [topic.isNew && "new", isShaky(topic) && "shaky"].filter(Boolean).join(", ");
    return Array.from({ length: Math.max(lines.length, names[id].length, marks ? 2 : 1) }, (_, line) => {
      const name = names[id][line] ?? "";
      const cells = [
        line === 0 ? style("dim", String(id).padStart(idWidth)) : " ".repeat(idWidth),
        (name && style("bold", name)) + " ".repeat(Math.max(nameWidth - widthOf(name), 0)),
        line === 0
          ? figures[id]
          : line === 1 && marks
          ? style("bold", marks.padStart(headings.length))
          : " ".repeat(headings.length),
        lines[line] ?? "",
      ];
      return `${cells.join("  ").trimEnd()}\n`;
    }).join("");
  });
  const legend = topics.some(isShaky) ? wrapText(SHAKY_MEANING, width).map((line) => `${style("dim", line)}\n`) : [];
  return `${style("dim", `${header}words`)}\n${[...rows, ...legend].join("")}`;
}

/** For a pipe or a file. */
export function formatPlainTable(topics: Topic[]): string {
  return stripVTControlCharacters(formatTable(topics, PLAIN_WIDTH));
}

/** The headings of the figures that the topics have, and then each topic's figures, all of one length. */
function figuresOf(topics: Topic[]): string[] {
  const columns: [heading: string, spell: (topic: Topic) => string | undefined][] = [
    ["share", ({ prevalence }) => `${(100 * prevalence).toFixed(prevalence < 0.9995 ? 1 : 0)}%`],
    ["docs", ({ documents }) => documents?.toString()],
    [" NPMI", ({ coherence }) => coherence?.toFixed(2)],
    ["stable", ({ stability }) => stability === undefined ? undefined : formatStability(stability)],
  ];
  const given = columns.filter(([, spell]) => topics.some((topic) => spell(topic) !== undefined));
  return align([
    given.map(([heading]) => heading),
    ...topics.map((topic) => given.map(([, spell]) => spell(topic) ?? "–")),
  ], "r");
}

function wrap(words: string[], width: number): string[] {
  return fillLines(words.map((word, position) => position < words.length - 1 ? `${word},` : word), width);
}
