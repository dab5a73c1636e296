// All that the rest of Kedge knows about each format. The page imports this, so the parsers are listed apart.

export const FORMATS = ["csv", "json", "jsonl", "lines", "mallet", "text", "uci", "ldac", "mm"] as const;
export type Format = typeof FORMATS[number];

/** The options for reading that only some formats take. */
export const FORMAT_OPTIONS = ["matrix", "textColumn", "idColumn", "delimiter", "quote", "noHeader"] as const;

export interface FormatFacts {
  /** What follows "Read 1 file as". */
  title: string;
  /** Matches a file's name in lower case, without the ending of gzip. */
  names?: RegExp;
  /** Matches a Content-Type without its parameters. */
  mediaTypes?: RegExp;
  options?: readonly typeof FORMAT_OPTIONS[number][];
  /** Whether it keeps its words in another file. */
  needsWords?: boolean;
}

export const CATALOG: Record<Format, FormatFacts> = {
  csv: {
    title: "a table",
    names: /\.(?:csv|tsv|tab|psv)$/,
    // Windows sends a CSV file as Excel's.
    mediaTypes: /^(?:(?:application|text)\/(?:csv|tab-separated-values)|application\/vnd\.ms-excel)$/,
    options: FORMAT_OPTIONS,
  },
  json: {
    title: "JSON",
    names: /\.json$/,
    mediaTypes: /^application\/(?:[\w.-]+\+)?json$/,
    options: ["textColumn", "idColumn"],
  },
  jsonl: {
    title: "JSON Lines",
    names: /\.(?:jsonl|ndjson|jsonlines)$/,
    mediaTypes: /^(?:application|text)\/(?:x-)?(?:ndjson|jsonl|jsonlines|json-lines)$/,
    options: ["textColumn", "idColumn"],
  },
  lines: { title: "a document a line" },
  mallet: { title: "MALLET's lines", names: /\.mallet$/ },
  text: { title: "a document a file", names: /\.(?:md|markdown)$/, mediaTypes: /^text\/markdown$/ },
  uci: { title: "UCI counts", names: /^docword\.|\.uci$/, options: ["matrix"], needsWords: true },
  ldac: { title: "LDA-C counts", names: /\.(?:lda-?c|blei)$/, options: ["matrix"], needsWords: true },
  mm: { title: "Matrix Market", names: /\.(?:mm|mtx)$/, options: ["matrix"], needsWords: true },
};

export function needsWords(format: Format | undefined): boolean {
  return format !== undefined && CATALOG[format].needsWords === true;
}
