import type { HonoRequest, MiddlewareHandler } from "hono";
import { Buffer } from "node:buffer";
import { readText } from "../corpus/bytes/decoding.ts";
import { Allowance, GzipReader } from "../corpus/bytes/inflating.ts";
import { describe, KedgeError } from "../corpus/errors.ts";
import type { Format } from "../corpus/formats/parser.ts";
import { type Input, readFiles } from "../corpus/input.ts";
import { parseStopList } from "../corpus/text/languages.ts";
import { optionsFromText } from "../topics/option_text.ts";
import { problem } from "./problem.ts";

const MULTIPART = "multipart/form-data";
/** The types that a body may have, and the format that each means, if it says. */
const TYPES: [RegExp, Format?][] = [
  [/^application\/(?:[\w.-]+\+)?json$/, "json"],
  [/^(?:application|text)\/(?:x-)?(?:ndjson|jsonl|jsonlines|json-lines)$/, "jsonl"],
  // Windows sends a CSV file as Excel's.
  [/^(?:(?:application|text)\/(?:csv|tab-separated-values)|application\/vnd\.ms-excel)$/, "csv"],
  [/^text\/markdown$/, "text"],
  // The form's type is what curl sends when it is told none.
  [/^(?:|text\/plain|application\/(?:octet-stream|x-www-form-urlencoded|(?:x-)?g?zip|x-zip-compressed)|multipart\/form-data)$/],
];

function typeOf(request: HonoRequest): string {
  return request.header("Content-Type")?.split(";")[0].trim().toLowerCase() ?? "";
}

function encodingOf(request: HonoRequest): string {
  return request.header("Content-Encoding")?.toLowerCase().replace(/^x-/, "") || "identity";
}

/** Refuses a body of a type or a compression that cannot be read, before any of it is. */
export const acceptKnownType: MiddlewareHandler = async (context, next) => {
  const type = typeOf(context.req);
  if (!TYPES.some(([pattern]) => pattern.test(type))) {
    const wanted = `application/json, text/csv, text/plain, application/octet-stream or ${MULTIPART}`;
    return problem(415, "unsupported-type", `Content-Type is ${describe(type)}, wanted ${wanted}`);
  }
  const encoding = encodingOf(context.req);
  if (encoding !== "identity" && encoding !== "gzip") {
    const detail = `Content-Encoding is ${describe(encoding)}, wanted gzip or none`;
    return problem(415, "unsupported-encoding", detail, { "Accept-Encoding": "gzip" });
  }
  await next();
};

/**
 * The request in a body, with the options of the query over its own. Inflating stops as soon as it passes `maxBytes`.
 */
export async function readBody(request: HonoRequest, maxBytes: number): Promise<Input> {
  const type = typeOf(request);
  const pairs = [...new URL(request.url).searchParams];
  const bytes = await contentOf(request, maxBytes);
  const allowance = new Allowance(maxBytes);
  if (type === MULTIPART) return await readForm(await toForm(bytes, request), pairs, allowance);

  const charset = /;\s*charset="?([^";\s]+)/i.exec(request.header("Content-Type") ?? "")?.[1];
  const { fit, read } = optionsFromText(charset ? [["encoding", charset], ...pairs] : pairs);
  const likelyFormat = TYPES.find(([pattern]) => pattern.test(type))![1];
  const input = await readFiles([{ name: "The body", stream: () => [bytes] }], read, { likelyFormat, allowance });
  return { ...input, request: { ...input.request, ...fit } };
}

async function contentOf(request: HonoRequest, maxBytes: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(await request.arrayBuffer());
  if (encodingOf(request) !== "gzip") return bytes;
  const allowance = new Allowance(maxBytes);
  allowance.receive(bytes.length);
  const reader = new GzipReader("The body", allowance);
  return Buffer.concat([...reader.push(bytes), ...reader.end()]);
}

function toForm(bytes: Uint8Array, request: HonoRequest): Promise<FormData> {
  const headers = { "Content-Type": request.header("Content-Type")! };
  return new Response(bytes as Uint8Array<ArrayBuffer>, { headers }).formData().catch((cause: Error) => {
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
