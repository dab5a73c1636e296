// From what the user gave, which may be folders and zips, to the files to read.
import { KedgeError, type Warning } from "../core/errors.ts";
import { checkLimit } from "../core/limits.ts";
import type { Allowance } from "./bytes/inflating.ts";
import { joinBytes } from "./bytes/pieces.ts";
import { isZip, openZip } from "./bytes/zip.ts";
import {
  chooseFiles,
  type InputFile,
  type InputFolder,
  isDocumentFile,
  isMatrixName,
  vocabularyPaths,
} from "./folders.ts";
import { refuseUnreadable } from "./formats/detect.ts";
import type { ReadOptions } from "./formats/parser.ts";

export type FindFile = (path: string) => InputFile | undefined;

/** A file that is no zip. */
export interface Item extends InputFile {
  /** What messages call it. */
  label: string;
  /** Whether it is one document, unless the user says otherwise. */
  isDocument: boolean;
  isOnlyFile: boolean;
  /** Looks for another file where this one lies. */
  find: FindFile;
}

/** Tells the allowance of a file's bytes, as ones that come from outside. */
export function metered(file: InputFile, allowance: Allowance): InputFile {
  return {
    name: file.name,
    async *stream() {
      for await (const bytes of file.stream()) {
        allowance.receive(bytes.length);
        yield bytes;
      }
    },
  };
}

/** The files in order. Each must be read before the next is asked for. */
export async function* listItems(
  inputs: readonly (InputFile | InputFolder)[],
  options: ReadOptions,
  { find, allowance, warnings }: { find?: FindFile; allowance: Allowance; warnings: Warning[] },
): AsyncGenerator<Item> {
  // A matrix and its words are often given together.
  const ofWords = new Set(inputs.flatMap(({ name }) => isMatrixName(name) ? vocabularyPaths(name) : []));
  const given = inputs.filter(({ name }) => !ofWords.has(name));
  if (given.length === 0) throw new KedgeError("invalid-request", "Found no file, wanted one or more");
  const isAlone = given.length === 1;
  const findGiven: FindFile = (path) => {
    const file = inputs.find((input): input is InputFile => input.name === path && "stream" in input) ?? find?.(path);
    return file && metered(file, allowance);
  };

  for (const input of given) {
    const opened = "files" in input
      ? { ...input, files: input.files.map((file) => metered(file, allowance)) }
      : await unzip(metered(input, allowance), allowance);
    if (!("files" in opened)) {
      const isDocument = !isAlone && isDocumentFile(opened);
      yield { ...opened, label: opened.name, isDocument, isOnlyFile: isAlone, find: findGiven };
      continue;
    }
    const chosen = chooseFiles(opened, options, warnings);
    const isOnlyFile = isAlone && chosen.length === 1;
    const prefix = `${opened.name.replace(/\/+$/, "")}/`;
    for (const file of chosen) {
      refuseUnreadable(prefix + file.name);
      yield {
        name: isAlone ? file.name : prefix + file.name,
        stream: file.stream,
        label: prefix + file.name,
        // A zip of one file is that file.
        isDocument: isDocumentFile(file) && (!isOnlyFile || "files" in input),
        isOnlyFile,
        find: (path) => opened.files.find(({ name }) => name === path),
      };
    }
  }
}

/** The folder in a zip, or any other file with its first bytes put back. */
async function unzip(file: InputFile, allowance: Allowance): Promise<InputFile | InputFolder> {
  const { name } = file;
  refuseUnreadable(name);
  const rest = (async function* () {
    yield* file.stream();
  })();
  const pieces: Uint8Array[] = [];
  let size = 0;
  const more = async (): Promise<boolean> => {
    const { value, done } = await rest.next();
    if (!done) size += pieces[pieces.push(value) - 1].length;
    return !done;
  };
  while (size < 4 && await more());
  if (!isZip(joinBytes(pieces.map((piece) => piece.subarray(0, 4))))) {
    return {
      name,
      async *stream() {
        try {
          yield* pieces;
          yield* rest;
        } finally {
          await rest.return();
        }
      },
    };
  }
  while (await more()) {
    checkLimit(size, allowance.limits.zipBytes, `bytes or more in ${name}`, " for a zip; unpack it first");
  }
  const files = await openZip(joinBytes(pieces), name, allowance);
  if (files.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) {
    throw new KedgeError(
      "unknown-format",
      `${name} is a workbook or another office file; save it as CSV or plain text`,
    );
  }
  return { name, files };
}
