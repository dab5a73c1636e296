import { KedgeError, listSome, plural, type Warning } from "../core/errors.ts";
import { needsWords } from "./formats/catalog.ts";
import { bareName, formatByName } from "./formats/detect.ts";
import type { ReadOptions } from "./formats/parser.ts";

/** A file to read. A web `File` is one. */
export interface InputFile {
  /** Its path, with / between the parts. The ending tells the format. */
  name: string;
  stream(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Files that lie together, each named by its path inside the folder. */
export interface InputFolder {
  name: string;
  files: readonly InputFile[];
}

/** What operating systems and tools leave in folders. */
const CLUTTER = /(?:^|\/)(?:\.[^/.]|__MACOSX\/|~\$|(?:thumbs\.db|desktop\.ini)$)/i;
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

/** Collections such as 20 Newsgroups give their files no ending, or a number. */
function isTextFile({ name }: InputFile): boolean {
  return !bareName(name).startsWith("docword.") && /^[^.]*$|\.(?:txt|text|md|markdown|\d+)$/.test(bareName(name));
}

/**
 * The files of a folder or a zip that hold its documents, in the order of their paths. They are its text files, unless
 * those only describe its tables or matrices.
 */
export function chooseFiles(folder: InputFolder, { inputFormat }: ReadOptions, warnings: Warning[]): InputFile[] {
  const all = folder.files.filter(({ name }) => !isClutter(name)).sort((a, b) => a.name < b.name ? -1 : 1);
  const data = all.filter((file) => !isDocumentFile(file));
  const ofWords = new Set(data.flatMap(({ name }) => vocabularyPaths(name)));
  const others = all.filter(({ name }) => !ofWords.has(name));
  const texts = others.filter(isTextFile);
  const ownTexts = texts.filter(({ name }) => !ABOUT_THE_DATA.test(bareName(name)));
  const ofFormat = data.filter(({ name }) => formatByName(name) === inputFormat);
  const choices = inputFormat === "text"
    ? [texts, others]
    : inputFormat
    ? [ofFormat, ownTexts, others]
    : [ownTexts.length > 0 ? texts : [], data, texts, others.length === 1 ? others : []];
  const chosen = choices.find(({ length }) => length > 0);
  if (!chosen) {
    const found = all.length === 0 ? "no files" : `only ${listSome(all.map(({ name }) => name), 3)}`;
    const message = `${folder.name} holds ${found}; wanted .txt or .md files, or \`inputFormat\` to say what these are`;
    throw new KedgeError("unknown-format", message);
  }
  const taken = new Set(chosen);
  const passed = others.filter((file) => !taken.has(file)).map(({ name }) => name);
  if (passed.length > 0) {
    const message = `Passed over ${plural(passed.length, "file")} in ${folder.name}: ${listSome(passed, 3)}`;
    warnings.push({ code: "skipped-files", message });
  }
  return chosen;
}

/** Tells the files that are each one document from those that hold many. */
export function isDocumentFile(file: InputFile): boolean {
  return isTextFile(file) || (!formatByName(file.name) && !isMatrixName(file.name));
}

/** Blei's own LDA-C files end in .dat. */
export function isMatrixName(path: string): boolean {
  return needsWords(formatByName(path)) || bareName(path).endsWith(".dat");
}
