import Papa from "papaparse";
import type { MatchedCollection } from "../topics/collection.ts";
import { printable } from "../topics/summary.ts";

/** What a spreadsheet would run as a formula. A signed number is none. */
const FORMULA = /^(?![+-]?\d+(?:[.,]\d+)?(?:e[+-]?\d+)?$)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/i;
const DECIMALS = 8;
/** Records can each have fields of their own, and a column for every one would make the file quadratic. */
const MAX_METADATA_COLUMNS = 1000;

function mainTopic(shares: number[]): number {
  return shares.reduce((best, share, topic) => share > shares[best] ? topic : best, 0);
}

/** A row for each document: its id, its shares, its main topic, why it has none, and its metadata. */
export function* formatDocumentsCsv(collection: MatchedCollection): Generator<string> {
  const { labels } = collection.model;
  const own = ["id", ...labels.map((_, topic) => `topic_${topic}`), "main_topic", "main_label", "skipped"];
  const found = new Set<string>();
  for (let document = 0; document < collection.length; document++) {
    for (const key of Object.keys(collection.metadata(document) ?? {})) found.add(key);
  }
  const keys = found.size > MAX_METADATA_COLUMNS ? undefined : [...found];
  const spell = (value: unknown): unknown =>
    typeof value === "object" && value !== null ? JSON.stringify(value) : value;
  // A cell with a semicolon or a tab is quoted too, or a spreadsheet that splits on those would find a formula in it.
  const quotes = (cell: unknown): boolean => typeof cell === "string" && /[;\t]/.test(cell);
  const quoted = (cells: unknown[]): string => Papa.unparse([cells], { escapeFormulae: FORMULA, quotes });

  const names = keys?.map((key) => own.includes(key) ? `metadata.${key}` : key) ?? ["metadata"];
  yield `${quoted([...own, ...names])}\n`;
  for (const { id, topics, skipped, metadata = {} } of collection.entries()) {
    const main = topics ? mainTopic(topics) : undefined;
    // Shares are most of the file, and never need quotes.
    const shares = topics?.map((share) => share.toFixed(DECIMALS)) ?? labels.map(() => "");
    const values = keys?.map((key) => Object.hasOwn(metadata, key) ? metadata[key] : undefined) ?? [metadata];
    yield `${quoted([id])},${shares.join(",")},${quoted([main, labels[main!], skipped, ...values.map(spell)])}\n`;
  }
}

/** For a terminal: each document's id, and up to three topics that have a tenth of it. */
export function* formatDocumentsTable(collection: MatchedCollection): Generator<string> {
  let width = 0;
  for (let document = 0; document < collection.length; document++) {
    width = Math.max(width, collection.id(document).length);
  }
  for (const { id, topics, skipped } of collection.entries()) {
    const largest = [...topics?.entries() ?? []].sort(([, a], [, b]) => b - a).filter(([, share], rank) =>
      rank === 0 || share >= 0.1
    );
    const cells = largest.slice(0, 3)
      .map(([topic, share]) => `${(100 * share).toFixed(0).padStart(3)}% ${collection.model.labels[topic]} (${topic})`);
    yield `${printable(`${id.padEnd(Math.min(width, 40))}  ${skipped ?? cells.join("  ")}`)}\n`;
  }
}
