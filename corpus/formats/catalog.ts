// The registry of formats: all that the rest of Kedge knows about each. Readers that need a library wait to be loaded.
import { SENDER, STAMP } from "./chats/whatsapp_stamp.ts";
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
  /** Whether `looks` is so sure that it also holds for a text file among others. */
  isDistinct?: boolean;
  /** For an app's export in JSON: matches its start, whatever its name. */
  jsonLooks?: RegExp;
  /** For an app's export as a folder: matches a path that shows it to be one, and the paths of its messages. */
  folder?: { sign: RegExp; files: RegExp };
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

const TRANSCRIPT = {
  load: async () => textReader((await import("./transcript.ts")).transcriptParser),
  options: COLUMNS,
  isDistinct: true,
  isDocument: true,
};
const REFERENCES = {
  load: async () => textReader((await import("./references.ts")).referencesParser),
  options: COLUMNS,
  isDistinct: true,
};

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
    looks: /^From (?:(?=.{0,250}\d{4})\S.{0,200}\d:\d\d.{0,50})?\n[\w-]+:/,
    isDistinct: true,
    options: COLUMNS,
    isDocument: true,
  },
  slack: {
    title: "Slack messages",
    load: async () => (await import("./chats/slack.ts")).slackReader(),
    jsonLooks: /^(?:\[|\{\s*"ok")(?=[^]*"ts"\s*:\s*"\d{9,10}\.\d{6}")(?=[^]*"type"\s*:\s*"message")/,
    folder: { sign: /(?:^|\/)(?:channels|users|groups|dms)\.json$/, files: /\/\d{4}-\d\d-\d\d\.json$/ },
    options: COLUMNS,
  },
  telegram: {
    title: "Telegram messages",
    load: async () => (await import("./chats/telegram.ts")).read,
    jsonLooks:
      /^\{(?:(?=[^]*"messages"\s*:\s*\[)(?=[^]*"(?:date_unixtime|text_entities|from_id|(?:personal|bot)_chat|saved_messages|(?:private|public)_(?:channel|(?:super)?group))")|\s*"about"[^]*"(?:personal_information|frequent_contacts|contacts)"\s*:)/,
    folder: {
      sign: /(?:^|\/)(?:chats|files|photos|stickers|video_files|voice_messages)\//,
      files: /(?:^|\/)result\.json$/,
    },
    options: COLUMNS,
  },
  whatsapp: {
    title: "WhatsApp messages",
    load: async () => textReader((await import("./chats/whatsapp.ts")).whatsAppParser),
    looks: new RegExp(
      String.raw`^(?=(?:.*\n){0,3}?(?:${STAMP}))(?:.*\n){0,200}?(?:${STAMP})${SENDER}(?:.*\n){1,200}?(?:${STAMP})`,
      "u",
    ),
    isDistinct: true,
    folder: { sign: /(?:^|\/)_chat\.txt$|-WA\d{4}\.\w+$/, files: /\.txt$/ },
    options: COLUMNS,
  },
  messenger: {
    title: "Messenger messages",
    load: async () => (await import("./chats/messenger.ts")).read,
    jsonLooks:
      /^\{(?=[^]*"messages"\s*:\s*\[)(?=[^]*"(?:sender_name|senderName)")(?=[^]*"(?:participants|timestamp_ms)")/,
    folder: { sign: /(?:^|\/)message_1\.json$/, files: /(?:^|\/)message_\d+\.json$/ },
    options: COLUMNS,
  },
  vtt: { title: "a WebVTT transcript", names: /\.vtt$/, mediaTypes: /^text\/vtt$/, looks: /^WEBVTT\s/, ...TRANSCRIPT },
  srt: {
    title: "a SubRip transcript",
    names: /\.srt$/,
    mediaTypes: /^(?:application\/x-subrip|text\/srt)$/,
    looks: /^(?:\d{1,9}\s{1,9})?\d\d?:\d\d:\d\d[,.]\d{1,3} ?--> ?\d/,
    ...TRANSCRIPT,
  },
  ris: {
    title: "RIS references",
    names: /\.ris$/,
    mediaTypes: /^application\/x-research-info-systems$/,
    looks: /^(?:.{0,200}\n){0,9}TY {1,2}- .{1,20}\n{1,2}[A-Z][A-Z\d] {1,2}- /,
    ...REFERENCES,
  },
  medline: {
    title: "MEDLINE references",
    names: /\.(?:nbib|medline)$/,
    mediaTypes: /^application\/nbib$/,
    looks: /^PMID- \d/,
    ...REFERENCES,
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
