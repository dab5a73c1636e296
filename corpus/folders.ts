import { KedgeError, listSome, plural, type Warning } from "../core/errors.ts";
import type { InputFile } from "./bytes/file_bytes.ts";
import { CATALOG, FORMATS, needsWords } from "./formats/catalog.ts";
import { bareName, formatByName } from "./formats/detect.ts";
import type { ReadOptions } from "./formats/parser.ts";

export type { InputFile };

/** Files that lie together, each named by its path inside the folder. */
export interface InputFolder {
  name: string;
  files: readonly InputFile[];
}

/** What operating systems, Office and Spark leave in folders. */
const CLUTTER =
  /(?:^|\/)(?:\.[^/.]|(?:__MACOSX|_temporary|_spark_metadata)(?:\/|$)|~\$|(?:thumbs\.db|desktop\.ini|_SUCCESS|_(?:common_)?metadata|_(?:committed|started)_\d+)$)/i;
/** Up to so many documents may be notes on a table. */
const FEW_NOTES = 10;
/** A PDF, a Word file or a page is about this many times the size of its text. */
const PACKAGING = 20;
const ABOUT_THE_DATA = /^(?:readme|licen[cs]e|copying|changelog|sources?|citation)(?:\.|$)/;

export function isClutter(path: string): boolean {
  return CLUTTER.test(path);
}

/** Where the words of a matrix may be: UCI has vocab.NAME.txt, gensim NAME.vocab, and LDA-C vocab.txt. */
export function vocabularyPaths(path: string): string[] {
  const folder = path.slice(0, path.lastIndexOf("/") + 1);
  const name = path.slice(folder.length).replace(/\.gz$/i, "");
  const stem = name.replace(/\.[^.]*$/, "");
  const names = name.startsWith("docword.")
    ? [name.replace("docword", "vocab"), `${name}.vocab`]
    : [`${name}.vocab`, `${stem}.vocab`, `${stem}.vocab.txt`, `vocab.${stem}.txt`, "vocab.txt"];
  return names.flatMap((name) => [folder + name, `${folder}${name}.gz`]);
}

/** `document` is a format such as PDF, and `data` a table or a matrix. */
type Kind = "text" | "document" | "data" | "unknown";

function kindOf(path: string): Kind {
  const name = bareName(path);
  // Collections such as 20 Newsgroups give their files no ending, or a number.
  if (/^(?!docword\.|mbox$)(?:[^.]*|.*\.(?:txt|text|md|markdown|\d+))$/s.test(name)) return "text";
  const format = formatByName(name);
  if (format) return CATALOG[format].isDocument ? "document" : "data";
  return isMatrixName(name) ? "data" : "unknown";
}

function isPackaged(path: string): boolean {
  return /^(?:pdf|docx|html)$/.test(formatByName(path) ?? "");
}

/** Tells the files that are documents from those that are tables or matrices. */
export function isDocumentFile({ name }: InputFile): boolean {
  return kindOf(name) !== "data";
}

/**
 * The files of a folder or a zip that hold its documents, in the order of their paths. A folder is read either for its
 * documents or for its tables, since one kind so often only describes the other.
 */
export function chooseFiles(
  folder: InputFolder,
  { inputFormat, textColumn, sheet }: ReadOptions,
  warnings: Warning[],
): { file: InputFile; isDocument: boolean }[] {
  const all = folder.files.filter(({ name }) => !isClutter(name)).sort((a, b) => a.name < b.name ? -1 : 1)
    .map((file) => ({ file, name: file.name, kind: kindOf(file.name) }));
  const data = all.filter(({ kind }) => kind === "data");
  const ofWords = new Set(data.flatMap(({ name }) => vocabularyPaths(name)));
  const others = all.filter(({ name }) => !ofWords.has(name));
  const documents = others.filter(({ kind }) => kind === "text" || kind === "document");
  const own = documents.filter(({ name }) => !ABOUT_THE_DATA.test(bareName(name)));
  const isText = ({ kind }: { kind: Kind }): boolean => kind === "text";
  const wantsTables = (textColumn ?? sheet) !== undefined;
  const sizeOf = (entries: typeof all): number =>
    entries.reduce((total, { file, name }) => total + file.size! / (isPackaged(name) ? PACKAGING : 1), 0);
  // Above zero where the documents are the larger, and NaN where the sizes are not known.
  const margin = data.length > 0 && own.length <= FEW_NOTES ? sizeOf(own) - sizeOf(data) : NaN;
  const isOfDocuments = !wantsTables && (Number.isNaN(margin) ? own.length > data.length : margin > 0);
  // An app's export has settings and attachments beside its messages.
  const exported = FORMATS.filter((format) => (inputFormat ?? format) === format).map((format) => {
    const { sign, files } = CATALOG[format].folder ?? {};
    return sign && others.some(({ name }) => sign.test(name)) ? others.filter(({ name }) => files!.test(name)) : [];
  });
  const choices = inputFormat === "text"
    ? [documents.filter(isText), others]
    : inputFormat
    ? [others.filter(({ name }) => formatByName(name) === inputFormat), own.filter(isText), others]
    : [isOfDocuments ? documents : [], data, documents, others.length === 1 ? others : []];
  const chosen = [...exported, ...choices].find(({ length }) => length > 0);
  if (!chosen) {
    const found = all.length === 0 ? "no files" : `only ${listSome(all.map(({ name }) => name), 3)}`;
    const message =
      `${folder.name} holds ${found}; wanted documents or tables, or \`inputFormat\` to say what these are`;
    throw new KedgeError("unknown-format", message);
  }
  if (chosen.length < others.length) {
    const taken = new Set(chosen);
    const passed = others.filter((entry) => !taken.has(entry));
    const mayBeWanted = !inputFormat && !exported.includes(chosen) &&
      passed.some(({ kind }) => kind === "data" || kind === "document");
    const message = `Passed over ${plural(passed.length, "file")} in ${folder.name}: ${
      listSome(passed.map(({ name }) => name), 200)
    }` +
      (mayBeWanted ? ". To read both its tables and its documents, give the files themselves as inputs" : "");
    warnings.push({ code: "skipped-files", message });
  }
  return chosen.map(({ file, kind }) => ({ file, isDocument: kind !== "data" }));
}

/** Blei's own LDA-C files end in .dat. */
export function isMatrixName(path: string): boolean {
  return needsWords(formatByName(path)) || bareName(path).endsWith(".dat");
}
