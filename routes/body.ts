import { Buffer } from "node:buffer";
import { readText } from "../corpus/bytes/decoding.ts";
import { Allowance, GzipReader } from "../corpus/bytes/inflating.ts";
import { KedgeError } from "../corpus/errors.ts";
import { type Input, readFiles } from "../corpus/input.ts";
import { parseStopList } from "../corpus/text/languages.ts";
import { optionsFromText } from "../topics/option_text.ts";
import type { Job } from "./job.ts";
import { bareType, formatOfType, MULTIPART } from "./media.ts";

/** The request in a body, with the options of the query over its own. */
export async function readBody({ body, query, contentType, isGzip }: Job): Promise<Input> {
  const pairs = [...new URLSearchParams(query)];
  const bytes = isGzip ? inflate(body) : body;
  const allowance = new Allowance();
  if (bareType(contentType) === MULTIPART) return await readForm(await toForm(bytes, contentType), pairs, allowance);

  const charset = /;\s*charset="?([^";\s]+)/i.exec(contentType)?.[1];
  const { fit, read } = optionsFromText(charset ? [["encoding", charset], ...pairs] : pairs);
  const likelyFormat = formatOfType(contentType);
  const input = await readFiles([{ name: "The body", stream: () => [bytes] }], read, { likelyFormat, allowance });
  return { ...input, request: { ...input.request, ...fit } };
}

function inflate(bytes: Uint8Array): Uint8Array<ArrayBuffer> {
  const allowance = new Allowance();
  allowance.receive(bytes.length);
  const reader = new GzipReader("The body", allowance);
  return Buffer.concat([...reader.push(bytes), ...reader.end()]);
}

function toForm(bytes: Uint8Array<ArrayBuffer>, contentType: string): Promise<FormData> {
  return new Response(bytes, { headers: { "Content-Type": contentType } }).formData().catch((cause: Error) => {
    throw new KedgeError("invalid-request", `The body is not a whole ${MULTIPART}: ${cause.message}`, { cause });
  });
}

/** The files called `vocab`, `stopwords` and `model` are those; any other is input. A field is an option. */
async function readForm(form: FormData, query: [string, string][], allowance: Allowance): Promise<Input> {
  const files: File[] = [];
  const fields: [string, string][] = [];
  const parts: { vocab?: File; stopwords?: File; model?: File | string } = {};
  for (const [key, value] of form) {
    if (key === "model") parts.model = value;
    else if (typeof value === "string") fields.push([key, value]);
    else if (key === "vocab" || key === "stopwords") parts[key] = value;
    else files.push(value);
  }
  const { fit, read } = optionsFromText([...fields, ...query]);
  const { vocab, stopwords, model } = parts;
  if (stopwords) {
    fit.stopwords = parseStopList(readText(await stopwords.bytes(), stopwords.name, read.encoding, allowance));
  }
  const input = await readFiles(files, read, { vocab, allowance });
  const withModel = model !== undefined && { model: typeof model === "string" ? model : await model.bytes() };
  return { ...input, request: { ...input.request, ...fit, ...withModel } };
}
