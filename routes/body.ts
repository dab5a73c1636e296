import { Buffer } from "node:buffer";
import { KedgeError } from "../core/errors.ts";
import { checkLimit, type Limits } from "../core/limits.ts";
import type { Runtime } from "../core/runtime.ts";
import { readText } from "../corpus/bytes/decoding.ts";
import { Allowance, GzipReader, isGzip } from "../corpus/bytes/inflating.ts";
import { joinBytes } from "../corpus/bytes/pieces.ts";
import { isZip } from "../corpus/bytes/zip.ts";
import { formatBySignature } from "../corpus/formats/detect.ts";
import type { Input } from "../corpus/formats/parser.ts";
import { readFiles, readRecords } from "../corpus/input.ts";
import { parseStopList } from "../corpus/text/languages.ts";
import { optionsFromText, parseSeeds } from "../topics/request/option_text.ts";
import { bareType, formatOfType, MULTIPART } from "./media.ts";
import type { Job } from "./protocol.ts";

/** Reading takes up to about this many times a body's size, for short rows of rare words. */
const READING_FACTOR = 16;
/** Text that is costly to read packs no better than this. */
const PACKING_FACTOR = 3;
/** Deno takes some kilobytes for each. */
const MAX_FORM_PARTS = 2000;

/** About the most memory that reading a body takes. */
export function readingBytes({ body, contentType, isEncoded }: Job): number {
  const mayBePacked = isEncoded || isGzip(body) || isZip(body) || formatBySignature(body) ||
    bareType(contentType) === MULTIPART;
  return READING_FACTOR * body.length * (mayBePacked ? PACKING_FACTOR : 1);
}

/** The request in a body, with the options of the query over its own. */
export async function readBody({ body, query, contentType, isEncoded }: Job, runtime: Runtime): Promise<Input> {
  const { limits } = runtime;
  const pairs = [...new URLSearchParams(query)];
  const bytes = isEncoded ? inflate(body, limits) : body;
  const allowance = new Allowance(limits);
  if (bareType(contentType) === MULTIPART) {
    return await readForm(await toForm(bytes, contentType), pairs, runtime, allowance);
  }

  const charset = /;\s*charset="?([^";\s]+)/i.exec(contentType)?.[1];
  const { fit, read } = optionsFromText(charset ? [["encoding", charset], ...pairs] : pairs, limits);
  const likelyFormat = formatOfType(contentType);
  const input = await readFiles([{ name: "The body", stream: () => [bytes] }], read, runtime, {
    likelyFormat,
    allowance,
  });
  return { ...input, request: { ...input.request, ...fit } };
}

function inflate(bytes: Uint8Array, limits: Limits): Uint8Array<ArrayBuffer> {
  const allowance = new Allowance(limits);
  allowance.receive(bytes.length);
  const reader = new GzipReader("The body", allowance);
  return joinBytes([...reader.push(bytes), ...reader.end()]);
}

function toForm(bytes: Uint8Array<ArrayBuffer>, contentType: string): Promise<FormData> {
  const boundary = /;\s*boundary="?([\w'()+,./:=? -]{1,70})/i.exec(contentType)?.[1].trimEnd();
  if (!boundary) throw new KedgeError("invalid-request", `Content-Type is ${MULTIPART} with no boundary, wanted one`);
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let parts = 0, at = -1; (at = content.indexOf(`--${boundary}`, at + 1)) >= 0; parts++) {
    checkLimit(parts, MAX_FORM_PARTS, "parts or more in the form", "; put the files in a zip");
  }
  return new Response(bytes, { headers: { "Content-Type": `${MULTIPART}; boundary="${boundary}"` } }).formData().catch(
    (cause: Error) => {
      throw new KedgeError("invalid-request", `The body is not a whole ${MULTIPART}: ${cause.message}`, { cause });
    },
  );
}

/** The files called `vocab`, `stopwords`, `seeds`, `metadata` and `model` are those; any other is input. */
async function readForm(
  form: FormData,
  query: [string, string][],
  runtime: Runtime,
  allowance: Allowance,
): Promise<Input> {
  const files: File[] = [];
  const fields: [string, string][] = [];
  const parts: { vocab?: File; stopwords?: File; seeds?: File; metadata?: File; model?: File | string } = {};
  for (const [key, value] of form) {
    if (key === "model") parts.model = value;
    else if (typeof value === "string") fields.push([key, value]);
    else if (key === "vocab" || key === "stopwords" || key === "seeds" || key === "metadata") parts[key] = value;
    else files.push(value);
  }
  const { fit, read } = optionsFromText([...fields, ...query], runtime.limits);
  const { vocab, stopwords, seeds, metadata, model } = parts;
  const textOf = async (file: File): Promise<string> =>
    readText(await file.bytes(), file.name, allowance, read.encoding);
  if (stopwords) fit.stopwords = parseStopList(await textOf(stopwords));
  if (seeds) fit.seeds = parseSeeds(await textOf(seeds), seeds.name, runtime.limits);
  const input = await readFiles(files, read, runtime, { vocab, allowance });
  const withModel = model !== undefined && { model: typeof model === "string" ? model : await model.bytes() };
  const table = metadata && await readRecords(metadata, runtime, read, allowance);
  return {
    ...input,
    request: { ...input.request, ...fit, ...withModel, ...table && { metadata: table.records } },
    warnings: [...input.warnings, ...table?.warnings ?? []],
  };
}
