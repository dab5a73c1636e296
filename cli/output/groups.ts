import { printable } from "../../core/errors.ts";
import { groupBy } from "../../core/portable.ts";
import { DAY_MS, periodName, periodOf } from "../../corpus/metadata/calendar.ts";
import { tellingGroups } from "../../topics/ask/groups/peak.ts";
import { byDocuments } from "../../topics/describe/order.ts";
import type { Group, Groups, Topic } from "../../topics/result.ts";
import { align } from "./table.ts";
import { shorten, style, widthOf, wrapText } from "./terminal_text.ts";

const MAX_NAME_WIDTH = 20;
const MAX_TOPIC_WIDTH = 26;
const BARS = "▁▂▃▄▅▆▇█";
const LEADING = 3;
/** Under each topic of a date that is crossed with a column. */
const MOST_WITHIN = 4;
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
  if (width === Infinity) return `# ${title}, with ${100 * level}% intervals\n${formatRows(values, topics)}`;
  if (groups.means && values.length > MAX_NUMBERS) {
    const advice = `has ${values.length} different numbers; add :range to its name for a table of ten ranges`;
    return `\n${wrapText(`${printable(column)} ${advice}`, width).join("\n")}\n`;
  }

  const names = topics.map(({ name }) => shorten(printable(name), MAX_TOPIC_WIDTH));
  const order = byDocuments(topics).map(({ id }) => id);
  const isCourse = new Set(values.map(({ start }) => start)).size > 2;
  const tables = !isCourse
    ? formatSideBySide(values, names, order, width) ?? [formatLeading(values, names, width)]
    : values[0].parts
    ? [formatCourses(groups, names, order, width)]
    : [formatCourses(groups, names, order, width), formatLeading(values, names, width)];
  const texts = tables.map(([header, ...lines]) => [style("dim", header), ...lines, ""].join("\n"));
  const heading = wrapText(`${title}: how many documents have each as their topic`, width);
  return `\n${heading.map((line) => style("bold", line)).join("\n")}\n${texts.join("\n")}`;
}

function formatRows(values: Group[], topics: Named[]): string {
  const rows = values.flatMap(({ value, documents, counts, shares, low, high }) =>
    topics.map(({ name }, topic) =>
      [
        printable(value),
        documents,
        topic,
        printable(name),
        ...[shares, low, high].map((list) => list[topic].toFixed(6)),
        counts[topic],
      ].join(
        "\t",
      )
    )
  );
  return ["group\tdocuments\ttopic\tname\tshare\tlow\thigh\tcount", ...rows, ""].join("\n");
}

/** "412 (15%)" */
function formatCount(count: number, documents: number): string {
  return `${count} (${(100 * count / documents).toFixed(count > 0 && count < 0.0095 * documents ? 1 : 0)}%)`;
}

const totalOf = (groups: Group[], topic?: number): number =>
  groups.reduce((total, { counts, documents }) => total + (topic === undefined ? documents : counts[topic]), 0);

const nameOf = ({ value, parts }: Group): string =>
  (parts ?? [value]).map((part) => shorten(printable(part), MAX_NAME_WIDTH)).join(" / ");

/** Every count, in as few tables as fit the width; or nothing, where that takes too many to read. */
function formatSideBySide(values: Group[], names: string[], order: number[], width: number): string[][] | undefined {
  for (let count = 1; count <= MAX_TABLES; count++) {
    const size = Math.ceil(values.length / count);
    const tables = Array.from(
      { length: Math.ceil(values.length / size) },
      (_, at) => formatEveryCount(values.slice(at * size, (at + 1) * size), names, order),
    );
    if (tables.flat().every((line) => widthOf(line) <= width)) return tables;
  }
}

/** A row for each topic, and a column for each group. */
function formatEveryCount(values: Group[], names: string[], order: number[]): string[] {
  // Lines up the counts.
  const cell = (text: string): string => text.replace(/ \(.*|$/, (part) => part.padEnd(" (0.1%)".length));
  return align([
    ["#", "topic", ...values.map(nameOf)],
    ["", "documents", ...values.map(({ documents }) => cell(String(documents)))],
    ...order.map((topic) => [
      String(topic),
      names[topic],
      ...values.map(({ counts, documents }) => cell(formatCount(counts[topic], documents))),
    ]),
  ], "rlr");
}

/** A row for each group, with as many of its largest topics as fit. */
function formatLeading(values: Group[], names: string[], width: number): string[] {
  const rows = values.map((group) => {
    const { counts, documents } = group;
    const largest = [...names.keys()].filter((topic) => counts[topic] > 0).sort((a, b) => counts[b] - counts[a]).slice(
      0,
      LEADING,
    );
    return [
      nameOf(group),
      String(group.documents),
      ...largest.map((topic) => `${names[topic]} ${formatCount(counts[topic], documents)}`),
    ];
  });
  const header = ["", "documents", "largest topics", "", ""];
  for (let columns = header.length;; columns--) {
    const lines = align([header, ...rows].map((cells) => cells.slice(0, columns)), "lrl");
    if (columns === 3 || lines.every((line) => widthOf(line) <= width)) return lines;
  }
}

/**
 * A row for each topic, with its part of the documents as bars, up to its own peak. For a crossed column, a row for each
 * value that has much of the topic, with bars of the counts on one scale.
 */
function formatCourses({ period, values }: Groups, names: string[], order: number[], width: number): string[] {
  const isCrossed = values[0].parts !== undefined;
  const numberOf = ({ start }: Group): number => periodOf(Date.parse(start!) / DAY_MS, period!);
  const [first, last] = [Math.min(...values.map(numberOf)), Math.max(...values.map(numberOf))];
  const timelines = [...groupBy(values, ({ within }) => within).values()];
  const heightOf = (groups: Group[], topic: number): number =>
    totalOf(groups, topic) / (isCrossed ? 1 : totalOf(groups));
  // A period of two documents would flatten all the others.
  const telling = new Set(isCrossed ? values : tellingGroups(values));

  const table = (header: string, draw: (topic: number, own: Group[], all: Group[][]) => string): string[] => {
    const rows = order.flatMap((topic) => {
      const toRow = (own: Group[], _: number, all: Group[][]): string[] => {
        const peak = own.filter((group) => telling.has(group)).reduce((a, b) =>
          heightOf([b], topic) > heightOf([a], topic) ? b : a
        );
        const [count, when] = [peak.counts[topic], periodName(numberOf(peak), period!)];
        const share = isCrossed ? `(${Math.round(100 * totalOf(own, topic) / totalOf(values, topic))}%)` : "";
        return [
          String(totalOf(own, topic)),
          share,
          draw(topic, own, all),
          ...count > 0 ? [when, formatCount(count, peak.documents)] : [],
        ];
      };
      if (!isCrossed) return [[String(topic), names[topic], ...toRow(values, 0, [values])]];
      const largest = timelines.filter((own) => totalOf(own, topic) > 0).sort((a, b) =>
        totalOf(b, topic) - totalOf(a, topic)
      );
      return [
        [String(topic), names[topic], String(totalOf(values, topic))],
        ...largest.slice(0, MOST_WITHIN).map((
          own,
          at,
          all,
        ) => ["", `  ${shorten(printable(own[0].within!), MAX_TOPIC_WIDTH - 2)}`, ...toRow(own, at, all)]),
      ];
    });
    return align([["#", "topic", "docs", "", header, "peak", ""], ...rows], "rlrrl");
  };

  const span = last - first + 1;
  const room = Math.max(width - Math.max(...table("", () => "").map(widthOf)), 10);
  // Where there is no room for each period, a bar pools several; where there is plenty, it is drawn wider.
  const [pooled, barWidth] = [Math.ceil(span / room), Math.min(Math.max(Math.floor(room / span), 1), 4)];
  const heightsOf = (topic: number, own: Group[]): number[] => {
    const bars = groupBy(own, (group) => Math.floor((numberOf(group) - first) / pooled));
    return Array.from(
      { length: Math.ceil(span / pooled) },
      (_, at) => bars.has(at) ? heightOf(bars.get(at)!, topic) : NaN,
    );
  };
  const [from, to, length] = [
    periodName(first, period!),
    periodName(last, period!),
    Math.ceil(span / pooled) * barWidth,
  ];
  return table(
    length > from.length + to.length ? from + to.padStart(length - from.length) : from.slice(0, length),
    (topic, own, all) => {
      const shown = all.flatMap((groups) => heightsOf(topic, groups.filter((group) => telling.has(group))));
      const top = Math.max(...shown.filter(Boolean), Number.MIN_VALUE);
      const levels = heightsOf(topic, own).map((height) => Math.round((BARS.length - 1) * Math.min(height / top, 1)));
      return levels.map((level) => (BARS[level] ?? " ").repeat(barWidth)).join("");
    },
  );
}
