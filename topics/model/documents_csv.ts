import Papa from "papaparse";
import type { Metadata } from "../../corpus/corpus.ts";
import type { DocumentTopics } from "../result.ts";
import type { TopicModel } from "./topic_model.ts";

/** What a spreadsheet would run as a formula. A signed number is none. */
const FORMULA = /^(?![+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/i;
const DECIMALS = 8;
/** Records can each have fields of their own, and a column for every one would make the file quadratic. */
const MAX_METADATA_COLUMNS = 1000;

function mainTopic(shares: number[]): number {
  return shares.reduce((best, share, topic) => share > shares[best] ? topic : best, 0);
}

/** A row for each document: its id, its shares, its main topic, why it has none, its metadata, and that topic's name. */
export function* formatDocumentsCsv(
  { labels, names = labels }: Pick<TopicModel, "labels" | "names">,
  documents: Iterable<DocumentTopics>,
  allMetadata: Iterable<Metadata | undefined>,
): Generator<string> {
  const own = ["id", ...labels.map((_, topic) => `topic_${topic}`), "main_topic", "main_label", "skipped"];
  const found = new Set<string>();
  for (const metadata of allMetadata) for (const key of Object.keys(metadata ?? {})) found.add(key);
  const keys = found.size > MAX_METADATA_COLUMNS ? undefined : [...found];
  const spell = (value: unknown): unknown =>
    typeof value === "object" && value !== null ? JSON.stringify(value) : value;
  // A cell with a semicolon or a tab is quoted too, or a spreadsheet that splits on those would find a formula in it.
  const quotes = (cell: unknown): boolean => typeof cell === "string" && /[;\t]/.test(cell);
  const quoted = (cells: unknown[]): string => Papa.unparse([cells], { escapeFormulae: FORMULA, quotes });

  const columns = keys?.map((key) => [...own, "main_name"].includes(key) ? `metadata.${key}` : key) ?? ["metadata"];
  yield `${quoted([...own, ...columns, "main_name"])}\n`;
  for (const { id, topics, skipped, metadata = {} } of documents) {
    const main = topics ? mainTopic(topics) : undefined;
    // Shares are most of the file, and never need quotes.
    const shares = topics?.map((share) => share.toFixed(DECIMALS)) ?? labels.map(() => "");
    const values = keys?.map((key) => Object.hasOwn(metadata, key) ? metadata[key] : undefined) ?? [metadata];
    yield `${quoted([id])},${shares.join(",")},${
      quoted([main, labels[main!], skipped, ...values.map(spell), names[main!]])
    }\n`;
  }
}
