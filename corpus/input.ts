import { checkpoints } from "../core/checkpoints.ts";
import { describe, KedgeError, type Warning } from "../core/errors.ts";
import { ValueTally } from "../core/limits.ts";
import type { Runtime } from "../core/runtime.ts";
import { TextReader, WholeText } from "./bytes/decoding.ts";
import { Allowance } from "./bytes/inflating.ts";
import { type InputFile, type InputFolder, vocabularyPaths } from "./folders.ts";
import { CATALOG, type Format, FORMAT_OPTIONS, needsWords } from "./formats/catalog.ts";
import { detectFormat, formatByName } from "./formats/detect.ts";
import {
  type Content,
  type Input,
  type Parser,
  type ReadOptions,
  type Source,
  START_LENGTH,
} from "./formats/parser.ts";
import { PARSERS } from "./formats/parsers.ts";
import { type FindFile, type Item, listItems, metered } from "./listing.ts";
import { Documents } from "./text/documents.ts";
import { parseWordFile, type WordFile } from "./vocabulary.ts";

/** What the caller has beside the files themselves. */
export interface Surroundings {
  /** The words of a matrix. */
  vocab?: InputFile;
  /** Looks for a file, so that the words can be found beside a matrix. */
  find?: FindFile;
  /** The format of a file whose name does not tell. */
  likelyFormat?: Format;
  allowance?: Allowance;
}

interface Opened {
  format: Format;
  vocabulary?: string;
  parser: Parser;
}

/** Reads files, folders and zips into one request, which is not yet checked. */
export async function readFiles(
  inputs: readonly (InputFile | InputFolder)[],
  options: ReadOptions,
  runtime: Runtime,
  { vocab, find, likelyFormat, allowance = new Allowance(runtime.limits) }: Surroundings = {},
): Promise<Input> {
  const { limits, shardSize, scratch } = runtime;
  const checkpoint = checkpoints(runtime);
  const documents = new Documents(limits, scratch);
  const values = new ValueTally(limits);
  const warnings: Warning[] = [];

  async function* textOf(file: InputFile, label: string): AsyncGenerator<string> {
    const reader = new TextReader(label, allowance, options.encoding);
    for await (const bytes of file.stream()) {
      for (const text of reader.push(bytes)) {
        await checkpoint();
        yield text;
      }
    }
    yield* reader.end();
  }

  async function wordsFor(item: Item, format: Format): Promise<WordFile | undefined> {
    const beside = needsWords(format) ? vocabularyPaths(item.name) : [];
    const file = vocab ? metered(vocab, allowance) : beside.map(item.find).find(Boolean);
    if (!file) return undefined;
    if (format !== "csv" && beside.length === 0) throw unsuited("vocab", format);
    const whole = new WholeText(file.name, limits.wholeFileLength);
    for await (const text of textOf(file, file.name)) whole.push(text);
    return parseWordFile(whole.text, file.name, limits);
  }

  async function open(item: Item, start: string, isWhole: boolean): Promise<Opened> {
    const { name, label, isOnlyFile } = item;
    if (isOnlyFile && isWhole && !/\S/.test(start)) {
      throw new KedgeError("invalid-request", `${label} is empty; wanted documents, counts or a matrix`);
    }
    const known = options.inputFormat ?? (item.isDocument ? "text" : formatByName(name) ? undefined : likelyFormat);
    const format = known ?? detectFormat(name, start.slice(0, START_LENGTH), isWhole, options);
    const words = await wordsFor(item, format);
    const ofInput = { limits, shardSize, scratch, options, documents, values, warnings };
    const parser = PARSERS[format]({ ...ofInput, name: label, path: name, isOnlyFile, isWhole, words });
    parser.push(start);
    return { format, vocabulary: words?.name, parser };
  }

  async function read(item: Item): Promise<Omit<Source, "files"> & Content> {
    let start = "";
    let opened: Opened | undefined;
    for await (const text of textOf(item, item.label)) {
      if (opened) opened.parser.push(text);
      else if ((start += text).length >= START_LENGTH) opened = await open(item, start, false);
    }
    const { format, vocabulary, parser } = opened ?? await open(item, start, true);
    return { format, ...parser.end(), ...vocabulary !== undefined && { vocabulary } };
  }

  const formats = new Set<Format>();
  let first: Awaited<ReturnType<typeof read>> | undefined;
  let files = 0;
  for await (const item of listItems(inputs, options, { find, allowance, warnings })) {
    const found = await read(item);
    if (found.request && !item.isOnlyFile) {
      throw new KedgeError(
        "invalid-request",
        `${item.label} holds a matrix, and is one of several files; wanted it alone`,
      );
    }
    first ??= found;
    if (found.textColumn !== undefined && found.textColumn !== first.textColumn) {
      const message = `${item.label} has its text in the column ${describe(found.textColumn)}, unlike the first file`;
      warnings.push({ code: "other-column", message });
    }
    formats.add(found.format);
    files++;
  }

  const { request = { documents }, ...source } = { ...first!, files };
  checkSuits(options, formats, source, request);
  if (needsWords(source.format) && source.vocabulary === undefined) {
    const message = "Found no vocabulary, so words are shown by id; name its file as `vocab`";
    warnings.push({ code: "no-vocabulary", message });
  }
  return { request, source, warnings };
}

/** An option that is passed over in silence would leave the user believing that it had worked. */
function checkSuits(options: ReadOptions, formats: Set<Format>, { format, vocabulary }: Source, request: object): void {
  for (const option of FORMAT_OPTIONS.filter((option) => options[option])) {
    if (![...formats].some((one) => CATALOG[one].options?.includes(option))) throw unsuited(option, format);
  }
  if (options.matrix && !(options.matrix in request)) throw unsuited("matrix", format);
  const takesWords = format !== "csv" || (options.noHeader && "vocabulary" in request);
  if (vocabulary !== undefined && !takesWords) throw unsuited("vocab", format);
}

function unsuited(option: string, format: Format): KedgeError {
  return new KedgeError("invalid-option", `\`${option}\` does not apply to this input, which was read as ${format}`);
}
