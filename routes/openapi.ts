import * as z from "zod/mini";
import { EXPORT_FORMATS } from "../topics/export/formats.ts";
import { fitOptionsSchema, readOptionsSchema } from "../topics/request/options.ts";
import { inferSchema, jsonSchemaHints, requestSchema } from "../topics/request/request.ts";
import { updateOptionsShape, updateSchema } from "../topics/update/request.ts";
import { type Status, TITLES } from "./problem.ts";
import { EXPORT_TYPES } from "./export.ts";
import { healthSchema, inferResultSchema, mineResultSchema, problemSchema } from "./schemas.ts";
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

/** A request is described as it is once checked. An answer's objects are left open, since fields may be added. */
function toJsonSchema(schema: z.core.$ZodType, io: "input" | "output"): Record<string, unknown> {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io, metadata: jsonSchemaHints, unrepresentable: "any" });
  return rest;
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
    if (name === "seeds") {
      return { name, in: "query", schema: { type: "string" }, description: "A topic a line, as `name: word, word`" };
    }
    const schema = toJsonSchema(def.innerType, "output");
    return { name, in: "query", schema, ...schema.type === "array" && { explode: false } };
  }).concat(file);
}

/** OpenAPI 3.1, made from the schemas that check requests. */
export function describeApi({ token, limits }: Settings): object {
  const security = token ? [{ bearer: [] }] : [];
  const guarded = problems(token ? [401] : []);
  const get = (operationId: string, summary: string, content: object): Record<string, object | string> => ({
    operationId,
    summary,
    security: [],
    responses: { 200: { description: summary, content } },
  });
  const answers = (result: string): object => ({
    200: {
      description:
        "The result. As events: `progress` with `{ phase, share }`, then `result`, or `error` with a problem",
      content: {
        "application/json": reference(result),
        "text/event-stream": { schema: { type: "string" } },
        ...Object.fromEntries(Object.values(EXPORT_TYPES).map((type) => [type, {}])),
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
      description:
        `Finds the topics in documents. A body may be gzip, and ${limits.bodyBytes} bytes; /health has all limits.`,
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
              ...form({ stopwords: FILE, seeds: FILE }),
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
          parameters: queryOptions({ by: fitOptionsSchema.shape.by, ...readOptionsSchema.shape }),
          requestBody: {
            required: true,
            content: { "application/json": reference("InferRequest"), ...form({ model: FILE }) },
          },
          responses: answers("InferResult"),
        },
      },
      "/v1/update": {
        post: {
          operationId: "updateModel",
          summary: "Teach a model new documents; the result has the updated model",
          security,
          parameters: queryOptions({ ...updateOptionsShape, ...readOptionsSchema.shape }),
          requestBody: {
            required: true,
            content: { "application/json": reference("UpdateRequest"), ...form({ model: FILE }) },
          },
          responses: answers("TopicsResult"),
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
        InferRequest: toJsonSchema(inferSchema, "output"),
        UpdateRequest: toJsonSchema(updateSchema, "output"),
        TopicsResult: toJsonSchema(mineResultSchema, "input"),
        InferResult: toJsonSchema(inferResultSchema, "input"),
        Health: toJsonSchema(healthSchema, "input"),
        Problem: toJsonSchema(problemSchema, "input"),
      },
    },
  };
}
