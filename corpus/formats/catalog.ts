// The registry of formats: all that the rest of Kedge knows about each. Readers that need a library wait to be loaded.
import { ldacParser } from "./counts/ldac.ts";
import { matrixMarketParser } from "./counts/matrix_market.ts";
import { uciParser } from "./counts/uci.ts";
import { csvParser } from "./csv/csv.ts";
import { jsonLinesParser, jsonParser } from "./json.ts";
import { malletParser, plainLinesParser } from "./lines.ts";
import { type Reader, textReader } from "./reading.ts";
import { textFileParser } from "./text_file.ts";

/** The options for reading that only some formats take. */
export const FORMAT_OPTIONS = ["matrix", "textColumn", "idColumn", "sheet", "delimiter", "quote", "noHeader"] as const;

export interface FormatEntry {
  /** What follows "Read 1 file as". */
  title: string;
  load(): Promise<Reader> | Reader;
  /** Matches a file's name in lower case, without the ending of gzip. */
  names?: RegExp;
  /** Matches a Content-Type without its parameters. */
  mediaTypes?: RegExp;
  /** The first bytes, which tell the format whatever the file is called. */
  signatures?: string[];
  /** For a format that is a zip: matches the name of a file in it. */
  zipPart?: RegExp;
  /** Matches the start of a text whose name does not tell. */
  looks?: RegExp;
  options?: readonly typeof FORMAT_OPTIONS[number][];
  /** Whether a folder counts it among its documents, and not its tables. */
  isDocument?: boolean;
  /** Whether it keeps its words in another file. */
  needsWords?: boolean;
}

export type Format = keyof typeof CATALOG;

const COLUMNS = ["textColumn", "idColumn"] as const;
const TABLE = [...COLUMNS, "matrix", "noHeader"] as const;
const COUNTS = { options: ["matrix"], needsWords: true } as const;

const registry = <Name extends string>(entries: Record<Name, FormatEntry>): Record<Name, FormatEntry> => entries;

export const CATALOG = registry({
  csv: {
    title: "a table",
    load: () => textReader(csvParser),
    names: /\.(?:csv|tsv|tab|psv)$/,
    // Windows sends a CSV file as Excel's.
    mediaTypes: /^(?:(?:application|text)\/(?:csv|tab-separated-values)|application\/vnd\.ms-excel)$/,
    options: [...TABLE, "delimiter", "quote"],
  },
  xlsx: {
    title: "a workbook",
    load: async () => (await import("./office/xlsx.ts")).read,
    names: /\.xl[st][xm]$/,
    mediaTypes: /^application\/vnd\.(?:openxmlformats-officedocument\.spreadsheetml\.|ms-excel\.sheet\.macro)/,
    zipPart: /^xl\/workbook[^/]*\.xml$/i,
    options: [...TABLE, "sheet"],
  },
  parquet: {
    title: "Parquet",
    load: async () => (await import("./parquet/parquet.ts")).read,
    names: /\.(?:parquet|parq|pq)$/,
    mediaTypes: /^application\/(?:vnd\.apache\.|x-)?parquet$/,
    signatures: ["PAR1\x15"],
    options: [...COLUMNS, "matrix"],
  },
  json: {
    title: "JSON",
    load: () => textReader(jsonParser),
    names: /\.json$/,
    mediaTypes: /^application\/(?:[\w.-]+\+)?json$/,
    options: COLUMNS,
  },
  jsonl: {
    title: "JSON Lines",
    load: () => textReader(jsonLinesParser),
    names: /\.(?:jsonl|ndjson|jsonlines)$/,
    mediaTypes: /^(?:application|text)\/(?:x-)?(?:ndjson|jsonl|jsonlines|json-lines)$/,
    options: COLUMNS,
  },
  pdf: {
    title: "PDF",
    load: async () => (await import("./documents/pdf.ts")).read,
    names: /\.pdf$/,
    mediaTypes: /^application\/(?:x-)?pdf$/,
    signatures: ["%PDF-"],
    isDocument: true,
  },
  docx: {
    title: "Word",
    load: async () => (await import("./office/docx.ts")).read,
    names: /\.do[ct][xm]$/,
    mediaTypes: /^application\/vnd\.(?:openxmlformats-officedocument\.wordprocessingml\.|ms-word\.document\.macro)/,
    zipPart: /^word\/document[^/]*\.xml$/i,
    isDocument: true,
  },
  html: {
    title: "HTML",
    load: async () => (await import("./documents/html.ts")).read,
    names: /\.x?html?$/,
    mediaTypes: /^(?:text\/html|application\/xhtml\+xml)$/,
    // Not a file with a page on each line.
    looks: /^(?:<\?xml[^>]*>\s*|<!--[^>]*>\s*){0,9}<(?:!doctype html|html|table)[\s>](?!.*<\/(?:html|table)>\s*\n\S)/i,
    options: [...COLUMNS, "noHeader"],
    isDocument: true,
  },
  eml: {
    title: "mail",
    load: async () => (await import("./documents/mail.ts")).readEml,
    names: /\.eml$/,
    mediaTypes: /^message\/rfc822$/,
    looks: /^(?:[\w-]+:.*\n(?:[ \t].*\n)*){1,200}?(?:mime-version|message-id|content-type):.*\n(?:[\w-]+:|[ \t\n])/i,
    options: COLUMNS,
    isDocument: true,
  },
  mbox: {
    title: "a mailbox",
    load: async () => (await import("./documents/mail.ts")).readMbox,
    names: /(?:^|\.)mbox$|\.mbx$/,
    mediaTypes: /^application\/mbox$/,
    looks: /^From \S.{0,200}\d:\d\d.{0,50}\n[\w-]+:/,
    options: COLUMNS,
    isDocument: true,
  },
  lines: { title: "a document a line", load: () => textReader(plainLinesParser) },
  mallet: { title: "MALLET's lines", load: () => textReader(malletParser), names: /\.mallet$/ },
  text: {
    title: "a document a file",
    load: () => textReader(textFileParser),
    names: /\.(?:md|markdown)$/,
    mediaTypes: /^text\/markdown$/,
    isDocument: true,
  },
  uci: { title: "UCI counts", load: () => textReader(uciParser), names: /^docword\.|\.uci$/, ...COUNTS },
  ldac: { title: "LDA-C counts", load: () => textReader(ldacParser), names: /\.(?:lda-?c|blei)$/, ...COUNTS },
  mm: {
    title: "Matrix Market",
    load: () => textReader(matrixMarketParser),
    names: /\.(?:mm|mtx)$/,
    looks: /^%%?MatrixMarket/i,
    ...COUNTS,
  },
});

export const FORMATS = Object.keys(CATALOG) as [Format, ...Format[]];

export function needsWords(format: Format | undefined): boolean {
  return format !== undefined && CATALOG[format].needsWords === true;
}
