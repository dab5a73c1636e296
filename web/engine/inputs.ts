// From what a person dropped to requests. What has been read is kept, so a refit need not read it again.
import { startsAsReport } from "../../corpus/formats/own_files.ts";
import { KedgeError, type Warning } from "../../core/errors.ts";
import type { InputFile } from "../../corpus/folders.ts";
import type { Source } from "../../corpus/formats/parser.ts";
import { readFiles } from "../../corpus/input.ts";
import { Documents, toDocuments } from "../../corpus/text/documents.ts";
import type { Context } from "../../topics/context.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import { type MineRequest, parseRequest } from "../../topics/request/request.ts";
import { parseBlock, type Report, splitReport } from "../report/report.ts";
import type { Entry, Input, Options, Snapshot } from "./protocol.ts";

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
    for (const block of blocks) {
      for (const { id, text, metadata } of parseBlock(block)) documents.add({ id, text, metadata });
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

export class InputReader {
  #kept = new Map<string, Read>();

  async read(input: Input, options: Options, context: Context): Promise<Read> {
    const { read } = optionsFromText(Object.entries(options), context.runtime.limits);
    const key = JSON.stringify([input.id, read]);
    if (!this.#kept.has(key)) {
      for (const other of this.#kept.keys()) if (other.includes(input.id)) this.#kept.delete(other);
      const saved = await readSaved(input, context);
      if (saved && !("documents" in saved && saved.documents)) {
        const message = `${
          input.items[0].name
        } holds topics and no documents; open it from the start page, and add rows to it there`;
        throw new KedgeError("invalid-request", message);
      }
      const { request, ...rest } = saved
        ? { request: { documents: saved.documents }, warnings: [] }
        : await readFiles(toFiles(input, context), read, context.runtime);
      this.#kept.set(key, { ...rest, request: parseRequest(request, context.runtime.limits) });
    }
    return this.#kept.get(key)!;
  }

  /** The documents of all the sources as one request. Counts cannot be joined, so the last source then stands alone. */
  async readAll(sources: Snapshot["sources"], inputs: Input[], context: Context): Promise<Read> {
    for (const key of this.#kept.keys()) if (!inputs.some(({ id }) => key.includes(id))) this.#kept.delete(key);
    const reads: Read[] = [];
    for (const { input, options } of sources) {
      reads.push(await this.read(inputs.find(({ id }) => id === input)!, options, context));
    }
    if (reads.length === 1 || reads.some(({ request }) => !request.documents)) return reads.at(-1)!;
    const { limits } = context.runtime;
    const documents = new Documents(limits);
    for (const { request } of reads) documents.append(toDocuments(request.documents!, limits));
    return { request: { documents }, source: reads[0].source, warnings: reads.flatMap(({ warnings }) => warnings) };
  }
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
