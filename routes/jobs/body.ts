import { KedgeError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import type { Runtime } from "../../core/runtime.ts";
import { Allowance, GzipReader, isGzip } from "../../corpus/bytes/inflating.ts";
import { joinBytes } from "../../corpus/bytes/pieces.ts";
import type { Input } from "../../corpus/formats/parser.ts";
import { readFiles } from "../../corpus/input.ts";
import { optionsFromText } from "../../topics/request/option_text.ts";
import { bareType, charsetOf, formatOfType, MULTIPART } from "../media.ts";
import type { Job } from "../protocol.ts";
import { readForm, takeModelId, toForm } from "./form.ts";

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
  return joinBytes([...new GzipReader("The body", allowance).push(bytes, true)]);
}
