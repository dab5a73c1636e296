// From what a person dropped to requests. What has been read is kept, so a refit need not read it again.
import { startsAsReport } from "../../corpus/formats/own_files.ts";
import { describe, KedgeError, type Warning } from "../../core/errors.ts";
import type { InputFile } from "../../corpus/folders.ts";
import type { ReadOptions, Source } from "../../corpus/formats/parser.ts";
import { RowLayout } from "../../corpus/input_rows.ts";
import { readFiles } from "../../corpus/input.ts";
import { Documents, toDocuments } from "../../corpus/text/documents.ts";
import type { Context } from "../../topics/context.ts";
import { hashCells } from "../../topics/model/known_rows.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import { type MineRequest, parseRequest } from "../../topics/request/request.ts";
import { parseBlock, type Report, splitReport } from "../report/report.ts";
import { conditionsOf, type Entry, type Input, type Options, type Snapshot } from "./protocol.ts";
import { withQuestion } from "./questions.ts";

const PIECE_BYTES = 2 ** 20;

export interface Read {
  request: MineRequest;
  source?: Source;
  warnings: Warning[];
}

/** A file that Kedge has written. A report that holds its text has documents. */
export type Saved = { model: Uint8Array } | { report: Report; documents?: Documents };

export async function readSaved({ items }: Input, { runtime }: Context): Promise<Saved | undefined> {
  if (items.length !== 1 || !("blob" in items[0])) return undefined;
  const { name, blob } = items[0];
  const start = await blob.slice(0, 1000).text();
  if (start.startsWith("kedge-model ")) return { model: new Uint8Array(await blob.arrayBuffer()) };
  if (!startsAsReport(start)) return undefined;
  try {
    const { report: json, blocks } = splitReport(await blob.text());
    const report: Report = JSON.parse(json!);
    if (report.contents?.holds !== "text") return { report };
    const documents = new Documents(runtime.limits);
    const layouts = new Map<string, RowLayout>();
    const [{ hasIds }, idColumn] = [report.contents, report.result.diagnostics.input?.idColumn];
    for (const block of blocks) {
      for (const { id, text, metadata, input } of parseBlock(block)) {
        const key = JSON.stringify(input?.names);
        if (input && !layouts.has(key)) {
          layouts.set(key, new RowLayout(null));
          for (const name of input.names) layouts.get(key)!.addColumn(name, { key: name });
        }
        // A position is no id, and would keep the row from being known when its file is dropped again.
        const isPosition = hasIds === undefined ? !idColumn && id === String(documents.length + 1) : !hasIds;
        if (isPosition) documents.positions[documents.length] = Number(id) - 1;
        const row = input && { layout: layouts.get(key)!, cells: input.cells };
        documents.add({ id: isPosition ? undefined : id, text, metadata }, row);
      }
    }
    return { report, documents };
  } catch (cause) {
    throw new KedgeError(
      "damaged-file",
      `${name} is a report of Kedge's that is cut off or damaged; wanted it as it was saved`,
      { cause },
    );
  }
}

/** The form's fields as options. A person's stop words are added to the language's. */
export function optionsOf(
  { where, stopwords, ...fields }: Options,
  { runtime }: Context,
): ReturnType<typeof optionsFromText> {
  const words = stopwords && { language: "auto", stopwords: stopwords.split(/[\s,;]+/).filter(Boolean).join() };
  const conditions = conditionsOf(where).map((condition): [string, string] => ["where", condition]);
  return optionsFromText([...Object.entries({ ...words, ...fields }), ...conditions], runtime.limits);
}

export class InputReader {
  #kept = new Map<string, Read>();

  /**
   * The documents of all the sources as one request, with no row twice. `last` has those that the last source added, and
   * `known` counts its others. Counts cannot be joined, so the last source then stands alone.
   */
  async readAll(
    sources: Snapshot["sources"],
    inputs: Input[],
    context: Context,
  ): Promise<Read & { last: Read; known: number }> {
    const [reads, kept] = [[] as Read[], new Map<string, Read>()];
    for (const { input, options, textColumn = reads[0]?.source?.textColumn } of sources) {
      const { read } = optionsOf(options, context);
      const keyFor = (column?: string): string => JSON.stringify([input, read, column]);
      const found = this.#kept.get(keyFor(textColumn)) ??
        await readInput(inputs.find(({ id }) => id === input)!, read, textColumn, context);
      kept.set(keyFor(textColumn), found).set(keyFor(found.source?.textColumn), found);
      reads.push(found);
    }
    this.#kept = kept;
    let last = reads.at(-1)!;
    if (reads.length === 1 || reads.some(({ request }) => !request.documents)) return { ...last, last, known: 0 };
    const { limits } = context.runtime;
    const [documents, held] = [new Documents(limits), new Set<number>()];
    let [own, fresh] = [documents, [] as number[]];
    for (const [at, { request }] of reads.entries()) {
      // The next row just like another has the next number.
      const repeats = new Map<number, number>();
      own = toDocuments(request.documents!, limits);
      const hashes = hashCells({ documents: own })
        .map((hash) => hash + repeats.set(hash, (repeats.get(hash) ?? -1) + 1).get(hash)!);
      fresh = [...hashes.keys()].filter((row) => held.size < held.add(hashes[row]).size || !sources[at].skipsKnown);
      documents.append(own, fresh);
    }
    if (fresh.length < own.length) {
      last = { ...last, request: { documents: new Documents(limits) } };
      (last.request.documents as Documents).append(own, fresh);
    }
    const warnings = reads.flatMap(({ warnings }) => warnings);
    return { request: { documents }, source: reads[0].source, warnings, last, known: own.length - fresh.length };
  }
}

/** Where the options name no text column, the `wanted` one is read if the files have it. */
async function readInput(
  input: Input,
  options: ReadOptions,
  wanted: string | undefined,
  context: Context,
): Promise<Read> {
  const saved = await readSaved(input, context);
  const { name } = input.items[0];
  if (saved) {
    if ("documents" in saved) return { request: { documents: saved.documents }, warnings: [] };
    throw new KedgeError(
      "invalid-request",
      `${name} holds topics and no documents; open it as new work, and add rows to that`,
    );
  }
  const read = async (textColumn = options.textColumn): Promise<Read> => {
    const { request, ...rest } = await readFiles(toFiles(input, context), { ...options, textColumn }, context.runtime)
      .catch(async (error) => Promise.reject(await withQuestion(error, input)));
    return { ...rest, request: parseRequest(request, context.runtime.limits) };
  };
  if (!wanted || options.textColumn) return await read();
  const guess = read();
  const guessed = (await guess.catch(() => undefined))?.source;
  if (guessed && (guessed.textColumn ?? wanted) === wanted) return await guess;
  return await read(wanted).catch(async () => {
    const found = await guess;
    const message = `${name} has no column ${describe(wanted)}, so its text is from ${describe(guessed!.textColumn)}`;
    return { ...found, warnings: [...found.warnings, { code: "other-column", message }] };
  });
}

function toFiles({ items }: Input, { phases }: Context): Parameters<typeof readFiles>[0] {
  const onProgress = phases.start("read");
  const total = items.flatMap((item) => "files" in item ? item.files : item).reduce(
    (sum, { blob }) => sum + blob.size,
    0,
  );
  let done = 0;
  const toFile = ({ name, blob }: Entry): InputFile => ({
    name,
    size: blob.size,
    slice: (start, end) => blob.slice(start, end),
    async *stream() {
      for (let start = 0; start < blob.size; start += PIECE_BYTES) {
        const piece = new Uint8Array(await blob.slice(start, start + PIECE_BYTES).arrayBuffer());
        await onProgress((done += piece.length) / total);
        yield piece;
      }
    },
  });
  return items.map((item) => "files" in item ? { name: item.name, files: item.files.map(toFile) } : toFile(item));
}
