// What stands between the reader of a format and the rest of Kedge.
import type { Warning } from "../../core/errors.ts";
import type { ValueTally } from "../../core/limits.ts";
import type { ExcuseRejections } from "../../core/rejections.ts";
import type { Resources } from "../../core/resources.ts";
import { TextReader, withLineReached } from "../bytes/decoding.ts";
import type { FileBytes } from "../bytes/file_bytes.ts";
import type { Allowance } from "../bytes/inflating.ts";
import type { Metadata } from "../corpus.ts";
import { TEXT_JOINT } from "../input_rows.ts";
import type { Documents } from "../text/documents.ts";
import type { WordFile } from "../vocabulary.ts";
import { type Columns, findColumn, findTextColumns, guessId, isCalledText, type Sample } from "./columns.ts";
import type { FormatOptions } from "./options.ts";
import { ChoiceCheck, guessText } from "./text_choice.ts";
import { isRemoved } from "./variety.ts";

/** A table's dialect is told from this many characters. */
export const START_LENGTH = 2 ** 17;

/** What a reader is given beside the bytes. */
export interface Reading extends Resources {
  /** What messages call the file. */
  name: string;
  /** Its path among the files of the input. */
  path: string;
  isOnlyFile: boolean;
  /** Whether the user has named the format. */
  isFormatGiven: boolean;
  /** Whether the file only describes documents, so that no column of it is a text or an id. */
  isMetadata: boolean;
  dropsBytes?: boolean;
  options: FormatOptions;
  /** The documents of all files so far. A reader of text adds to them. */
  documents: Documents;
  /** Lets the caller take the documents that there are so far. */
  drain?: (isPause: boolean) => Promise<void> | void;
  values: ValueTally;
  allowance: Allowance;
  warnings: Warning[];
  /** The columns that were chosen under each header so far. */
  chosen: Map<string, Columns>;
  /** A long job waits for this now and then. It throws once the job is stopped. */
  checkpoint(): Promise<void> | void;
  excuseRejections: ExcuseRejections;
  /** Opens the first of some other files of the input, by their paths. */
  openBeside(paths: string[]): Promise<FileBytes> | undefined;
  /** The words of a matrix, if there is a file of them. */
  words?: WordFile;
}

/** What a reader has found, apart from the documents that it has added. */
export interface Content {
  /** For tables and records. A column with no name has its number. */
  textColumn?: string;
  idColumn?: string;
  delimiter?: string;
  /** The sheets of a workbook that were read. */
  sheets?: string[];
  /** From a file that is a whole request by itself. It is not yet checked. */
  request?: object;
}

export type Reader = (bytes: FileBytes, reading: Reading) => Promise<Content>;

/** Takes a file's text in one piece or more. */
export interface Parser {
  push(text: string): void;
  /** No more has come for a while, so it makes documents of all that it can. */
  pause?(): void;
  end(): Content;
}

/** Hands over a file's text, a piece at a time. */
export async function streamText(
  bytes: FileBytes,
  { options, checkpoint }: Pick<Reading, "options" | "checkpoint">,
  onText: (text: string) => void,
  afterPiece?: (isPause: boolean) => Promise<void> | void,
): Promise<void> {
  const reader = new TextReader(bytes.name, options.encoding);
  try {
    for (let piece; (piece = await bytes.next());) {
      for (const text of reader.push(piece)) {
        await checkpoint();
        onText(text);
      }
      await afterPiece?.(piece.length === 0);
    }
  } catch (error) {
    throw withLineReached(error, reader);
  }
  onText(reader.end());
}

/** The reader of a format that is plain text. */
export function textReader(makeParser: (reading: Reading) => Parser): Reader {
  return async (bytes, reading) => {
    const parser = makeParser(reading);
    await streamText(bytes, reading, parser.push, (isPause) => {
      if (isPause) parser.pause?.();
      return reading.drain?.(isPause);
    });
    return parser.end();
  };
}

/** The parts of one table, which share their header, get the same columns, however few rows some have. */
export function columnsFor(
  sample: Sample,
  { chosen, options, isMetadata }: Reading,
): Columns & { check?: ChoiceCheck } {
  if (isMetadata) return { text: [] };
  const header = JSON.stringify(sample.names);
  const columns = chosen.get(header) ?? chooseColumns(sample, options);
  if (sample.names.some(Boolean)) chosen.set(header, columns);
  const isGuess = options.textColumn === undefined && sample.names.length > 1 && !sample.names.some(isCalledText);
  return isGuess ? { ...columns, check: new ChoiceCheck(sample, columns.text) } : columns;
}

function chooseColumns(sample: Sample, { textColumn, idColumn }: FormatOptions): Columns {
  const asked = textColumn === undefined ? undefined : findTextColumns(sample, textColumn);
  const id = idColumn === undefined ? guessId(sample) : findColumn(sample, idColumn, "idColumn");
  const text = asked ?? guessText(sample, id);
  return { text, id: idColumn === undefined && text.includes(id!) ? undefined : id };
}

/** The text of a row, from the cells of its text columns. */
export function joinText(cells: (string | undefined)[]): string {
  if (cells.length === 1) return cells[0] && !isRemoved(cells[0]) ? cells[0] : "";
  return cells.filter((cell) => cell && !isRemoved(cell)).join(TEXT_JOINT);
}

/** The folders in a file's path, as metadata. */
export function folderField({ path }: Reading): Metadata | undefined {
  const end = path.lastIndexOf("/");
  return end > 0 ? { folder: path.slice(0, end) } : undefined;
}

/** For a file that is one document. Its id is its path. */
export function addFileDocument(reading: Reading, text: string, fields?: Metadata): void {
  const folder = folderField(reading);
  reading.documents.add({ id: reading.path, text, metadata: fields ? { ...fields, ...folder } : folder });
}
