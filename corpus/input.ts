import { checkpoints } from "../core/checkpoints.ts";
import { describe, type ErrorCode, KedgeError, listSome, NestingError, plural, type Warning } from "../core/errors.ts";
import { ValueTally } from "../core/limits.ts";
import type { Runtime } from "../core/runtime.ts";
import { previewText, WholeText } from "./bytes/decoding.ts";
import { FileBytes, type InputFile } from "./bytes/file_bytes.ts";
import { Allowance } from "./bytes/inflating.ts";
import type { Metadata } from "./corpus.ts";
import { type InputFolder, vocabularyPaths } from "./folders.ts";
import { CATALOG, type Format, FORMAT_OPTIONS, needsWords } from "./formats/catalog.ts";
import { detectFormat } from "./formats/detect.ts";
import { unsupportedByContent } from "./formats/unsupported.ts";
import { identifyText } from "./formats/own_files.ts";
import type { Input, ReadOptions, Source } from "./formats/parser.ts";
import { type Content, type Reader, type Reading, streamText } from "./formats/reading.ts";
import { type FindFile, type Item, listItems } from "./listing.ts";
import { Documents } from "./text/documents.ts";
import { parseWordFile, type WordFile } from "./vocabulary.ts";

/** What is wrong with one file, and says nothing of the others. */
const UNREADABLE: readonly ErrorCode[] = [
  "damaged-file",
  "locked-file",
  "no-text",
  "unknown-format",
  "invalid-gzip",
  "invalid-zip",
  "invalid-encoding",
  "invalid-json",
  "invalid-csv",
];
/** Of warnings of one kind about different files, this many are given in full. */
const WARNINGS_OF_A_KIND = 20;

/** What the caller has beside the files themselves. */
export interface Surroundings {
  /** The words of a matrix. */
  vocab?: InputFile;
  /** Looks for a file, so that the words can be found beside a matrix. */
  find?: FindFile;
  /** The format of a file whose name does not tell. */
  likelyFormat?: Format;
  allowance?: Allowance;
  /** Whether the files only describe documents. */
  isMetadata?: boolean;
  /** Whether the rows will not be exported, so that cells of bytes need not be held. */
  dropsBytes?: boolean;
  /** Called as a single text file is read, and when it pauses. It may use the documents so far, and truncate them. */
  drain?(documents: Documents, isPause: boolean): Promise<void> | void;
}

type Found = Omit<Source, "files"> & Content;

/** Reads files, folders and zips into one request, which is not yet checked. */
export async function readFiles(
  inputs: readonly (InputFile | InputFolder)[],
  options: ReadOptions,
  runtime: Runtime,
  surroundings: Surroundings = {},
): Promise<Input> {
  const { find, allowance = new Allowance(runtime.limits) } = surroundings;
  const documents = new Documents(runtime.limits, runtime.scratch);
  const warnings: Warning[] = [];
  const read = itemReader(options, runtime, { ...surroundings, allowance }, documents);
  const ofFiles = new FileWarnings();
  const formats = new Set<Format>();
  const unread: KedgeError[] = [];
  let first: Found | undefined;
  let firstColumn: string | undefined;
  let files = 0;
  const readLog = async (file: InputFile): Promise<Metadata[]> => {
    const inputFormat = file.name.endsWith(".json") ? "jsonl" : "parquet";
    return recordsIn(await readFiles([file], { inputFormat }, runtime, { isMetadata: true, allowance }));
  };
  for await (const items of listItems(inputs, options, { find, allowance, warnings, readLog })) {
    for (const item of items) {
      const [before, own]: [number, Warning[]] = [documents.length, []];
      let found: Found;
      try {
        found = await read(item, own);
      } catch (error) {
        if (!item.mayBeSkipped || !isAboutOneFile(error)) throw error;
        documents.truncate(before);
        unread.push(error);
        ofFiles.add(item.label, [{ code: "unreadable-file", message: `Passed over a file: ${error.message}` }]);
        continue;
      }
      if (found.request && !item.isOnlyFile) {
        const message = `${item.label} holds a matrix, and is one of several files; wanted it alone`;
        throw new KedgeError("invalid-request", message);
      }
      // An empty part of a table says nothing of its columns.
      if (!first || before === 0) first = found;
      if (firstColumn === undefined || before === 0) firstColumn = found.textColumn;
      if (found.textColumn !== undefined && found.textColumn !== firstColumn) {
        const message = `${item.label} has its text in the column ${
          describe(found.textColumn)
        }, unlike the first table`;
        own.push({ code: "other-column", message });
      }
      ofFiles.add(item.label, own);
      formats.add(found.format);
      documents.fileStarts.push(before);
      files++;
    }
  }
  if (!first) {
    const { code, message } = unread[0];
    throw new KedgeError(code, `None of the ${plural(unread.length, "file")} can be read. The first: ${message}`);
  }

  const { request = { documents }, ...source } = { ...first, files, ...formats.size > 1 && { formats: [...formats] } };
  checkSuits(options, formats, source, request);
  if (needsWords(source.format) && source.vocabulary === undefined) {
    const message = "Found no vocabulary, so words are shown by id; name its file as `vocab`";
    warnings.push({ code: "no-vocabulary", message });
  }
  return { request, source, warnings: [...warnings, ...ofFiles.list()] };
}

function isAboutOneFile(error: unknown): error is KedgeError {
  return error instanceof NestingError || (error instanceof KedgeError && UNREADABLE.includes(error.code));
}

/** The rows of any table, each with all its columns, for joining to documents. */
export async function readRecords(
  file: InputFile,
  runtime: Runtime,
  { encoding }: Pick<ReadOptions, "encoding"> = {},
  allowance?: Allowance,
): Promise<{ records: Metadata[]; warnings: Warning[] }> {
  const { request, source, warnings } = await readFiles([file], { encoding }, runtime, { isMetadata: true, allowance });
  if (source.textColumn !== "") {
    const found = `was read as ${CATALOG[source.format].title}, and has no rows with named columns`;
    throw new KedgeError("invalid-request", `${file.name} ${found}; wanted a table of metadata`);
  }
  return { records: recordsIn({ request }), warnings };
}

function recordsIn({ request }: Pick<Input, "request">): Metadata[] {
  return (request as { documents: Documents }).documents.metadata.map((row) => row ?? {});
}

/** Returns the function that reads one file into `documents`, and its warnings into a list. */
function itemReader(
  given: ReadOptions,
  runtime: Runtime,
  { vocab, likelyFormat: likeliest, allowance, isMetadata = false, dropsBytes, drain }: Surroundings & {
    allowance: Allowance;
  },
  documents: Documents,
): (item: Item, warnings: Warning[]) => Promise<Found> {
  const { limits, shardSize, scratch, excuseRejections } = runtime;
  const [checkpoint, values, chosen] = [checkpoints(runtime), new ValueTally(limits), new Map()];
  const readers = new Map<Format, Reader>();

  async function wordsFor(item: Item, format: Format): Promise<WordFile | undefined> {
    if (vocab && !CATALOG[format].options?.includes("matrix")) throw unsuited("vocab", format);
    const bytes =
      await (vocab ? FileBytes.open(vocab, vocab.name, allowance) : item.openBeside(vocabularyPaths(item.name)));
    if (!bytes) return undefined;
    const whole = new WholeText(bytes.name, limits.wholeFileLength);
    await streamText(bytes, { options: given, checkpoint }, (text) => whole.push(text)).finally(() => bytes.close());
    return parseWordFile(whole.text, bytes.name, limits);
  }

  return async (item, warnings) => {
    const { name: path, label: name, isOnlyFile, isDocument, declared } = item;
    const options = declared?.encoding && !given.encoding ? { ...given, encoding: declared.encoding } : given;
    const likelyFormat = declared?.likelyFormat as Format | undefined ?? likeliest;
    const bytes = await item.open();
    try {
      if (isOnlyFile && bytes.isWhole && !/\S/.test(previewText(bytes.head, options.encoding))) {
        throw new KedgeError("invalid-request", `${name} is empty; wanted documents, counts or a matrix`);
      }
      if (item.mayBeOwn && identifyText(bytes.head)) {
        throw new KedgeError("unknown-format", `${name} was written by Kedge, and is no document`);
      }
      const detected = options.inputFormat ??
        await detectFormat(bytes, { name: path, isDocument, likelyFormat }, options, allowance);
      const format = isMetadata && detected === "lines" ? "csv" : detected;
      const words = vocab || needsWords(format) ? await wordsFor(item, format) : undefined;
      if (!readers.has(format)) readers.set(format, await loadReader(format, name));
      const reading: Reading = {
        name,
        path,
        isOnlyFile,
        isFormatGiven: options.inputFormat !== undefined,
        isMetadata,
        dropsBytes,
        options,
        words,
        openBeside: item.openBeside,
        warnings,
        limits,
        shardSize,
        scratch,
        documents,
        drain: drain && isOnlyFile ? (isPause) => drain(documents, isPause) : undefined,
        values,
        allowance,
        chosen,
        checkpoint,
        excuseRejections,
      };
      return { format, ...await readers.get(format)!(bytes, reading), ...words && { vocabulary: words.name } };
    } catch (error) {
      // A reader may have taken the reason for stopping for damage.
      runtime.signal?.throwIfAborted();
      if (!(error instanceof KedgeError) || /^(?:too-large|invalid-(?:option|gzip|zip))$/.test(error.code)) throw error;
      const unsupported = error.code === "invalid-encoding" ? unsupportedByContent(name, bytes.head) : undefined;
      throw await bytes.findDamage() ?? unsupported ?? error;
    } finally {
      await bytes.close();
    }
  };
}

/** From a clone, a format's library is downloaded when it is first needed. */
async function loadReader(format: Format, name: string): Promise<Reader> {
  try {
    return await CATALOG[format].load();
  } catch (cause) {
    const reason = (cause as Error).message.split("\n")[0];
    throw new KedgeError("backend-failed", `Cannot load the code that reads ${name}: ${reason}`, { cause });
  }
}

/** Keeps a folder of ten thousand files with one fault from giving as many warnings. */
class FileWarnings {
  readonly #shown: Warning[] = [];
  readonly #files = new Map<string, string[]>();

  add(file: string, warnings: Warning[]): void {
    for (const warning of warnings) {
      if (!this.#files.has(warning.code)) this.#files.set(warning.code, []);
      if (this.#files.get(warning.code)!.push(file) <= WARNINGS_OF_A_KIND) this.#shown.push(warning);
    }
  }

  list(): Warning[] {
    const rest = [...this.#files].map(([code, files]) => ({ code, files: files.slice(WARNINGS_OF_A_KIND) }));
    return this.#shown.concat(
      rest.filter(({ files }) => files.length > 0).map(({ code, files }) => ({
        code,
        message: `The warning ${code} also holds for ${plural(files.length, "more file")}: ${listSome(files, 200)}`,
      })),
    );
  }
}

/** An option that is passed over in silence would leave the user believing that it had worked. */
function checkSuits(options: ReadOptions, formats: Set<Format>, { format, vocabulary }: Source, request: object): void {
  for (const option of FORMAT_OPTIONS.filter((option) => options[option])) {
    if (![...formats].some((one) => CATALOG[one].options?.includes(option))) throw unsuited(option, format);
  }
  if (options.matrix && !(options.matrix in request)) throw unsuited("matrix", format);
  const takesWords = needsWords(format) || (options.noHeader && "vocabulary" in request);
  if (vocabulary !== undefined && !takesWords) throw unsuited("vocab", format);
}

function unsuited(option: string, format: Format): KedgeError {
  return new KedgeError("invalid-option", `\`${option}\` does not apply to this input, which was read as ${format}`);
}
