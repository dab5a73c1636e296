import { closest } from "fastest-levenshtein";
import * as z from "zod/mini";
import type { DocumentInput, MatrixInput, Numbers } from "../corpus/corpus.ts";
import { describe, KedgeError } from "../corpus/errors.ts";
import { type FitOptions, fitOptionsSchema, strings } from "./options.ts";

/** Exactly one of three inputs, and the options. It is also the body of `POST /v1/topics`, and a `.json` input. */
export interface MineRequest extends FitOptions {
  /** Words by words: square, symmetric and non-negative, at any scale. */
  cooccurrence?: MatrixInput;
  /** Documents by words. */
  counts?: MatrixInput;
  documents?: readonly DocumentInput[];
  /** The words of `cooccurrence` or `counts`. Without it, a word is its index. */
  vocabulary?: readonly string[];
}

// Each number is checked where the matrix is read, which is many times quicker than a schema for each.
const numbers = z.custom<Numbers>(
  (value) => Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value),
  { error: "an array of numbers" },
);
const size = z.int({ error: "a whole number" }).check(z.gte(0, { error: "a whole number" }));
const sparse = z.strictObject({
  shape: z.tuple([size, size], { error: "[rows, columns]" }),
  rows: numbers,
  cols: numbers,
  values: numbers,
});
const matrix = z.union([z.array(numbers), sparse], { error: "an array of rows, or { shape, rows, cols, values }" });

const documentObject = z.strictObject({
  id: z.optional(z.union([z.string(), z.number()], { error: "a string or a number" })),
  text: z.optional(z.string({ error: "a string" })),
  tokens: z.optional(strings),
  metadata: z.optional(z.record(z.string(), z.unknown(), { error: "an object" })),
});
const document = z.union([
  z.string(),
  documentObject.check(z.refine(({ text, tokens }) => (text === undefined) !== (tokens === undefined), {
    error: 'one with either "text" or "tokens"',
  })),
], { error: 'a string, or an object with "text" or "tokens"' });

const INPUTS = ["cooccurrence", "counts", "documents"] as const;

const requestSchema = z.strictObject({
  cooccurrence: z.optional(matrix),
  counts: z.optional(matrix),
  documents: z.optional(z.array(document, { error: "an array of documents" })),
  vocabulary: z.optional(strings),
  ...fitOptionsSchema.shape,
}, { error: `an object with one of ${INPUTS.join(", ")}` });

/** Checks the shape of a request, and that its options suit its input. */
export function parseRequest(value: unknown): MineRequest {
  const request: MineRequest = parseWith(requestSchema, value);
  const inputs = INPUTS.filter((input) => request[input] !== undefined);
  if (inputs.length !== 1) {
    const found = inputs.length === 0 ? "no input" : inputs.join(" and ");
    throw new KedgeError("invalid-request", `Found ${found}, wanted exactly one of ${INPUTS.join(", ")}`);
  }
  if (request.documents && request.vocabulary) {
    throw new KedgeError("invalid-request", "Found a vocabulary beside documents; it names the words of a matrix only");
  }
  if (request.stopwords && !request.documents) {
    throw new KedgeError("invalid-option", `\`stopwords\` applies to text, and the input is ${inputs[0]}`);
  }
  for (const option of ["tfidf", "minTf", "minTfidf", "minDf", "maxDf"] as const) {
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
  return request;
}

export function parseOptions(value: unknown): FitOptions {
  return parseWith(fitOptionsSchema, value);
}

function parseWith<Value>(schema: z.ZodMiniType<Value>, value: unknown): Value {
  const { data, error } = z.safeParse(schema, value, { reportInput: true });
  if (!error) return data;
  throw explain(error.issues);
}

function explain(issues: z.core.$ZodIssue[], parents: PropertyKey[] = []): KedgeError {
  // A misspelt key often explains the other complaints.
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...parents, ...issue.path];
  if (issue.code === "invalid_union") {
    const rightKind = issue.errors.find(([first]) => first.code !== "invalid_type" || first.path.length > 0);
    if (rightKind) return explain(rightKind, path);
  }
  const where = path.map((key) => typeof key === "number" ? `[${key}]` : `.${String(key)}`).join("").slice(1);
  if (issue.code === "unrecognized_keys") {
    const [key] = issue.keys;
    const { shape } = path.length === 0 ? requestSchema : path[0] === "documents" ? documentObject : sparse;
    const nearest = closest(key.slice(0, 60), Object.keys(shape));
    const message = `Found the unknown key ${describe(key)}${
      where && ` in ${where}`
    }; the nearest known is "${nearest}"`;
    return new KedgeError("invalid-request", message);
  }
  const isOption = path.length > 0 && Object.hasOwn(fitOptionsSchema.shape, path[0]);
  const subject = isOption ? `\`${String(path[0])}\`` : where || "The request";
  const verb = isOption && path.length > 1 ? "holds" : "is";
  const message = `${subject} ${verb} ${describe(issue.input)}, wanted ${issue.message}`;
  return new KedgeError(isOption ? "invalid-option" : "invalid-request", message);
}
