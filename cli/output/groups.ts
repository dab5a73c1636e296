import { printable } from "../../core/errors.ts";
import { DAY_MS, periodOf } from "../../corpus/metadata/calendar.ts";
import { peakGroup, tellingGroups } from "../../topics/ask/groups/peak.ts";
import { byDocuments } from "../../topics/describe/order.ts";
import type { Group, Groups, Topic } from "../../topics/result.ts";
import { align } from "./table.ts";
import { shorten, style, widthOf, wrapText } from "./terminal_text.ts";

const MAX_NAME_WIDTH = 20;
const MAX_TOPIC_WIDTH = 26;
const BARS = "▁▂▃▄▅▆▇█";
const LEADING = 3;
const MAX_TABLES = 3;
/** A row for each of more prices or ages than this tells nothing. */
const MAX_NUMBERS = 30;

type Named = Pick<Topic, "id" | "name" | "documents">;

/** The groups for a terminal `width` columns wide; or, for a width of Infinity, as rows with tabs between the cells. */
export function formatGroups(groups: Groups, topics: Named[], width: number): string {
  const { column, period, level, values } = groups;
  const title = `Topics by ${printable(column)}${
    period && period !== column.toLowerCase() ? `, for each ${period}` : ""
  }`;
  const intervals = `with ${100 * level}% intervals`;
  if (width === Infinity) return `# ${title}, ${intervals}\n${formatRows(values, topics)}`;
  if (groups.means && values.length > MAX_NUMBERS) {
    const advice = `has ${values.length} different numbers; add :range to its name for a table of ten ranges`;
    return `\n${wrapText(`${printable(column)} ${advice}`, width).join("\n")}\n`;
  }

  const names = topics.map(({ name }) => shorten(printable(name), MAX_TOPIC_WIDTH));
  const order = byDocuments(topics).map(({ id }) => id);
  const tables = period && values.length > 2
    ? [formatTrends(groups, names, order, width), formatLeading(values, names, width)]
    : formatSideBySide(values, names, order, width) ?? [formatLeading(values, names, width)];
  const texts = tables.map(([header, ...lines]) => [style("dim", header), ...lines, ""].join("\n"));
  return `\n${style("bold", title)}: mean shares, ${intervals}\n${texts.join("\n")}`;
}

function formatRows(values: Group[], topics: Named[]): string {
  const rows = values.flatMap(({ value, documents, shares, low, high }) =>
    topics.map(({ name }, topic) =>
      [
        printable(value),
        documents,
        topic,
        printable(name),
        ...[shares, low, high].map((list) => list[topic].toFixed(6)),
      ].join(
        "\t",
      )
    )
  );
  return ["group\tdocuments\ttopic\tname\tshare\tlow\thigh", ...rows, ""].join("\n");
}

function formatShare({ shares, low, high }: Group, topic: number): string {
  const [share, from, to] = [shares, low, high].map((list) => (100 * list[topic]).toFixed(high[topic] < 0.095 ? 1 : 0));
  return `${share}% (${from}–${to})`;
}

const nameOf = ({ value }: Group): string => shorten(printable(value), MAX_NAME_WIDTH);

/** Every share, in as few tables as fit the width; or nothing, where that takes too many to read. */
function formatSideBySide(values: Group[], names: string[], order: number[], width: number): string[][] | undefined {
  for (let count = 1; count <= MAX_TABLES; count++) {
    const size = Math.ceil(values.length / count);
    const tables = Array.from(
      { length: Math.ceil(values.length / size) },
      (_, at) => formatEveryShare(values.slice(at * size, (at + 1) * size), names, order),
    );
    if (tables.flat().every((line) => widthOf(line) <= width)) return tables;
  }
}

/** A row for each topic, and a column for each group. */
function formatEveryShare(values: Group[], names: string[], order: number[]): string[] {
  // Lines up the percent signs.
  const cell = (group: Group, topic: number): string =>
    formatShare(group, topic).replace(/^.*%/, (share) => share.padStart(4));
  return align([
    ["#", "topic", ...values.map(nameOf)],
    ["", "documents", ...values.map(({ documents }) => String(documents).padStart(4))],
    ...order.map((topic) => [String(topic), names[topic], ...values.map((group) => cell(group, topic))]),
  ], "rl");
}

/** A row for each group, with as many of its largest topics as fit. */
function formatLeading(values: Group[], names: string[], width: number): string[] {
  const rows = values.map((group) => {
    const largest = [...names.keys()].sort((a, b) => group.shares[b] - group.shares[a]).slice(0, LEADING);
    return [
      nameOf(group),
      String(group.documents),
      ...largest.map((topic) => `${names[topic]} ${formatShare(group, topic)}`),
    ];
  });
  const header = ["", "documents", "largest topics", "", ""];
  for (let columns = header.length;; columns--) {
    const lines = align([header, ...rows].map((cells) => cells.slice(0, columns)), "lrl");
    if (columns === 3 || lines.every((line) => widthOf(line) <= width)) return lines;
  }
}

/** A row for each topic: its course as bars, on a scale from nothing to its own peak, and that peak. */
function formatTrends({ period, values }: Groups, names: string[], order: number[], width: number): string[] {
  const peaks = names.map((_, topic) => {
    const peak = peakGroup(values, topic);
    return [peak.value, formatShare(peak, topic)];
  });
  const table = (header: string, course: (topic: number) => string): string[] =>
    align([
      ["#", "topic", header, "peak", ""],
      ...order.map((topic) => [String(topic), names[topic], course(topic), ...peaks[topic]]),
    ], "rl");

  const numbers = values.map(({ start }) => periodOf(Date.parse(start!) / DAY_MS, period!));
  const span = numbers.at(-1)! - numbers[0] + 1;
  const room = Math.max(width - Math.max(...table("", () => "").map(widthOf)), 10);
  // Where there is no room for each period, a bar pools several; where there is plenty, it is drawn wider.
  const [pooled, barWidth] = [Math.ceil(span / room), Math.min(Math.max(Math.floor(room / span), 1), 4)];
  const bars = Array.from({ length: Math.ceil(span / pooled) }, (): Group[] => []);
  values.forEach((group, at) => bars[Math.floor((numbers[at] - numbers[0]) / pooled)].push(group));

  const telling = new Set(tellingGroups(values));
  const course = (topic: number): string => {
    const heights = bars.map((groups) =>
      groups.reduce((sum, { shares, documents }) => sum + shares[topic] * documents, 0) /
      groups.reduce((sum, { documents }) => sum + documents, 0)
    );
    // A period of two documents would flatten all the others.
    const top = Math.max(...heights.filter((_, at) => bars[at].some((group) => telling.has(group))));
    const levels = heights.map((height) => Math.round((BARS.length - 1) * Math.min(height / top, 1)));
    return levels.map((level) => (BARS[level] ?? " ").repeat(barWidth)).join("");
  };
  const [first, last] = [values[0].value, values.at(-1)!.value];
  const length = bars.length * barWidth;
  return table(length > first.length + last.length ? first + last.padStart(length - first.length) : first, course);
}
