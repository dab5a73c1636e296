// The one reader and writer of model files, whose format is set out in docs/models.md. It opens every version, and nothing
// else knows that there are several.
import { fromUint8Array, toUint8Array } from "js-base64";
import * as z from "zod/mini";
import { describe, KedgeError, megabytes } from "../../core/errors.ts";
import { checkLimit, HIGHEST_LIMITS, type Limits, ValueTally } from "../../core/limits.ts";
import { crc32 } from "../../corpus/bytes/checksum.ts";
import { isObject, parseJson } from "../../corpus/formats/json_text.ts";
import { estimateHistory } from "./estimated_history.ts";
import { joinParts, type TopicModel } from "./topic_model.ts";
import { findMismatch, headerSchema } from "./validation.ts";

const VERSION = 4;
const FIRST_LINE = /^kedge-model (\d{1,9})(\r?\n)/;
const NEWLINE = 10;
const CHECKSUM_BYTES = 4;

/** The bytes of a model's file. Throws a `KedgeError` for a model whose file could not be opened again. */
export function saveModel(model: TopicModel): Uint8Array {
  return encodeModel(openModel(model, HIGHEST_LIMITS));
}

/** The same, for a model that a fit has just made. */
export function encodeModel(model: TopicModel): Uint8Array<ArrayBuffer> {
  const { weights } = model.parts ?? model;
  const start = new TextEncoder().encode(`kedge-model ${VERSION}\n${JSON.stringify(headerOf(model))}\n`);
  const end = start.length + weights.byteLength;
  const bytes = new Uint8Array(end + CHECKSUM_BYTES);
  bytes.set(start);
  // WebAssembly, and so Kedge, assumes a little-endian processor.
  bytes.set(new Uint8Array(weights.buffer, weights.byteOffset, weights.byteLength), start.length);
  new DataView(bytes.buffer).setUint32(end, crc32(bytes.subarray(0, end)), true);
  return bytes;
}

/** Where topics have been merged, a file has the numbers of their parts. */
function headerOf(model: TopicModel): object {
  const { method, names, origins, parts, text, meaning, vocabulary, history } = model;
  const { prevalence, prior } = parts ?? model;
  const rest = { text: byKey(text), meaning: byKey(meaning), vocabulary, history: byKey(history) };
  return { method, names, origins, parts: parts?.topics, prevalence, prior, ...rest };
}

/** So that equal models are equal bytes, however they were made. */
function byKey(value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.keys(value).sort().map((key) => [key, byKey(value[key])])) : value;
}

/** Opens the bytes of a model's file, or the same in base64, as a result's `model` has them. */
export function loadModel(file: Uint8Array | string, source = "The model"): TopicModel {
  return decodeModel(file, HIGHEST_LIMITS, source);
}

/** A model as a request gives it: as bytes, in base64, or as an object, which a program may have built or changed. */
export function openModel(given: object | string, limits: Limits): TopicModel {
  if (typeof given === "string" || given instanceof Uint8Array) return decodeModel(given, limits);
  const unsound = (flaw: string): KedgeError =>
    new KedgeError("invalid-model", `The model is not sound (${flaw}); wanted one as loadModel gives it`);
  const model = given as TopicModel;
  const weights = (model?.parts ?? model)?.weights;
  if (!(weights instanceof Float32Array)) throw unsound("its weights are no Float32Array");
  return toModel(headerOf(model), weights, limits, unsound);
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
  if ((end - start) % Float32Array.BYTES_PER_ELEMENT !== 0) throw damaged("its last weight is not whole");
  const weights = new Float32Array(new Uint8Array(bytes.subarray(start, end)).buffer);
  if (Number(version) === VERSION || !isObject(fields)) return toModel(fields, weights, limits, damaged);
  return withNamings(toModel({ names: fields.labels, ...fields }, weights, limits, damaged), fields);
}

/**
 * Up to version 3, each topic had a one-word label beside its name, and in version 1 in place of it. A name of Kedge's
 * own was the label or a list of the model's words, in a model that did not say that it `isNamed`.
 */
function withNamings(model: TopicModel, { labels, isNamed }: Record<string, unknown>): TopicModel {
  const known = new Set(model.vocabulary);
  const origins = model.names.map((name, topic) => {
    const words = name.replace(/(?: \(\d+\))+$/, "").split(", ");
    const isOwn = words[0] !== name || !Array.isArray(labels) || name === labels[topic];
    return {
      ...model.origins[topic],
      ...!isNamed && isOwn && words.every((word) => known.has(word)) && { naming: { name, words } },
    };
  });
  return { ...model, origins };
}

/** Checks a header against its weights. Versions 1 and 2 have no origins and no history, and nor need a program's model. */
function toModel(fields: unknown, weights: Float32Array, limits: Limits, refuse: (flaw: string) => Error): TopicModel {
  const { data: header, error } = z.safeParse(headerSchema, fields);
  if (error) throw refuse(`it has a wrong or missing ${error.issues[0].path.join(".") || "header"}`);
  const mismatch = findMismatch(header, weights);
  if (mismatch) throw refuse(mismatch);
  const { parts, prevalence, prior, meaning, ...rest } = header;
  checkLimit(prior.length, limits.topics, "topics in the model");
  checkLimit(header.vocabulary.length, limits.words, "words in the model");
  return {
    ...rest,
    ...meaning && { meaning },
    ...joinParts({ topics: parts ?? [...prior.keys()], prevalence, prior, weights }),
    origins: header.origins ??
      header.names.map((name) => ({ anchor: name.split(", ")[0], anchorScore: 0, coherence: null })),
    history: header.history ?? estimateHistory({ prevalence, prior, weights }),
  };
}

/** As a result has it. By default, it may be the largest whose base64 is no longer than a string may be. */
export function modelInBase64(model: TopicModel, most = HIGHEST_LIMITS.wholeFileLength * 3 / 4): string {
  const file = encodeModel(model);
  if (file.length <= most) return fromUint8Array(file);
  const found = `The model takes ${megabytes(file.length)}, and the limit is ${megabytes(most)}`;
  throw new KedgeError("too-large", `${found}; lower \`maxVocab\` or \`topics\`, or save it from the command line`);
}

/** What is not base64 gives no bytes, and so is no model. */
function fromBase64(text: string): Uint8Array {
  try {
    return toUint8Array(text);
  } catch {
    return new Uint8Array(1);
  }
}
