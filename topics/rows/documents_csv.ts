import type { Metadata } from "../../corpus/corpus.ts";
import { csvCell } from "./csv_cell.ts";
import type { DocumentTopics } from "../result.ts";
import type { TopicModel } from "../model/topic_model.ts";

const DECIMALS = 8;
/** A share is written as a whole number of these parts. */
export const SHARE_UNITS: number = 10 ** DECIMALS;
const ZERO = 48;
/** Records can each have fields of their own, and a column for every one would make the file quadratic. */
const MAX_METADATA_COLUMNS = 1000;

/** The columns of metadata that some documents have. Undefined where they are too many. */
export function metadataKeys(allMetadata: Iterable<Metadata | undefined>): string[] | undefined {
  const found = new Set<string>();
  for (const metadata of allMetadata) for (const key in metadata) found.add(key);
  return found.size > MAX_METADATA_COLUMNS ? undefined : [...found];
}

/** A row for each document: its id, its shares, its main topic, why it has none, its metadata, and the last columns. */
export function formatDocumentsCsv(
  model: Pick<TopicModel, "names">,
  documents: Iterable<DocumentTopics>,
  allMetadata: Iterable<Metadata | undefined>,
): Generator<string> {
  return formatCsv(documentsCsv(model, metadataKeys(allMetadata)), documents);
}

export function* formatCsv({ header, row }: CsvLines, documents: Iterable<DocumentTopics>): Generator<string> {
  yield header;
  for (const document of documents) yield row(document);
}

export interface CsvLines {
  header: string;
  row(document: DocumentTopics): string;
}

export function documentsCsv({ names }: Pick<TopicModel, "names">, keys?: string[]): CsvLines {
  const taken = ["id", ...names.map((_, topic) => `topic_${topic}`), "skipped"];
  const tags = ["topic", "name", "fit"].map((name) => keys?.includes(name) ? `kedge_${name}` : name);
  const columns = keys?.map((key) => taken.includes(key) ? `metadata.${key}` : key) ?? ["metadata"];
  const nameCells = names.map(cellOf);
  const spellShares = shareSpeller(names.length);
  return {
    header: `${[...taken.slice(0, -1), ...tags, "skipped", ...columns].map(cellOf).join(",")}\n`,
    row({ id, topics, topic, fit, skipped = "", metadata = {} }) {
      let values = keys ? "" : `,${cellOf(metadata)}`;
      for (const key of keys ?? []) values += Object.hasOwn(metadata, key) ? `,${cellOf(metadata[key])}` : ",";
      const shares = topics ? spellShares(topics) : ",".repeat(names.length);
      return `${cellOf(id)},${shares}${topic ?? ""},${nameCells[topic ?? -1] ?? ""},${fit},${skipped}${values}\n`;
    },
  };
}

/** Only each document's id, and its topic, that topic's name and its fit. */
export function briefCsv({ names }: Pick<TopicModel, "names">): CsvLines {
  const nameCells = names.map(cellOf);
  return {
    header: "id,topic,name,fit\n",
    row: ({ id, topic, fit }) => `${cellOf(id)},${topic ?? ""},${nameCells[topic ?? -1] ?? ""},${fit}\n`,
  };
}

function cellOf(value: unknown): string {
  return csvCell(typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? ""));
}

/** Each share with a comma after it. Shares are most of the file, and `toFixed` would take longer than finding them. */
function shareSpeller(topics: number): (shares: readonly number[]) => string {
  const bytes = new TextEncoder().encode(`${(0).toFixed(DECIMALS)},`.repeat(topics));
  const decoder = new TextDecoder();
  return (shares) => {
    for (let topic = 0, start = 0; topic < topics; topic++, start += DECIMALS + 3) {
      let units = Math.round(shares[topic] * SHARE_UNITS) | 0;
      for (let at = start + DECIMALS + 1; at > start + 1; at--, units = units / 10 | 0) bytes[at] = ZERO + units % 10;
      bytes[start] = ZERO + units;
    }
    return decoder.decode(bytes);
  };
}
