// From what the user gave, which may be folders and zips, to the files to read.
import { KedgeError, listSome, plural, type Warning } from "../core/errors.ts";
import { FileBytes, type InputFile } from "./bytes/file_bytes.ts";
import type { Allowance } from "./bytes/inflating.ts";
import { isZip, openZip } from "./bytes/zip.ts";
import { type LogReader, withoutReplaced } from "./delta.ts";
import { chooseFiles, type InputFolder, isClutter, isDocumentFile, isMatrixName, vocabularyPaths } from "./folders.ts";
import { CATALOG } from "./formats/catalog.ts";
import { formatByName, formatOfZip } from "./formats/detect.ts";
import { identify } from "./formats/own_files.ts";
import type { ReadOptions } from "./formats/parser.ts";

export type FindFile = (path: string) => InputFile | undefined;

/** Among more files, one of Kedge's own cannot sway how a folder is read, and documents are looked at only as they are read. */
const FEW_FILES = 100;

/** A file that is no folder. */
export interface Item {
  /** Its path among the files of the input. */
  name: string;
  /** What messages call it. */
  label: string;
  /** Whether it is one document, unless the user says otherwise. */
  isDocument: boolean;
  isOnlyFile: boolean;
  /** Whether the other files go on if this one cannot be read. */
  mayBeSkipped: boolean;
  /** Whether it is to be passed over if Kedge has written it. */
  mayBeOwn?: boolean;
  declared?: Pick<InputFile, "encoding" | "likelyFormat">;
  open(): Promise<FileBytes> | FileBytes;
  /** Opens the first of some other files that lies where this one does. */
  openBeside(paths: string[]): Promise<FileBytes> | undefined;
}

/** The files of each input in turn. They must be read before those of the next are asked for. */
export async function* listItems(
  inputs: readonly (InputFile | InputFolder)[],
  options: ReadOptions,
  { find, allowance, warnings, readLog }: {
    find?: FindFile;
    allowance: Allowance;
    warnings: Warning[];
    readLog: LogReader;
  },
): AsyncGenerator<Iterable<Item>> {
  // A matrix and its words are often given together.
  const ofWords = new Set(inputs.flatMap(({ name }) => isMatrixName(name) ? vocabularyPaths(name) : []));
  const given = inputs.filter(({ name }) => !ofWords.has(name));
  if (given.length === 0) throw new KedgeError("invalid-request", "Found no file, wanted one or more");
  const isAlone = given.length === 1;
  const findGiven: FindFile = (path) =>
    inputs.find((input): input is InputFile => input.name === path && "stream" in input) ?? find?.(path);
  const opener = (find: FindFile, isInZip: boolean): Item["openBeside"] => (paths) => {
    const file = paths.map(find).find(Boolean);
    return file && FileBytes.open(file, file.name, allowance, isInZip);
  };

  /** An export beside its input would give every row twice. A folder of nothing else is read as it is. */
  async function withoutOwn({ name, files }: InputFolder, isInZip: boolean): Promise<InputFolder> {
    const [own, others]: InputFile[][] = [[], []];
    for (const file of files) {
      // Any other may not stream twice.
      const canLook = (isInZip || file.slice) && !isClutter(file.name) &&
        (files.length <= FEW_FILES || !isDocumentFile(file));
      (canLook && await identify(file, allowance) ? own : others).push(file);
    }
    if (own.length === 0 || others.every(({ name }) => isClutter(name))) return { name, files };
    const found = `${plural(own.length, "file")} in ${name} that Kedge has written: ${
      listSome(own.map(({ name }) => name), 200)
    }`;
    warnings.push({ code: "skipped-files", message: `Passed over ${found}. To read such a file, give it as an input` });
    return { name, files: others };
  }

  function* itemsIn(folder: InputFolder, isInZip: boolean): Generator<Item> {
    const chosen = chooseFiles(folder, options, warnings);
    const isOnlyFile = isAlone && chosen.length === 1;
    const prefix = `${folder.name.replace(/\/+$/, "")}/`;
    const find: FindFile = (path) =>
      folder.files.find(({ name }) => name === path || (!isAlone && prefix + name === path));
    const openBeside = opener(find, isInZip);
    for (const { file, isDocument } of chosen) {
      const label = prefix + file.name;
      yield {
        name: isAlone ? file.name : label,
        label,
        // A zip of one file is that file.
        isDocument: isDocument && !(isOnlyFile && isInZip),
        isOnlyFile,
        mayBeSkipped: !isOnlyFile,
        mayBeOwn: isDocument && !isOnlyFile,
        open: () => FileBytes.open(file, label, allowance, isInZip),
        openBeside,
      };
    }
  }

  for (const input of given) {
    if ("files" in input) {
      yield itemsIn(await withoutOwn(await withoutReplaced(input, readLog), false), false);
      continue;
    }
    const { name } = input;
    const bytes = await FileBytes.open(input, name, allowance);
    const files = await unzip(bytes, allowance);
    const isDocument = !isAlone && isDocumentFile(input);
    // A table that the user has named is too much to go on without.
    const ofFile = { name, label: name, isDocument, isOnlyFile: isAlone, mayBeSkipped: isDocument, declared: input };
    yield files
      ? itemsIn(await withoutOwn(await withoutReplaced({ name, files }, readLog), true), true)
      : [{ ...ofFile, open: () => bytes, openBeside: opener(findGiven, false) }];
  }
}

/** The files of a zip, unless it is a workbook or the like. */
async function unzip(bytes: FileBytes, allowance: Allowance): Promise<InputFile[] | undefined> {
  const named = formatByName(bytes.name);
  if (!isZip(bytes.head) || (named && CATALOG[named].zipPart)) return undefined;
  try {
    const files = await openZip(await bytes.whole(), bytes.name, allowance);
    return formatOfZip(files, bytes.name) ? undefined : files;
  } finally {
    await bytes.close();
  }
}
