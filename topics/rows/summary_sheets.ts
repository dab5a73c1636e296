// The sheets of a workbook that sum up its rows.
import { isShaky } from "../ask/shaky.ts";
import { broadThemes } from "../ask/themes.ts";
import { byDocuments } from "../describe/order.ts";
import { isPresent } from "../describe/shown_words.ts";
import { describeMethod } from "../describe/method_text.ts";
import { listChanges, listFindings } from "../ask/groups/findings.ts";
import type { Groups } from "../result.ts";
import { widthOf } from "./cells.ts";
import { WORKBOOK } from "./formats.ts";
import { decimalFormat, FORMATS, type Sheet, type SheetCell, type SheetColumn } from "./sheet_xml.ts";
import type { ExportedResult } from "./export_table.ts";

export const SHARE_COLUMN = { width: 16, format: FORMATS.percent };
const WORDS = 10;
const WIDEST = 70;

/** Room for the content, and for the header with its filter's button. A long header wraps. */
export function widthFor(header: string, content: number): number {
  return Math.ceil(Math.min(Math.max(Math.min(widthOf(header), 24) + 4, content + 2), WIDEST));
}

const textColumn = (name: string, texts: string[]): SheetColumn => ({
  name,
  width: widthFor(name, Math.min(texts.reduce((most, text) => Math.max(most, widthOf(text)), 0), 40)),
});
const numberColumn = (name: string, format: string): SheetColumn => ({ name, width: widthFor(name, 8), format });

/** `length` is the number of rows. */
export function topicSheet({ topics, groupings = [], tree, diagnostics }: ExportedResult, length: number): Sheet {
  type Field = [column: SheetColumn, cellOf: (topic: typeof topics[number]) => SheetCell | undefined];
  const themes = tree ? broadThemes(topics.map(({ name }) => name), tree) : [];
  // Rows that were only tagged have no part in the model's prevalence, so they show their own mean.
  const share = diagnostics?.method ? "share" : "mean share";
  const fields: Field[] = [
    [textColumn("topic", topics.map(({ name }) => name)), ({ name }) => name],
    [numberColumn("documents", decimalFormat(0)), ({ documents }) => documents],
    [numberColumn(share, FORMATS.finePercent), ({ prevalence }) => prevalence],
    [
      { name: "words", width: 45, wraps: true },
      ({ words }) =>
        words?.filter(({ weight }) => isPresent(weight, words[0].weight)).slice(0, WORDS).map(({ word }) => word)
          .join(", "),
    ],
    [{ name: "typical passage", width: 100, wraps: true }, ({ typicalDocuments }) => typicalDocuments?.[0]?.excerpt],
    [numberColumn("number", decimalFormat(0)), ({ id }) => id],
    [
      textColumn("theme", themes.map(({ name }) => name)),
      ({ id }) => themes.find((theme) => theme.topics.includes(id))?.name,
    ],
    [numberColumn("stability", decimalFormat(2)), ({ stability }) => stability],
    [
      textColumn("note", ["new, shaky"]),
      (topic) => [topic.isNew && "new", isShaky(topic) && "shaky"].filter(Boolean).join(", ") || undefined,
    ],
    ...groupings.map(({ column, means }): Field => [
      numberColumn(`mean ${column}`, decimalFormat(2)),
      ({ id }) => means?.topics.find(({ topic }) => topic === id)?.value,
    ]),
  ];
  const filled = fields.filter(([, cellOf]) => topics.some((topic) => cellOf(topic) !== undefined));
  const rows: SheetCell[][] = byDocuments(topics).map((topic) => filled.map(([, cellOf]) => cellOf(topic) ?? null));
  const without = topics.reduce((left, { documents }) => left - documents!, length);
  if (without > 0) rows.push(["(no topic)", without]);
  return { name: "Topics", columns: filled.map(([column]) => column), rows };
}

/** A row for each group and a column for each topic: on one sheet with counts, and on another with mean shares. */
export function groupSheets({ column, values }: Groups, { topics }: ExportedResult): Sheet[] {
  const ordered = byDocuments(topics);
  const heads = values[0]?.parts ? [/^.*?(?=\+[^+]|$)/, /[^+]*\+*$/].map((part) => part.exec(column)![0]) : [column];
  const lead = [
    ...heads.map((name, at) => textColumn(name, values.map(({ value, parts }) => parts?.[at] ?? value))),
    numberColumn("documents", decimalFormat(0)),
  ];
  return ([["By", "counts", decimalFormat(0)], ["Shares by", "shares", FORMATS.finePercent]] as const).map((
    [title, field, format],
  ) => ({
    name: `${title} ${column}`,
    columns: [...lead, ...ordered.map(({ name }) => ({ name, ...SHARE_COLUMN, format }))],
    rows: values.map((
      group,
    ) => [...group.parts ?? [group.value], group.documents, ...ordered.map(({ id }) => group[field][id])]),
  }));
}

/** None, where nothing changed. */
export function changesSheet({ groupings = [], topics }: ExportedResult): Sheet[] {
  const names = topics.map(({ name }) => name);
  const rows = groupings.flatMap((groups) =>
    listChanges(groups, names).map(({ topic, kind, sentence }) => [names[topic], groups.column, kind, sentence])
  );
  const columns = [
    textColumn("topic", names),
    textColumn("by", groupings.map(({ column }) => column)),
    textColumn("change", []),
    { name: "what happened", width: 120, wraps: true },
  ];
  return rows.length > 0 ? [{ name: "Changes", columns, rows }] : [];
}

export function methodSheet(result: ExportedResult): Sheet {
  const { paragraph, references } = describeMethod(result);
  const rows = [paragraph.slice(0, WORKBOOK.cellLength), ...references].map((text) => [text]);
  return { name: "Method", columns: [{ name: "method and references", width: 120, wraps: true }], rows };
}

/** None, where nothing was found. */
export function findingsSheet(result: ExportedResult): Sheet[] {
  const sections = listFindings(result);
  const rows = sections.flatMap(({ title, unit, findings }) =>
    findings.map(({ subject, estimate: { topic, value, low, high }, verdict }) => {
      const format = unit === "share" ? FORMATS.difference : decimalFormat(2);
      return [
        result.topics[topic].name,
        subject ? `${title}: ${subject}` : title,
        verdict,
        ...[value, low, high].map((value) => ({ value, format })),
      ];
    })
  );
  const columns = [
    textColumn("topic", result.topics.map(({ name }) => name)),
    { name: "comparison", width: 80 },
    textColumn("finding", []),
    ...["estimate", "low", "high"].map((name) => numberColumn(name, decimalFormat(2))),
  ];
  return rows.length > 0 ? [{ name: "Findings", columns, rows }] : [];
}
