import { KedgeError } from "../../core/errors.ts";
import { CATALOG, type Format, FORMATS } from "./catalog.ts";
import { chooseDialect } from "./csv/dialect.ts";
import { isPlainHeader, TITLE_ROWS } from "./csv/header.ts";
import type { ReadOptions } from "./parser.ts";

const UNREADABLE: [RegExp, advice: string][] = [
  [/\.(?:xls[xmb]?|ods|numbers|parquet|feather)$/, "save it as CSV"],
  [/\.(?:pdf|docx?|odt|rtf|pages|pptx?|epub)$/, "save it as plain text"],
  [/\.(?:tar|tgz|bz2|xz|zst|7z|rar)$/, "unpack it first, or use gzip or zip"],
];

/** The last part of a path in lower case, without the ending of gzip. */
export function bareName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).toLowerCase().replace(/\.gz$/, "");
}

export function formatByName(path: string): Format | undefined {
  const name = bareName(path);
  return FORMATS.find((format) => CATALOG[format].names?.test(name));
}

export function refuseUnreadable(path: string): void {
  const advice = UNREADABLE.find(([pattern]) => pattern.test(bareName(path)))?.[1];
  if (advice) throw new KedgeError("unknown-format", `${path} is not a kind of file that Kedge reads; ${advice}`);
}

/** The format of a file that is given alone, by its name and its first lines. */
export function detectFormat(path: string, start: string, isWhole: boolean, options: ReadOptions): Format {
  const named = formatByName(path);
  const text = start.trimStart();
  if (named === "json") return isJsonLines(text) ? "jsonl" : "json";
  if (named === "jsonl" && /^\[\s*[{\n]/.test(text)) return "json";
  if (named) return named;
  if (/^%%?MatrixMarket/i.test(text)) return "mm";
  if (/^(?:\{\s*(?:["}]|$)|\[\s*(?:\[\s*)*(?:["{]|\]\s*$))/.test(text)) return isJsonLines(text) ? "jsonl" : "json";
  const lines = text.split("\n", 200).map((line) => line.trim()).filter((line) => !/^(?:[#%]|$)/.test(line));
  if (lines.length >= 3 && lines.slice(0, 3).every((line) => /^"?\d+"?[\s,;]*$/.test(line))) return "uci";
  if (/^\d+\s+\d+:[\d.]+(?:\s+\d+:|$)/.test(lines.find((line) => line !== "0") ?? "")) return "ldac";

  const { textColumn, idColumn, delimiter, quote, noHeader, matrix } = options;
  if (textColumn ?? idColumn ?? delimiter ?? quote ?? noHeader ?? matrix) return "csv";
  const { rows, regularity } = chooseDialect(start, isWhole, options);
  const hasHeader = rows.slice(0, TITLE_ROWS).some(({ cells }) => isPlainHeader(cells, options));
  // Prose has a space after its commas.
  const isProse = rows.some(({ cells }) => cells.slice(1).some((cell) => cell.startsWith(" ")));
  const isTable = regularity === 1 && rows.length > 2 && !isProse && !bareName(path).endsWith(".txt");
  return (hasHeader && regularity > 0.5) || isTable ? "csv" : "lines";
}

/** Two lines that each hold a whole value. JSON that is spread over lines never starts so. */
function isJsonLines(text: string): boolean {
  return /^(?:\{.*\}|\[.*\]|".*")[ \t]*\n\s*[{["]/.test(text.replace(/[\u2028\u2029]/g, " "));
}
