// A multipart form, as RFC 7578 has it.
import { Buffer } from "node:buffer";
import { KedgeError } from "../../core/errors.ts";
import { checkLimit } from "../../core/limits.ts";
import type { Runtime } from "../../core/runtime.ts";
import { readText } from "../../corpus/bytes/decoding.ts";
import type { InputFile } from "../../corpus/bytes/file_bytes.ts";
import type { Allowance } from "../../corpus/bytes/inflating.ts";
import type { Input } from "../../corpus/formats/parser.ts";
import { readFiles, readRecords } from "../../corpus/input.ts";
import { parseKeepList } from "../../corpus/text/keep_list.ts";
import { parseStopList } from "../../corpus/text/languages.ts";
import { optionsFromText, parseSeeds } from "../../topics/request/option_text.ts";
import { bareType, charsetOf, formatOfMediaType, MULTIPART } from "../media.ts";

/** Deno takes some kilobytes for each. */
const MAX_PARTS = 2000;

export async function toForm(bytes: Uint8Array<ArrayBuffer>, contentType: string): Promise<FormData> {
  const boundary = /;\s*boundary="?([\w'()+,./:=? -]{1,70})/i.exec(contentType)?.[1].trimEnd();
  if (!boundary) throw new KedgeError("invalid-request", `Content-Type is ${MULTIPART} with no boundary, wanted one`);
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let parts = 0, at = -1; (at = content.indexOf(`--${boundary}`, at + 1)) >= 0; parts++) {
    checkLimit(parts, MAX_PARTS, "parts or more in the form", "; put the files in a zip");
  }
  const notWhole = (reason: string): KedgeError =>
    new KedgeError("invalid-request", `The body is not a whole ${MULTIPART}: ${reason}`);
  // Deno would give the parts that are whole, and say nothing of the rest.
  if (content.lastIndexOf(`\r\n--${boundary}--`) < 0) throw notWhole("its closing boundary is missing; send it again");
  const headers = { "Content-Type": `${MULTIPART}; boundary="${boundary}"` };
  return await new Response(bytes, { headers }).formData().catch(({ message }: Error) => {
    throw notWhole(message);
  });
}

/** A part, with what its own `Content-Type` says of it. */
function declared(file: File): InputFile {
  return Object.assign(file, { encoding: charsetOf(file.type), likelyFormat: formatOfMediaType(bareType(file.type)) });
}

/** A browser sends a file input that was left unfilled with `filename=""`, which some versions of Deno take for text. */
function isUnfilled(key: string, value: File | string): boolean {
  if (typeof value !== "string") return value.name === "" && value.size === 0;
  return value === "" && ["file", "vocab", "stopwords", "keep", "seeds", "metadata", "model"].includes(key);
}

/** The files called `vocab`, `stopwords`, `keep`, `seeds`, `metadata` and `model` are those; any other is input. */
export async function readForm(
  form: FormData,
  query: [string, string][],
  runtime: Runtime,
  allowance: Allowance,
): Promise<Input> {
  const files: InputFile[] = [];
  const fields: [string, string][] = [];
  const parts: { vocab?: File; stopwords?: File; keep?: File; seeds?: File; metadata?: File; model?: File | string } =
    {};
  for (const [key, value] of form) {
    if (isUnfilled(key, value)) continue;
    if (key === "model") parts.model = value;
    else if (typeof value === "string") fields.push([key, value]);
    else if (key === "vocab" || key === "stopwords" || key === "keep" || key === "seeds" || key === "metadata") {
      parts[key] = value;
    } else files.push(declared(value));
  }
  const [pairs, ids] = takeModelId([...fields, ...query]);
  const { fit, read } = optionsFromText(pairs, runtime.limits);
  const { vocab, stopwords, keep, seeds, metadata, model } = parts;
  const textOf = async (file: File): Promise<string> =>
    readText(await file.bytes(), file.name, allowance, read.encoding ?? charsetOf(file.type));
  if (stopwords) fit.stopwords = parseStopList(await textOf(stopwords));
  if (keep) fit.keep = parseKeepList(await textOf(keep));
  if (seeds) fit.seeds = parseSeeds(await textOf(seeds), seeds.name, runtime.limits);
  const input = await readFiles(files, read, runtime, { vocab, allowance });
  const withModel = model !== undefined && { model: typeof model === "string" ? model : await model.bytes() };
  const table = metadata && await readRecords(declared(metadata), runtime, read, allowance);
  return {
    ...input,
    request: { ...input.request, ...fit, ...ids, ...withModel, ...table && { metadata: table.records } },
    warnings: [...input.warnings, ...table?.warnings ?? []],
  };
}

/** Parts the options from `modelId`, which is the service's own. */
export function takeModelId(pairs: [string, string][]): [[string, string][], { modelId?: string }] {
  const found = pairs.findLast(([key]) => key === "modelId");
  return [pairs.filter(([key]) => key !== "modelId"), found ? { modelId: found[1] } : {}];
}
