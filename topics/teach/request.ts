import * as z from "zod/mini";
import { KedgeError } from "../../core/errors.ts";
import type { Limits } from "../../core/limits.ts";
import { isObject } from "../../corpus/formats/json_text.ts";
import {
  type FitOptions,
  fitOptionsSchema,
  QUESTIONS,
  type TeachOptions,
  teachOptionsSchema,
} from "../request/options.ts";
import { checkSeeds, type InferRequest, inferSchema, parseInferRequest, parseWith } from "../request/request.ts";

/** The options of a fit that `teach` takes too. */
export const TEACH_OPTIONS = ["labels", "seeds", ...QUESTIONS, "encoder", "words", "include", "backend"] as const;

/** A model, some rows, and what to change. It is also the body of `POST /v1/teach`. */
export interface TeachRequest extends InferRequest, Pick<FitOptions, typeof TEACH_OPTIONS[number]>, TeachOptions {}

const { seeds, words, include, backend } = fitOptionsSchema.shape;
export const teachOptionsShape = { seeds, words, include, backend, ...teachOptionsSchema.shape };
export const teachSchema = z.extend(inferSchema, teachOptionsShape);

export function parseTeachRequest(value: unknown, limits: Limits): TeachRequest {
  if (!isObject(value) || "cooccurrence" in value) return parseInferRequest(value);
  const request: TeachRequest = parseWith(teachSchema, value);
  if (!request.documents) throw new KedgeError("invalid-request", "Found no documents, wanted the rows to teach by");
  if (request.include?.includes("stability")) {
    throw new KedgeError("invalid-option", "`include` asks for stability, which only a whole fit can measure");
  }
  checkSeeds(request.seeds ?? [], {}, limits);
  return request;
}
