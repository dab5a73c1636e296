// Files that Kedge does not read, but can name.
import { KedgeError } from "../../core/errors.ts";
import { latin1 } from "../bytes/pieces.ts";

const TO_TABLE = "save it as .xlsx, Parquet or CSV";
const TO_DOCUMENT = "save it as .docx, PDF or plain text";
const UNPACK = "unpack it first, or use gzip or zip";

/** The container of Microsoft's older formats, and of any Office file that has a password. */
export const COMPOUND_FILE = "\xd0\xcf\x11\xe0";

/** What a file is, what to do about it, its name's ending, and its first bytes in any of their forms. */
const KINDS: [what: string, advice: string, names?: RegExp, starts?: string[]][] = [
  ["an image", "take its text out with OCR first", /\.(?:png|jpe?g|gif|tiff?|webp|heic|bmp)$/, [
    "\x89PNG",
    "\xff\xd8\xff",
    "GIF8",
    "II*\0",
    "MM\0*",
  ]],
  ["a sound or a film", "transcribe it first", /\.(?:mp[34]|m4a|wav|ogg|flac|mov|avi|mkv)$/, ["ID3", "OggS", "fLaC"]],
  ["in Java's binary form, as MALLET's import-file writes", "give the text that it was made from", undefined, [
    "\xac\xed\0\x05",
  ]],
  ["a model of Kedge's", "give it as `model`, to infer", /\.kedge$/],
  ["a SQLite database", TO_TABLE, /\.sqlite3?$/, ["SQLite format"]],
  ["a table in a binary format", TO_TABLE, /\.(?:xlsb|ods|numbers|feather|arrow|orc|avro|sav|dta|rds|pkl|pickle)$/, [
    "ARROW1",
    "Obj\x01",
    "$FL2",
    "\x80\x04\x95",
    "\x80\x05\x95",
    "\x93NUMPY",
  ]],
  ["a document in another format", TO_DOCUMENT, /\.(?:odt|rtf|pages|pptx?|odp|epub)$/],
  ["an Outlook file", "save it as .eml or mbox", /\.(?:msg|pst|ost)$/, ["!BDN"]],
  ["an archive", UNPACK, /\.(?:tar|tgz|bz2|xz|zst|7z|rar)$/, ["BZh", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc", "Rar!"]],
  ["in one of Office's older formats", "save it as .xlsx or .docx", undefined, [COMPOUND_FILE]],
];

function refusal(name: string, [what, advice]: typeof KINDS[number]): KedgeError {
  return new KedgeError("unknown-format", `${name} is ${what}, which Kedge does not read; ${advice}`);
}

/** `ending` is the last part of the file's path, in lower case. */
export function unsupportedByName(name: string, ending: string): KedgeError | undefined {
  const kind = KINDS.find(([, , names]) => names?.test(ending));
  return kind && refusal(name, kind);
}

/** For a file that has turned out not to be text in the encoding that was tried. */
export function unsupportedByContent(name: string, head: Uint8Array): KedgeError | undefined {
  const start = latin1(head.subarray(0, 4096));
  const kind = KINDS.find(([, , , starts]) => starts?.some((mark) => start.startsWith(mark)));
  if (kind) return refusal(name, kind);
  if (start.startsWith("ustar", 257)) return refusal(name, ["a tar archive", UNPACK]);
  // No encoding of text has these, but for UTF-16 and UTF-32, which have a zero beside each ASCII character.
  const controls = [...start].filter((character) => character > "\0" && character < "\t").length;
  const isBinary = controls > start.length / 100 && !/[ \n]\0[^]*[ \n]\0|\0[ \n][^]*\0[ \n]/.test(start.slice(0, 400));
  return isBinary ? refusal(name, ["a binary file of some kind", "wanted a table, a document or text"]) : undefined;
}
