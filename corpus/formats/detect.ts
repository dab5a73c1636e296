import { KedgeError } from "../../core/errors.ts";
import { previewText } from "../bytes/decoding.ts";
import type { FileBytes } from "../bytes/file_bytes.ts";
import type { Allowance } from "../bytes/inflating.ts";
import { latin1 } from "../bytes/pieces.ts";
import { isZip, openZip } from "../bytes/zip.ts";
import { CATALOG, type Format, FORMATS } from "./catalog.ts";
import { isTagHeader } from "./columns.ts";
import { chooseDialect } from "./csv/dialect.ts";
import { COMPOUND_FILE, unsupportedByName } from "./unsupported.ts";
import type { FormatOptions } from "./options.ts";
import { isPlainHeader, TITLE_ROWS } from "./table/header.ts";

/** The stream that holds an Office file with a password, in UTF-16. */
const ENCRYPTED_PACKAGE = [..."EncryptedPackage"].join("\0");

/** A text file among others is told from this many bytes, since there may be a million. */
const DOCUMENT_START = 2 ** 14;

/** What is known of a file before its content is looked at. */
export interface FormatHints {
  /** Its path. */
  name: string;
  /** Whether it is one document, if it is plain text. */
  isDocument: boolean;
  /** The format that it was sent as. */
  likelyFormat?: Format;
}

/** The last part of a path in lower case, without the ending of gzip. */
export function bareName(path: string): string {
  const name = path.slice(path.lastIndexOf("/") + 1).toLowerCase();
  return name.endsWith(".gz") ? name.slice(0, -3) : name;
}

export function formatByName(path: string): Format | undefined {
  const name = bareName(path);
  return FORMATS.find((format) => CATALOG[format].names?.test(name));
}

export function formatBySignature(head: Uint8Array): Format | undefined {
  const start = latin1(head.subarray(0, 8));
  return FORMATS.find((format) => CATALOG[format].signatures?.some((mark) => start.startsWith(mark)));
}

/** The format of a zip that is no folder, by the names in it. Throws if it is one that Kedge does not read. */
export function formatOfZip(parts: readonly { name: string }[], label: string): Format | undefined {
  if (!parts.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) return undefined;
  const format = FORMATS.find((format) => parts.some(({ name }) => CATALOG[format].zipPart?.test(name)));
  if (format) return format;
  throw unsupportedByName(label, bareName(label)) ??
    new KedgeError("unknown-format", `${label} is an office file that Kedge does not read; save it as .xlsx or .docx`);
}

/** A binary format's first bytes go before the file's name, and the name before what its text looks like. */
export async function detectFormat(
  bytes: FileBytes,
  { name, isDocument, likelyFormat }: FormatHints,
  options: FormatOptions,
  allowance: Allowance,
): Promise<Format> {
  const { head } = bytes;
  const signed = formatBySignature(head);
  if (signed) return signed;
  if (latin1(head.subarray(0, 4)) === COMPOUND_FILE && latin1(await bytes.whole()).includes(ENCRYPTED_PACKAGE)) {
    throw new KedgeError("locked-file", `${bytes.name} is locked with a password; save a copy without one`);
  }
  const named = formatByName(name) ?? likelyFormat;
  if (isZip(head) && !(named && CATALOG[named].zipPart)) {
    const format = formatOfZip(await openZip(await bytes.whole(), bytes.name, allowance), bytes.name);
    if (format) return format;
    throw new KedgeError("unknown-format", `${bytes.name} is a zip inside a folder or a zip; unpack it first`);
  }
  const unsupported = named ? undefined : unsupportedByName(bytes.name, bareName(name));
  if (unsupported) throw unsupported;
  if (named && named !== "json" && named !== "jsonl") return named;
  if (!named && isDocument) {
    const start = previewText(head.subarray(0, DOCUMENT_START), options.encoding).trimStart();
    const distinct = FORMATS.find((format) => CATALOG[format].isDistinct && CATALOG[format].looks!.test(start));
    if (distinct || !head.subarray(0, 64).includes(9)) return distinct ?? "text";
  }

  const start = previewText(head, options.encoding);
  const text = start.trimStart();
  if (named === "json") return kindOfJson(text);
  if (named === "jsonl") return /^\[\s*[{\n]/.test(text) ? "json" : "jsonl";
  if (isDocument) return hasTabbedHeader(start, options) ? "csv" : "text";
  return FORMATS.find((format) => CATALOG[format].looks?.test(text)) ??
    formatOfText(start, bytes.isWhole, bareName(name).endsWith(".txt"), options);
}

function hasTabbedHeader(start: string, options: FormatOptions): boolean {
  const [header, row = ""] = start.split("\n", 2).map((line) => line.split("\t"));
  return row.length >= header.length && (isTagHeader(header) || isPlainHeader(header, options));
}

/** For a file that is given alone, and has neither a name nor a first line that tells. */
function formatOfText(start: string, isWhole: boolean, isCalledText: boolean, options: FormatOptions): Format {
  const text = start.trimStart();
  if (/^(?:\{\s*(?:["}]|$)|\[\s*(?:\[\s*)*(?:["{]|\]\s*$))/.test(text)) return kindOfJson(text);
  const lines = text.split("\n", 200).map((line) => line.trim()).filter((line) => !/^(?:[#%]|$)/.test(line));
  if (lines.length >= 3 && lines.slice(0, 3).every((line) => /^"?\d+"?[\s,;]*$/.test(line))) return "uci";
  if (/^\d+\s+\d+:[\d.]+(?:\s+\d+:|$)/.test(lines.find((line) => line !== "0") ?? "")) return "ldac";

  const { textColumn, idColumn, delimiter, quote, noHeader, matrix } = options;
  if ((textColumn ?? idColumn ?? delimiter ?? quote ?? noHeader ?? matrix) || hasTabbedHeader(text, options)) {
    return "csv";
  }
  const { rows, regularity } = chooseDialect(start, isWhole, options);
  const hasHeader = rows.slice(0, TITLE_ROWS).some(({ cells }) => isPlainHeader(cells, options));
  // Prose has a space after its commas.
  const isProse = rows.some(({ cells }) => cells.slice(1).some((cell) => cell.startsWith(" ")));
  const isTable = regularity === 1 && rows.length > 2 && !isProse && !isCalledText;
  return (hasHeader && regularity > 0.5) || isTable ? "csv" : "lines";
}

function kindOfJson(text: string): Format {
  if (isJsonLines(text)) return "jsonl";
  // A request may have anything in its documents' metadata.
  const isRequest = /"documents"\s*:\s*\[/.test(text);
  return FORMATS.find((format) => !isRequest && CATALOG[format].jsonLooks?.test(text)) ?? "json";
}

/** Two lines that each hold a whole value. JSON that is spread over lines never starts so. */
function isJsonLines(text: string): boolean {
  return /^(?:\{.*\}|\[.*\]|".*")[ \t]*\n\s*[{["]/.test(text.replace(/[\u2028\u2029]/g, " "));
}
