import * as z from "zod/mini";
import { KedgeError } from "../../core/errors.ts";
import { isObject } from "../../corpus/formats/json_text.ts";
import { WORD_OPTIONS } from "../model/topic_model.ts";
import { type FitOptions, fitOptionsSchema, QUESTIONS } from "../request/options.ts";
import { type InferRequest, inferSchema, parseInferRequest, parseOptions } from "../request/request.ts";

/** The options of a fit that an update takes too. The model has settled the others. */
export const UPDATE_OPTIONS = [
  ...QUESTIONS,
  "encoder",
  "words",
  "include",
  "backend",
  "keep",
  ...WORD_OPTIONS,
] as const;
type UpdateOption = typeof UPDATE_OPTIONS[number];

/** A model, new documents or counts, and options. It is also the body of `POST /v1/update`. */
export interface UpdateRequest extends InferRequest, Pick<FitOptions, UpdateOption> {}

export const updateOptionsShape = Object.fromEntries(
  UPDATE_OPTIONS.map((name) => [name, fitOptionsSchema.shape[name]]),
) as Pick<typeof fitOptionsSchema.shape, UpdateOption>;

export const updateSchema = z.extend(inferSchema, updateOptionsShape);

export function parseUpdateRequest(value: unknown): UpdateRequest {
  if (!isObject(value)) return parseInferRequest(value);
  const given = Object.entries(value).filter(([, field]) => field !== undefined);
  const options = given.filter(([name]) => Object.hasOwn(fitOptionsSchema.shape, name));
  const [settled] = options.find(([name]) => !Object.hasOwn(updateOptionsShape, name)) ?? [];
  if (settled) {
    throw new KedgeError("invalid-option", `\`${settled}\` was settled when the model was fitted; leave it out`);
  }
  const parsed = parseOptions(Object.fromEntries(options));
  if (parsed.include?.includes("stability")) {
    const message =
      "`include` asks for stability, which takes all of a model's documents; an update has only the new ones";
    throw new KedgeError("invalid-option", message);
  }
  const rest = Object.fromEntries(given.filter((field) => !options.includes(field)));
  return { ...parsed, ...parseInferRequest({ ...rest, by: parsed.by, where: parsed.where, unit: parsed.unit }) };
}

/** For a caller that has no other way to get the updated model than in the result. */
export function withModel<Request extends UpdateRequest>(request: Request): Request {
  return { ...request, include: [...request.include ?? [], "model"] };
}
