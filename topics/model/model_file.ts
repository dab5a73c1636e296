// The format is set out in docs/models.md. Every release must go on opening the files of every earlier one.
import { fromUint8Array, toUint8Array } from "js-base64";
import * as z from "zod/mini";
import { describe, KedgeError } from "../../core/errors.ts";
import { HIGHEST_LIMITS, type Limits, ValueTally } from "../../core/limits.ts";
import { crc32 } from "../../corpus/bytes/checksum.ts";
import { parseJson } from "../../corpus/formats/json_text.ts";
import { joinParts, partsOf, type TopicModel } from "./topic_model.ts";
import { checkModel, checkModelSize, describeIssue, findMismatch, headerSchema, type Needs } from "./validation.ts";

const VERSION = 3;
const FIRST_LINE = /^kedge-model (\d{1,9})(\r?\n)/;
const NEWLINE = 10;
const CHECKSUM_BYTES = 4;

/** The bytes of a model's file. Throws a `KedgeError` for a model whose file could not be opened again. */
export function saveModel(model: TopicModel): Uint8Array {
  return encodeModel(checkModel(model, HIGHEST_LIMITS, "whole"));
}

/** The same, for a model that a fit has just made. */
export function encodeModel(model: TopicModel): Uint8Array {
  const { method, labels, names, isNamed, origins, vocabulary, text, history } = model;
  const { prevalence, prior, weights } = partsOf(model);
  const parts = model.parts?.topics;
  const header = JSON.stringify({
    method,
    labels,
    names,
    isNamed,
    origins,
    parts,
    prevalence,
    prior,
    text,
    vocabulary,
    history,
  });
  // A model that has nothing of the later versions stays one that earlier releases can open.
  const version = origins || history || parts ? VERSION : names || text?.rules ? 2 : 1;
  const start = new TextEncoder().encode(`kedge-model ${version}\n${header}\n`);
  const end = start.length + weights.byteLength;
  const bytes = new Uint8Array(end + CHECKSUM_BYTES);
  bytes.set(start);
  // WebAssembly, and so Kedge, assumes a little-endian processor.
  bytes.set(new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength), start.length);
  new DataView(bytes.buffer).setUint32(end, crc32(bytes.subarray(0, end)), true);
  return bytes;
}

/** Opens the bytes of a model's file, or the same in base64, as a result's `model` has them. */
export function loadModel(file: Uint8Array | string, source = "The model"): TopicModel {
  return decodeModel(file, HIGHEST_LIMITS, source);
}

/** A model as a request gives it: loaded, as bytes or in base64. */
export function openModel(given: TopicModel | Uint8Array | string, limits: Limits, needs?: Needs): TopicModel {
  return typeof given === "string" || given instanceof Uint8Array
    ? decodeModel(given, limits)
    : checkModel(given, limits, needs);
}

/** Opens a model's file within a job's limits. */
export function decodeModel(file: Uint8Array | string, limits: Limits, source = "The model"): TopicModel {
  const bytes = typeof file === "string" ? fromBase64(file) : file;
  const damaged = (reason: string): KedgeError =>
    new KedgeError("invalid-model", `${source} is cut off or damaged (${reason}); wanted the file as it was saved`);

  const opening = new TextDecoder().decode(bytes.subarray(0, 32));
  const [firstLine, version, lineEnd] = FIRST_LINE.exec(opening) ?? [];
  if (!firstLine || Number(version) === 0) {
    const found = bytes.length === 0
      ? "is empty"
      : `starts with ${describe(typeof file === "string" ? file.slice(0, 32) : opening)}`;
    const wanted = `a model that Kedge saved${typeof file === "string" ? ", in base64" : ""}`;
    throw new KedgeError("invalid-model", `${source} ${found}; wanted ${wanted}, which starts with "kedge-model"`);
  }
  if (Number(version) > VERSION) {
    const message = `${source} has format version ${version}, and this Kedge reads up to ${VERSION}; use a newer Kedge`;
    throw new KedgeError("newer-model", message);
  }
  if (lineEnd !== "\n") throw damaged("its line ends were changed, as if it were text");
  const end = bytes.length - CHECKSUM_BYTES;
  const checksum = new DataView(bytes.buffer, bytes.byteOffset).getUint32(end, true);
  if (checksum !== crc32(bytes.subarray(0, end))) throw damaged("its checksum does not match");

  const start = bytes.indexOf(NEWLINE, firstLine.length) + 1;
  if (start === 0 || start > limits.wholeFileLength) throw damaged("its header does not end");
  let fields: unknown;
  try {
    fields = parseJson(new TextDecoder().decode(bytes.subarray(firstLine.length, start)), "it", new ValueTally(limits));
  } catch (error) {
    throw damaged((error as Error).message);
  }
  const { data: header, error } = z.safeParse(headerSchema, fields);
  if (error) throw damaged(`its header has ${describeIssue(error)}`);
  if ((end - start) % Float32Array.BYTES_PER_ELEMENT !== 0) throw damaged("its last weight is not whole");
  const { parts: topics, ...rest } = header;
  const stored = { ...rest, weights: new Float32Array(new Uint8Array(bytes.subarray(start, end)).buffer) };
  const parts = topics && { ...partsOf(stored), topics };
  const mismatch = findMismatch({ ...stored, parts });
  if (mismatch) throw damaged(mismatch);
  checkModelSize({ ...stored, parts }, limits);
  return parts ? { ...stored, ...joinParts(parts) } : stored;
}

export function toBase64(bytes: Uint8Array): string {
  return fromUint8Array(bytes);
}

/** What is not base64 gives no bytes, and so is no model. */
function fromBase64(text: string): Uint8Array {
  try {
    return toUint8Array(text);
  } catch {
    return new Uint8Array(1);
  }
}
