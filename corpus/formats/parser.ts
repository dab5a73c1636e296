import type { Warning } from "../../core/errors.ts";
import type { ValueTally } from "../../core/limits.ts";
import type { Resources } from "../../core/resources.ts";
import type { Documents } from "../text/documents.ts";
import type { WordFile } from "../vocabulary.ts";
import type { Format } from "./catalog.ts";

/** How to read files, where Kedge's own guess is wrong or it cannot tell. */
export interface ReadOptions {
  /** Default: by the name and the first lines. */
  inputFormat?: Format;
  /** What a table of numbers or a Matrix Market file holds. */
  matrix?: "counts" | "cooccurrence";
  /** A name, or a number from 1. Several, with commas between them, are joined. */
  textColumn?: string;
  /** A name, or a number from 1. */
  idColumn?: string;
  /** A workbook's sheet: a name, or a number from 1. Several have commas between them. */
  sheet?: string;
  delimiter?: string;
  /** One character, or "none". */
  quote?: string;
  noHeader?: boolean;
  /** A label that `TextDecoder` knows. Default utf-8. */
  encoding?: string;
}

/** How the input was read. */
export interface Source {
  format: Format;
  /** All of them, where the files are of several. */
  formats?: Format[];
  files: number;
  /** The sheets of a workbook that were read. */
  sheets?: string[];
  /** For tables and records. A column with no name has its number. */
  textColumn?: string;
  idColumn?: string;
  delimiter?: string;
  /** The file that a matrix's words came from. */
  vocabulary?: string;
}

/** What files hold, as one request. */
export interface Input<Request = object> {
  request: Request;
  source: Source;
  warnings: Warning[];
}

/** A file's format, and a table's dialect, are told from this much of it. */
export const START_LENGTH = 2 ** 17;

/** What a parser is given. */
export interface Reading extends Resources {
  /** What messages call the file. */
  name: string;
  /** Its path among the files of the input. */
  path: string;
  isOnlyFile: boolean;
  options: ReadOptions;
  /** Whether the first piece is the whole file. If not, it has `START_LENGTH` characters or more. */
  isWhole: boolean;
  /** The documents of all files so far. A parser of text adds to them. */
  documents: Documents;
  values: ValueTally;
  warnings: Warning[];
  /** The words of a matrix, if there is a file of them. */
  words?: WordFile;
}

/** What a parser has found, apart from the documents that it has added. */
export interface Content extends Pick<Source, "textColumn" | "idColumn" | "delimiter"> {
  /** From a file that is a whole request by itself. It is not yet checked. */
  request?: object;
}

/** Takes a file's text in one piece or more. */
export interface Parser {
  push(text: string): void;
  end(): Content;
}
