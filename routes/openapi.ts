import * as z from "zod/mini";
import { megabytes } from "../core/errors.ts";
import { EXPORT_FORMATS } from "../topics/rows/formats.ts";
import { fitOptionsSchema, questionsShape, readOptionsSchema } from "../topics/request/options.ts";
import { inferSchema, jsonSchemaHints, requestSchema } from "../topics/request/request.ts";
import { inferResultSchema, mineResultSchema } from "../topics/result.ts";
import { teachOptionsShape, teachSchema } from "../topics/teach/request.ts";
import { updateOptionsShape, updateSchema } from "../topics/update/request.ts";
import { type Status, STATUSES, TITLES } from "./problem.ts";
import { EXPORT_TYPES } from "./jobs/export.ts";
import type { Settings } from "./settings.ts";

const JOB_ERRORS: Status[] = [400, 408, 413, 415, 422, 500, 503];
const FILE = { type: "string", contentMediaType: "application/octet-stream" };
const RAW_TYPES = [
  "text/csv",
  "text/tab-separated-values",
  "text/plain",
  "application/x-ndjson",
  "application/octet-stream",
];

const healthSchema = z.object({
  status: z.literal("ok"),
  backend: z.enum(["cpu", "gpu"]),
  limits: z.record(z.string(), z.number()),
});
const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(STATUSES)),
  detail: z.string(),
});

/** A request is described as it is once checked. An answer's objects are left open, since fields may be added. */
function toJsonSchema(schema: z.core.$ZodType, io: "input" | "output"): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io,
    metadata: jsonSchemaHints,
    unrepresentable: "any",
    // Zod means by it that a list is not changed. In OpenAPI it means that no request may have the field.
    override: ({ jsonSchema }) => void delete jsonSchema.readOnly,
  });
  return rest;
}

const MODEL_ID = z.optional(z.string());

/** Over HTTP, `modelId` may stand in for `model`. */
function withModelId(schema: typeof inferSchema): Record<string, unknown> {
  return toJsonSchema(z.extend(schema, { model: z.optional(schema.shape.model), modelId: MODEL_ID }), "output");
}

const reference = (name: string): object => ({ schema: { $ref: `#/components/schemas/${name}` } });

function problems(statuses: Status[]): Record<string, object> {
  return Object.fromEntries(statuses.map((status) => [status, {
    description: TITLES[status],
    ...status === 503 && { headers: { "Retry-After": { description: "In seconds", schema: { type: "integer" } } } },
    content: { "application/problem+json": reference("Problem") },
  }]));
}

function queryOptions(shape: Record<string, z.ZodMiniOptional>): object[] {
  const file = {
    name: "export",
    in: "query",
    schema: { enum: EXPORT_FORMATS },
    description: "Answer with a file of the rows",
  };
  return Object.entries(shape).map<object>(([name, { def }]) => {
    const description = { seeds: "A topic a line, as `name: word, word`", keep: "A phrase a line" }[name];
    if (description) return { name, in: "query", schema: { type: "string" }, description };
    const schema = toJsonSchema(def.innerType, "output");
    return { name, in: "query", schema, ...schema.type === "array" && { explode: false } };
  }).concat(file);
}

/** OpenAPI 3.1, made from the schemas that check requests. */
export function describeApi({ token, limits }: Settings): object {
  const security = token ? [{ bearer: [] }] : [];
  const guarded = problems(token ? [401] : [403]);
  const get = (operationId: string, summary: string, content: object): Record<string, object | string> => ({
    operationId,
    summary,
    security: [],
    responses: { 200: { description: summary, content } },
  });
  const answers = (result: string): object => ({
    200: {
      description: "The result. With `export`, a file in its place. With `Accept: text/event-stream`, events: " +
        "`progress` with `{ phase, share }`, then `result`, or `error` with a problem",
      content: {
        "application/json": reference(result),
        "text/event-stream": { schema: { type: "string" } },
        ...Object.fromEntries(Object.values(EXPORT_TYPES).map((type) => [type, { schema: FILE }])),
      },
    },
    ...guarded,
    ...problems(JOB_ERRORS),
  });
  const form = (parts: object): object => ({
    "multipart/form-data": {
      schema: {
        type: "object",
        properties: { file: { type: "array", items: FILE }, vocab: FILE, metadata: FILE, ...parts },
      },
    },
  });
  const metrics = get("metrics", "Prometheus metrics", { "text/plain": { schema: { type: "string" } } });

  return {
    openapi: "3.1.0",
    info: {
      title: "Kedge",
      version: "1",
      description: `Finds the topics in documents. A body may be gzip, and ${
        megabytes(limits.bodyBytes)
      }; /health has all limits.`,
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "/" }],
    paths: {
      "/v1/topics": {
        post: {
          operationId: "findTopics",
          summary: "Fit topics to exactly one of documents, counts and cooccurrence, or to files",
          security,
          parameters: queryOptions({ ...fitOptionsSchema.shape, ...readOptionsSchema.shape }),
          requestBody: {
            required: true,
            content: {
              "application/json": reference("TopicsRequest"),
              ...form({ stopwords: FILE, keep: FILE, seeds: FILE }),
              ...Object.fromEntries(RAW_TYPES.map((type) => [type, {}])),
            },
          },
          responses: answers("TopicsResult"),
        },
      },
      "/v1/infer": {
        post: {
          operationId: "inferTopics",
          summary: "Give new documents their shares of a model's topics",
          security,
          parameters: queryOptions({ modelId: MODEL_ID, ...questionsShape, ...readOptionsSchema.shape }),
          requestBody: {
            required: true,
            content: { "application/json": reference("InferRequest"), ...form({ model: FILE }) },
          },
          responses: { ...answers("InferResult"), ...problems([404]) },
        },
      },
      "/v1/update": {
        post: {
          operationId: "updateModel",
          summary: "Teach a model new documents; the result has the updated model",
          security,
          parameters: queryOptions({ modelId: MODEL_ID, ...updateOptionsShape, ...readOptionsSchema.shape }),
          requestBody: {
            required: true,
            content: { "application/json": reference("UpdateRequest"), ...form({ model: FILE }) },
          },
          responses: { ...answers("TopicsResult"), ...problems([404]) },
        },
      },
      "/v1/teach": {
        post: {
          operationId: "teachModel",
          summary: "Correct a model by labels, seeds or splits; the result has the changed model",
          security,
          parameters: queryOptions({
            modelId: MODEL_ID,
            labels: fitOptionsSchema.shape.labels,
            ...questionsShape,
            ...teachOptionsShape,
            ...readOptionsSchema.shape,
          }),
          requestBody: {
            required: true,
            content: { "application/json": reference("TeachRequest"), ...form({ model: FILE }) },
          },
          responses: { ...answers("TopicsResult"), ...problems([404]) },
        },
      },
      "/v1/models": {
        post: {
          operationId: "storeModel",
          summary: "Keep a model in this instance's cache, so that requests can name it by `modelId`",
          security,
          requestBody: {
            required: true,
            content: {
              "application/json": { schema: toJsonSchema(z.pick(inferSchema, { model: true }), "output") },
              "application/octet-stream": {},
            },
          },
          responses: {
            200: {
              description: "The model's id, which is a hash of its file",
              content: { "application/json": { schema: toJsonSchema(z.object({ id: z.string() }), "input") } },
            },
            ...guarded,
            ...problems(JOB_ERRORS),
          },
        },
      },
      "/health": { get: get("health", "The backend and the limits", { "application/json": reference("Health") }) },
      "/metrics": { get: { ...metrics, security, responses: { ...metrics.responses as object, ...guarded } } },
      "/openapi.json": {
        get: get("openapi", "This description", { "application/json": { schema: { type: "object" } } }),
      },
      "/": { get: get("page", "A page for exploring topics", { "text/html": { schema: { type: "string" } } }) },
    },
    components: {
      securitySchemes: { bearer: { type: "http", scheme: "bearer" } },
      schemas: {
        TopicsRequest: toJsonSchema(requestSchema, "output"),
        InferRequest: withModelId(inferSchema),
        UpdateRequest: withModelId(updateSchema),
        TeachRequest: withModelId(teachSchema),
        TopicsResult: toJsonSchema(mineResultSchema, "input"),
        InferResult: toJsonSchema(inferResultSchema, "input"),
        Health: toJsonSchema(healthSchema, "input"),
        Problem: toJsonSchema(problemSchema, "input"),
      },
    },
  };
}
