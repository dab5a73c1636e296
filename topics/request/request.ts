import { closest } from "fastest-levenshtein";
import * as z from "zod/mini";
import { describe, KedgeError } from "../../core/errors.ts";
import { checkLimit, type Limits } from "../../core/limits.ts";
import type { DocumentInput, MatrixInput, Metadata, Numbers } from "../../corpus/corpus.ts";
import { isObject } from "../../corpus/formats/json_text.ts";
import type { ReadOptions } from "../../corpus/formats/parser.ts";
import { Documents } from "../../corpus/text/documents.ts";
import { Shards } from "../../solvers/matrix/shards.ts";
import { listOf, strings } from "./fields.ts";
import {
  type FitOptions,
  fitOptionsSchema,
  QUESTIONS,
  questionsShape,
  readOptionsSchema,
  type Seed,
  seedSchema,
  teachOptionsSchema,
} from "./options.ts";

/** Exactly one of three inputs, and the options. It is also the body of `POST /v1/topics`, and a `.json` input. */
export interface MineRequest extends FitOptions {
  /** Words by words: square, symmetric and non-negative, at any scale. */
  cooccurrence?: MatrixInput;
  /** Documents by words, or what `readInput` has set aside. */
  counts?: MatrixInput | Shards;
  /** A list, or what `readInput` has read. */
  documents?: readonly DocumentInput[] | Documents;
  /** The words of `cooccurrence` or `counts`. Without it, a word is its index. */
  vocabulary?: readonly string[];
  /** The ids of the rows of `counts`. */
  ids?: readonly (string | number)[];
  /** The rows of a table, which are joined to the documents by the field that holds their ids. */
  metadata?: readonly Metadata[];
}

/** A model, and either documents or counts. It is also the body of `POST /v1/infer`. */
export interface InferRequest
  extends
    Pick<MineRequest, "documents" | "counts" | "vocabulary" | "ids" | "metadata" | "encoder" | "labels">,
    Pick<FitOptions, typeof QUESTIONS[number]> {
  /** A `TopicModel`, or the bytes of its file, or those in base64. It is checked when it is opened. */
  model: object | string;
}

/** How the checks that are functions are described in JSON Schema. */
export const jsonSchemaHints = z.registry<Record<string, unknown>>();

// Each number is checked where the matrix is read, which is many times quicker than a schema for each.
const numbers = z.custom<Numbers>(
  (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value),
  { error: "an array of numbers" },
).register(jsonSchemaHints, { type: "array", items: { type: "number", minimum: 0 } });
const vector = z.clone(numbers).register(jsonSchemaHints, { type: "array", items: { type: "number" } });
const size = z.int({ error: "a whole number" }).check(z.gte(0, { error: "a whole number" }));
const sparse = z.strictObject({
  shape: z.tuple([size, size], { error: "[rows, columns]" }),
  rows: numbers,
  cols: numbers,
  values: numbers,
});
const MATRIX = "an array of rows, or { shape, rows, cols, values }";
const matrix = z.union([listOf(numbers, "an array of rows"), sparse], { error: MATRIX });

const id = z.union([z.string(), z.number()], { error: "a string or a number" });
const fields = z.custom<Metadata>(isObject, { error: "an object" }).register(jsonSchemaHints, { type: "object" });
const documentObject = z.strictObject({
  id: z.nullish(id),
  text: z.nullish(z.string({ error: "a string" })),
  tokens: z.optional(strings),
  vector: z.nullish(vector),
  metadata: z.nullish(fields),
});
const document = z.union([
  z.string(),
  documentObject.check(z.refine(({ text, tokens }) => (text === undefined) !== (tokens === undefined), {
    error: 'one with either "text" or "tokens"',
  }))
    // The reader of a body has made its other fields metadata before this check.
    .register(jsonSchemaHints, { additionalProperties: true }),
], { error: 'a string, or an object with "text" or "tokens"' });

// No JSON is one of these.
const alreadyRead = z.instanceof(Documents).register(jsonSchemaHints, { not: {} });
const setAside = z.instanceof(Shards).register(jsonSchemaHints, { not: {} });

const collectionShape = {
  counts: z.optional(z.union([...matrix.def.options, setAside], { error: MATRIX })),
  documents: z.optional(
    z.union([listOf(document, "an array of documents"), alreadyRead], { error: "an array of documents" }),
  ),
  vocabulary: z.optional(strings),
  ids: z.optional(listOf(id, "an array of ids")),
  metadata: z.optional(listOf(fields, "an array of objects, each with a document's id", isObject)),
};

const INPUTS = ["cooccurrence", "counts", "documents"] as const;

export const requestSchema = z.strictObject({
  cooccurrence: z.optional(matrix),
  ...collectionShape,
  ...fitOptionsSchema.shape,
}, { error: `an object with one of ${INPUTS.join(", ")}` });

export const inferSchema = z.strictObject({
  model: z.custom<InferRequest["model"]>(
    (value) =>
      typeof value === "string" || value instanceof Uint8Array ||
      (isObject(value) && value.weights instanceof Float32Array),
    { error: "a saved model, in base64" },
  ).register(jsonSchemaHints, { type: "string", contentEncoding: "base64" }),
  ...collectionShape,
  ...questionsShape,
  encoder: fitOptionsSchema.shape.encoder,
  labels: fitOptionsSchema.shape.labels,
}, { error: "an object with a model and documents" });

/** The one input that a request has. */
function inputOf(request: MineRequest, allowed: readonly (typeof INPUTS[number])[]): string {
  const inputs = allowed.filter((input) => request[input] !== undefined);
  if (inputs.length !== 1) {
    const found = inputs.length === 0 ? "no input" : inputs.join(" and ");
    throw new KedgeError("invalid-request", `Found ${found}, wanted exactly one of ${allowed.join(", ")}`);
  }
  if (request.documents && request.vocabulary) {
    throw new KedgeError("invalid-request", "Found a vocabulary beside documents; it names the words of a matrix only");
  }
  if (request.ids && !request.counts) {
    throw new KedgeError("invalid-request", `Found ids beside ${inputs[0]}; they name the rows of counts only`);
  }
  for (const option of [...QUESTIONS, "labels"] as const) {
    if (!request[option]?.length || request.documents) continue;
    const message = `\`${option}\` needs documents with metadata, and the input is ${inputs[0]}`;
    throw new KedgeError("invalid-option", message);
  }
  if (request.unit && !request.by?.length) {
    throw new KedgeError("invalid-option", "`unit` goes with `by`, whose intervals and findings it changes");
  }
  if (request.metadata && !request.documents) {
    throw new KedgeError("invalid-option", `\`metadata\` is joined to documents, and the input is ${inputs[0]}`);
  }
  return inputs[0];
}

export function parseInferRequest(value: unknown): InferRequest {
  if (isObject(value) && "cooccurrence" in value) {
    throw new KedgeError(
      "invalid-request",
      "Found a co-occurrence matrix, which has no documents; wanted text or counts",
    );
  }
  const request = parseWith(inferSchema, value);
  inputOf(request, ["counts", "documents"]);
  return request;
}

/** Checks the shape of a request, and that its options suit its input. */
export function parseRequest(value: unknown, limits: Limits): MineRequest {
  const request: MineRequest = parseWith(requestSchema, value);
  const input = inputOf(request, INPUTS);
  if (request.topics !== "auto") checkLimit(request.topics ?? 0, limits.topics, "topics asked for");
  for (const option of ["stopwords", "keep", "language", "meaning", "encoder"] as const) {
    if (request[option] && !request.documents) {
      throw new KedgeError("invalid-option", `\`${option}\` applies to text, and the input is ${input}`);
    }
  }
  if (request.cooccurrence && request.include?.includes("documents")) {
    throw new KedgeError("invalid-option", "`include` asks for documents, and a co-occurrence matrix has none");
  }
  if (request.cooccurrence && request.include?.includes("stability")) {
    const message = "`include` asks for stability, which resamples the documents, and a co-occurrence matrix has none";
    throw new KedgeError("invalid-option", message);
  }
  for (const option of ["sample", "tfidf", "minTf", "minTfidf", "minDf", "maxDf"] as const) {
    if (request.cooccurrence && request[option]) {
      throw new KedgeError("invalid-option", `\`${option}\` needs documents or counts, and the input is cooccurrence`);
    }
  }
  if (request.tfidf && request.method !== "classic") {
    throw new KedgeError(
      "invalid-option",
      "`tfidf` belongs to the classic method; leave it out, or set `method` to classic",
    );
  }
  if (request.method === "classic" && (request.meaning || request.encoder || request.labels)) {
    throw new KedgeError(
      "invalid-option",
      "`meaning` and `labels` belong to the refined method; leave out one or the other",
    );
  }
  if (
    request.labels && (request.topics === "auto" || request.seeds?.length || request.include?.includes("stability"))
  ) {
    throw new KedgeError(
      "invalid-option",
      "`labels` sets the topics, so leave out `seeds`, stability and `topics` auto",
    );
  }
  if (request.seeds?.length) checkSeeds(request.seeds, request, limits);
  return request;
}

export function checkSeeds(seeds: readonly Seed[], { method, topics }: FitOptions, limits: Limits): void {
  const refuse = (problem: string): KedgeError => new KedgeError("invalid-option", `\`seeds\` ${problem}`);
  if (method === "classic") throw refuse("belongs to the refined method; leave it out, or set `method` to refined");
  checkLimit(seeds.length, limits.topics, "seeded topics");
  checkLimit(
    seeds.reduce((total, { words = [], description = "" }) => total + words.join(" ").length + description.length, 0),
    limits.seedLength,
    "characters of seeds",
  );
  if (typeof topics === "number" && topics < seeds.length) {
    throw refuse(`has ${seeds.length} topics, but \`topics\` is ${topics}; wanted it ${seeds.length} or more`);
  }
  const names = new Set<string>();
  seeds.forEach(({ name, words, description }, topic) => {
    if (!words?.length && !description) {
      throw refuse(`has no words for ${name ? describe(name) : `topic ${topic}`}; wanted one or more`);
    }
    if (name === undefined) return;
    if (names.has(name.trim())) throw refuse(`has the name ${describe(name)} twice; wanted each topic once`);
    names.add(name.trim());
  });
}

export function parseOptions(value: unknown): FitOptions {
  return parseWith(fitOptionsSchema, value);
}

export function parseReadOptions(value: unknown): ReadOptions {
  return parseWith(readOptionsSchema, value);
}

export function parseWith<Value>(schema: z.ZodMiniType<Value> & { shape: object }, value: unknown): Value {
  const { data, error } = z.safeParse(schema, value, { reportInput: true });
  if (!error) return data;
  throw explain(error.issues, schema);
}

function explain(issues: z.core.$ZodIssue[], schema: { shape: object }, parents: PropertyKey[] = []): KedgeError {
  // A misspelt key often explains the other complaints.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...parents, ...issue.path];
  if (issue.code === "invalid_union") {
    const rightKind = issue.errors.find(([first]) => first.code !== "invalid_type" || first.path.length > 0);
    if (rightKind) return explain(rightKind, schema, path);
  }
  const where = path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("").slice(1);
  if (issue.code === "unrecognized_keys") {
    const [key] = issue.keys;
    const { shape } = path.length === 0
      ? schema
      : path[0] === "documents"
      ? documentObject
      : path[0] === "seeds"
      ? seedSchema
      : sparse;
    const nearest = closest(key.slice(0, 60), Object.keys(shape));
    const message = `Found the unknown key ${describe(key)}${
      where && ` in ${where}`
    }; the nearest known is "${nearest}"`;
    return new KedgeError("invalid-request", message);
  }
  const isOption = [fitOptionsSchema, teachOptionsSchema, readOptionsSchema].some(({ shape }) =>
    Object.hasOwn(shape, path[0])
  );
  const subject = isOption ? `\`${String(path[0])}\`` : where || "The request";
  const verb = isOption && path.length > 1 ? "holds" : "is";
  const message = `${subject} ${verb} ${describe(issue.input)}, wanted ${issue.message}`;
  return new KedgeError(isOption ? "invalid-option" : "invalid-request", message);
}
