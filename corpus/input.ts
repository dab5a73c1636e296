import { Buffer } from "node:buffer";
import { TextReader, WholeText } from "./bytes/decoding.ts";
import { Allowance } from "./bytes/inflating.ts";
import { isZip, openZip } from "./bytes/zip.ts";
import { KedgeError, type Warning } from "./errors.ts";
import { chooseFiles, type InputFile, type InputFolder, isDocumentFile, vocabularyPaths } from "./folders.ts";
import { csvParser } from "./formats/csv.ts";
import { detectFormat, formatByName, refuseUnreadable } from "./formats/detect.ts";
import { jsonLinesParser, jsonParser } from "./formats/json.ts";
import { ldacParser } from "./formats/ldac.ts";
import { malletParser, plainLinesParser } from "./formats/lines.ts";
import { matrixMarketParser } from "./formats/matrix_market.ts";
import type { Content, Format, Parser, Reading, ReadOptions, Source } from "./formats/parser.ts";
import { textFileParser } from "./formats/text_file.ts";
import { uciParser } from "./formats/uci.ts";
import { checkLimit, LIMITS } from "./limits.ts";
import { Documents } from "./text/documents.ts";
import { parseWordFile, type WordFile } from "./vocabulary.ts";

/** A format is told from this much of a file. */
const START_LENGTH = 2 ** 17;
const NEEDS_WORDS: Format[] = ["uci", "ldac", "mm"];

/** The formats that each option means something to. */
const SUITS: Partial<Record<keyof ReadOptions, Format[]>> = {
  matrix: ["csv", "mm", "uci", "ldac"],
  textColumn: ["csv", "json", "jsonl"],
  idColumn: ["csv", "json", "jsonl"],
  delimiter: ["csv"],
  quote: ["csv"],
  noHeader: ["csv"],
};

/** What the caller has beside the files themselves. */
export interface Surroundings {
  /** The words of a matrix. */
  vocab?: InputFile;
  /** Looks for a file, so that the words can be found beside a matrix. */
  find?: (path: string) => Promise<InputFile | undefined>;
  /** The format of a file whose name does not tell. */
  likelyFormat?: Format;
  allowance?: Allowance;
}

export interface Input<Request = object> {
  request: Request;
  source: Source;
  warnings: Warning[];
}

/** A file that is known to be no zip. */
interface Item extends InputFile {
  /** What messages call it. */
  label: string;
  /** Whether it is one document, unless the user says otherwise. */
  isDocument: boolean;
  find?: Surroundings["find"];
}

/** Reads files, folders and zips into one request, which is not yet checked. */
export async function readFiles(
  inputs: readonly (InputFile | InputFolder)[],
  options: ReadOptions,
  { vocab, find, likelyFormat, allowance = new Allowance() }: Surroundings = {},
): Promise<Input> {
  const documents = new Documents();
  const warnings: Warning[] = [];
  const formats = new Set<Format>();
  let first: (Source & Content) | undefined;
  let files = 0;

  /** Tells the allowance of bytes that come from outside. */
  const metered = (file: InputFile): InputFile => ({
    name: file.name,
    async *stream() {
      for await (const bytes of file.stream()) {
        allowance.receive(bytes.length);
        yield bytes;
      }
    },
  });

  async function* textOf(file: InputFile, label: string): AsyncGenerator<string> {
    const reader = new TextReader(label, options.encoding, allowance);
    for await (const bytes of file.stream()) yield* reader.push(bytes);
    yield* reader.end();
  }

  async function wordsFor(item: Item, format: Format): Promise<WordFile | undefined> {
    let file = vocab && metered(vocab);
    for (const path of NEEDS_WORDS.includes(format) ? vocabularyPaths(item.name) : []) file ??= await item.find?.(path);
    if (!file) return undefined;
    const whole = new WholeText(file.name);
    for await (const text of textOf(file, file.name)) whole.push(text);
    return parseWordFile(whole.text, file.name);
  }

  async function read(item: Item, isOnlyFile: boolean): Promise<void> {
    const { name, label } = item;
    let start = "";
    let opened: { format: Format; words?: WordFile; parser: Parser } | undefined;
    const open = async (isWhole: boolean): Promise<NonNullable<typeof opened>> => {
      const known = options.inputFormat ?? (item.isDocument ? "text" : formatByName(name) ? undefined : likelyFormat);
      const format = known ?? detectFormat(name, start.slice(0, START_LENGTH), isWhole, options);
      if (isOnlyFile && isWhole && !/\S/.test(start)) {
        throw new KedgeError("invalid-request", `${label} is empty; wanted documents, counts or a matrix`);
      }
      const words = await wordsFor(item, format);
      const parser = parserFor(format, { name: label, options, documents, warnings, words }, name, isOnlyFile);
      parser.push(start);
      return { format, words, parser };
    };
    for await (const text of textOf(item, label)) {
      if (opened) opened.parser.push(text);
      else if ((start += text).length >= START_LENGTH) opened = await open(false);
    }
    const { format, words, parser } = opened ?? await open(true);
    const content = parser.end();
    if (content.request && !isOnlyFile) {
      throw new KedgeError("invalid-request", `${label} holds a matrix, and is one of several files; wanted it alone`);
    }
    formats.add(format);
    first ??= { format, files: 1, ...content, ...words && { vocabulary: words.name } };
    files++;
  }

  // A matrix and its words are often given together.
  const ofWords = new Set(inputs.flatMap(({ name }) => isDataName(name) ? vocabularyPaths(name) : []));
  const given = inputs.filter(({ name }) => !ofWords.has(name));
  const findGiven = async (path: string): Promise<InputFile | undefined> => {
    const file = inputs.find((input): input is InputFile => input.name === path && "stream" in input) ??
      await find?.(path);
    return file && metered(file);
  };
  if (given.length === 0) throw new KedgeError("invalid-request", "Found no file, wanted one or more");
  for (const input of given) {
    const isAlone = given.length === 1;
    const opened = "files" in input
      ? { ...input, files: input.files.map(metered) }
      : await unzip(metered(input), allowance);
    if (!("files" in opened)) {
      await read(
        { ...opened, label: opened.name, isDocument: !isAlone && isDocumentFile(opened), find: findGiven },
        isAlone,
      );
      continue;
    }
    const chosen = chooseFiles(opened, options, warnings);
    const isOnlyFile = isAlone && chosen.length === 1;
    const prefix = `${opened.name.replace(/\/+$/, "")}/`;
    for (const file of chosen) {
      const name = isAlone ? file.name : prefix + file.name;
      await read({
        name,
        stream: () => file.stream(),
        label: prefix + file.name,
        // A zip of one file is that file.
        isDocument: isDocumentFile(file) && (!isOnlyFile || "files" in input),
        find: (path) => Promise.resolve(opened.files.find(({ name }) => name === path)),
      }, isOnlyFile);
    }
  }

  const { request = { documents }, ...source } = { ...first!, files };
  checkSuits(options, formats, source, request);
  if (NEEDS_WORDS.includes(source.format) && source.vocabulary === undefined) {
    const message = "Found no vocabulary, so words are shown by id; name its file as `vocab`";
    warnings.push({ code: "no-vocabulary", message });
  }
  return { request, source, warnings };
}

function isDataName(name: string): boolean {
  return NEEDS_WORDS.includes(formatByName(name)!) || /\.dat(?:\.gz)?$/i.test(name);
}

function parserFor(format: Format, reading: Reading, path: string, isOnlyFile: boolean): Parser {
  if (format === "json") return jsonParser(reading, isOnlyFile);
  if (format === "text") return textFileParser(reading, path);
  const parsers = {
    csv: csvParser,
    jsonl: jsonLinesParser,
    lines: plainLinesParser,
    mallet: malletParser,
    uci: uciParser,
    ldac: ldacParser,
    mm: matrixMarketParser,
  };
  return parsers[format](reading);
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
  if (!isZip(Buffer.concat(pieces, 4))) {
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
  while (await more()) checkLimit(size, LIMITS.zipBytes, `bytes or more in ${name}`, " for a zip; unpack it first");
  const files = openZip(Buffer.concat(pieces), name, allowance);
  if (files.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) {
    throw new KedgeError(
      "unknown-format",
      `${name} is a workbook or another office file; save it as CSV or plain text`,
    );
  }
  return { name, files };
}

/** An option that is passed over in silence would leave the user believing that it had worked. */
function checkSuits(options: ReadOptions, formats: Set<Format>, source: Source, request: object): void {
  const refuse = (option: string): KedgeError =>
    new KedgeError("invalid-option", `\`${option}\` does not apply to this input, which was read as ${source.format}`);
  for (const [option, suited] of Object.entries(SUITS)) {
    if (options[option as keyof ReadOptions] && !suited.some((format) => formats.has(format))) throw refuse(option);
  }
  if (options.matrix && !(options.matrix in request)) throw refuse("matrix");
  const takesWords = NEEDS_WORDS.includes(source.format) || (options.noHeader && "vocabulary" in request);
  if (source.vocabulary !== undefined && !takesWords) throw refuse("vocab");
}
