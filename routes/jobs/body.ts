import { KedgeError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import type { Runtime } from "../../core/runtime.ts";
import { Allowance, GzipReader, isGzip } from "../../corpus/bytes/inflating.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import { isZip } from "../../corpus/bytes/zip.ts";
import { formatBySignature } from "../../corpus/formats/detect.ts";
import type { Input } from "../../corpus/formats/parser.ts";
import { readFiles } from "../../corpus/input.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import { bareType, charsetOf, formatOfType, MULTIPART } from "../media.ts";
import type { Job } from "../protocol.ts";
import { readForm, takeModelId, toForm } from "./form.ts";

/** Reading takes up to about this many times a body's size, for short rows of rare words. */
const READING_FACTOR = 16;
/** Text that is costly to read packs no better than this. */
const PACKING_FACTOR = 3;

/** About the most memory that reading a body takes. */
export function readingBytes(job: Job): number {
  return READING_FACTOR * job.body.length * (mayBePacked(job) ? PACKING_FACTOR : 1);
}

function mayBePacked({ body, contentType, isEncoded }: Job): boolean {
  return isEncoded || isGzip(body) || isZip(body) || !!formatBySignature(body) || bareType(contentType) === MULTIPART;
}

/** The request in a body, with the options of the query over its own. */
export async function readBody(job: Job, runtime: Runtime): Promise<Input> {
  const { query, contentType } = job;
  const { limits } = runtime;
  const pairs = [...new URLSearchParams(query)];
  const bytes = bodyBytes(job, limits);
  const allowance = new Allowance(limits);
  if (bareType(contentType) === MULTIPART) {
    return await readForm(await toForm(bytes, contentType), pairs, runtime, allowance);
  }

  const charset = charsetOf(contentType);
  const [options, ids] = takeModelId(pairs);
  const { fit, read } = optionsFromText(charset ? [["encoding", charset], ...options] : options, limits);
  const likelyFormat = formatOfType(contentType);
  const input = await readFiles([{ name: "The body", stream: () => [bytes] }], read, runtime, {
    likelyFormat,
    allowance,
  });
  return { ...input, request: { ...input.request, ...fit, ...ids } };
}

/** With its `Content-Encoding` undone. */
export function bodyBytes({ body: bytes, isEncoded }: Job, limits: Limits): Uint8Array<ArrayBuffer> {
  if (!isEncoded) return bytes;
  if (!isGzip(bytes)) {
    throw new KedgeError("invalid-gzip", "Content-Encoding is gzip, but the body does not start as gzip");
  }
  const allowance = new Allowance(limits);
  allowance.receive(bytes.length);
  const reader = new GzipReader("The body", allowance);
  return joinBytes([...reader.push(bytes), ...reader.end()]);
}
