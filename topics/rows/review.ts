// Some rows for a person to check: random ones to measure the tags by, and doubtful ones to learn from.
import type { Warning } from "../../core/errors.ts";
import { HIGHEST_LIMITS } from "../../core/limits.ts";
import { Documents } from "../../corpus/text/documents.ts";
import { REVIEW_COLUMN, textKey } from "../dataset/labels.ts";
import { findTaught, unpackTaught } from "../model/taught.ts";
import type { DocumentTopics } from "../result.ts";
import type { Applied } from "../tag/tag.ts";
import { writeCsv } from "./csv.ts";
import { FOR_SPREADSHEETS } from "./export.ts";
import { exportTable, type TypedColumn } from "./export_table.ts";
import type { Table } from "./table.ts";

const ROWS = { random: 100, doubtful: 100 };
/** It heads an empty column, which is all the room that CSV has for it. */
const HOW = "← Write ok, none, or the right topic's name. Leave it blank to skip the row.";

export interface Picked {
  document: number;
  row: DocumentTopics;
  picked: keyof typeof ROWS;
}

/** The same rows every time, and none that the model was taught. The two kinds are mixed, so that any part serves for both. */
export function pickForReview(
  { model, collection, tags }: Required<Applied>,
  rows: Iterable<DocumentTopics> = tags.rows(),
): Picked[] {
  const taught = unpackTaught(model.history.taught);
  const open: { document: number; lot: number; key: number; topic: number | null; doubt: number }[] = [];
  let document = 0;
  for (const { id, topic, topics, confidence } of tags.rows()) {
    const text = collection.text(document++) ?? "";
    if (!text.trim() || findTaught(taught, text, id) !== undefined) continue;
    // A row with no known word could teach nothing.
    const doubt = topics ? 1 - (confidence ?? 0.5) : 0;
    open.push({
      document: document - 1,
      lot: textKey(`${taught.size}:${id}:${text.slice(0, 40)}`) / 2 ** 48,
      key: textKey(text),
      topic,
      doubt,
    });
  }
  open.sort((a, b) => a.lot - b.lot);
  const random = open.splice(0, ROWS.random);
  // Drawn in proportion to the square of their doubt, since the most doubtful of all are mostly oddities.
  const urge = ({ key, doubt }: typeof open[number]): number => doubt ** 2 / -Math.log((key + 1) / 2 ** 48);
  const seen = new Set(random.map(({ key }) => key));
  const doubtful = open.filter(({ key }) => seen.size < seen.add(key).size).sort((a, b) => urge(b) - urge(a)).slice(
    0,
    ROWS.doubtful,
  );
  const kinds = new Map(
    [random, doubtful].flatMap((rows, kind) => rows.map(({ document }, at) => [document, 2 * at + kind])),
  );
  const picked: Picked[] = [];
  document = 0;
  for (const row of rows) {
    const place = kinds.get(document++);
    if (place !== undefined) picked[place] = { document: document - 1, row, picked: place % 2 ? "doubtful" : "random" };
  }
  return picked.flat();
}

export async function reviewFile(
  applied: Required<Applied>,
  format: "xlsx" | "csv",
  warnings: Warning[],
): Promise<Iterable<string | Uint8Array>> {
  const [{ model: { names }, collection }, documents] = [applied, new Documents(HIGHEST_LIMITS)];
  const chosen = pickForReview(applied, await applied.tags.rowsWithTags());
  documents.append(collection.documents!, chosen.map(({ document }) => document));
  const topics = names.map((name, id) => ({ id, name }));
  const all = exportTable({ result: { topics }, length: chosen.length, documents, rows: chosen.map(({ row }) => row) });
  const lead = all.columns.filter(({ role }) => role === "tag").length;
  const added = ["picked", REVIEW_COLUMN, HOW];
  const kept = [...all.columns.keys()].filter((at) =>
    all.columns[at].role !== "share" && !added.includes(all.columns[at].name)
  );
  // The widest column is the one to read, so it stands beside the answer, however many the input has.
  const widest = kept.slice(lead).reduce((a, b) => all.columns[b].width > all.columns[a].width ? b : a, lead);
  const order = [...kept.slice(0, lead), widest, ...kept.slice(lead).filter((at) => at !== widest)];
  const column = (name: string): TypedColumn => ({
    ...all.columns[0],
    name,
    ...name !== REVIEW_COLUMN && { width: 10 },
  });
  const table: Table<TypedColumn> = {
    columns: order.map((at) => all.columns[at]).toSpliced(lead, 0, ...added.map(column)),
    rows: Array.from(
      all.rows,
      (cells, row) => order.map((at) => cells[at]).toSpliced(lead, 0, chosen[row].picked, null, null),
    ),
  };
  if (format === "csv") return writeCsv(table, FOR_SPREADSHEETS);
  return await (await import("./workbook.ts")).writeReview(table, chosen.length, ["ok", "none", ...names], warnings);
}
