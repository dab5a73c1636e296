import Papa from "papaparse";
import type { Metadata } from "../../corpus/corpus.ts";
import type { DocumentTopics } from "../result.ts";
import { mainTopic, type TopicModel } from "./topic_model.ts";

/** What a spreadsheet would run as a formula. A signed number is none. */
const FORMULA = /^(?![+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/i;
const DECIMALS = 8;
/** Records can each have fields of their own, and a column for every one would make the file quadratic. */
const MAX_METADATA_COLUMNS = 1000;

/** Each release adds its columns at the end, since a program may read the earlier ones by position. */
const LAST_COLUMNS = ["main_name", "topic", "fit"];

/** A row for each document: its id, its shares, its main topic, why it has none, its metadata, and the last columns. */
export function* formatDocumentsCsv(
  { labels, names = labels }: Pick<TopicModel, "labels" | "names">,
  documents: Iterable<DocumentTopics>,
  allMetadata: Iterable<Metadata | undefined>,
): Generator<string> {
  const own = ["id", ...labels.map((_, topic) => `topic_${topic}`), "main_topic", "main_label", "skipped"];
  const found = new Set<string>();
  for (const metadata of allMetadata) for (const key of Object.keys(metadata ?? {})) found.add(key);
  const keys = found.size > MAX_METADATA_COLUMNS ? undefined : [...found];
  const taken = [...own, "main_name"];
  // A column of the input keeps the name that it has always had.
  const last = LAST_COLUMNS.map((name) => found.has(name) && !taken.includes(name) ? `kedge.${name}` : name);
  const spell = (value: unknown): unknown =>
    typeof value === "object" && value !== null ? JSON.stringify(value) : value;
  // A cell with a semicolon or a tab is quoted too, or a spreadsheet that splits on those would find a formula in it.
  const quotes = (cell: unknown): boolean => typeof cell === "string" && /[;\t]/.test(cell);
  const quoted = (cells: unknown[]): string => Papa.unparse([cells], { escapeFormulae: FORMULA, quotes });

  const columns = keys?.map((key) => taken.includes(key) ? `metadata.${key}` : key) ?? ["metadata"];
  yield `${quoted([...own, ...columns, ...last])}\n`;
  for (const { id, topics, topic, fit, skipped, metadata = {} } of documents) {
    const main = topics ? mainTopic(topics) : undefined;
    // Shares are most of the file, and never need quotes.
    const shares = topics?.map((share) => share.toFixed(DECIMALS)) ?? labels.map(() => "");
    const values = keys?.map((key) => Object.hasOwn(metadata, key) ? metadata[key] : undefined) ?? [metadata];
    yield `${quoted([id])},${shares.join(",")},${
      quoted([main, labels[main!], skipped, ...values.map(spell), names[main!], topic, fit])
    }\n`;
  }
}
