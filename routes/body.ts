import type { HonoRequest, MiddlewareHandler } from "hono";
import { decodeText, gunzip, parseJson } from "../corpus/bytes.ts";
import { describe } from "../corpus/errors.ts";
import { problem } from "./problem.ts";

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;

function encodingOf(request: HonoRequest): string {
  return request.header("Content-Encoding")?.toLowerCase().replace(/^x-/, "") || "identity";
}

/** Refuses a body that is not JSON, plain or gzip, before any of it is read. */
export const acceptJson: MiddlewareHandler = async (context, next) => {
  const type = context.req.header("Content-Type") ?? "application/json";
  if (!JSON_TYPE.test(type)) {
    return problem(415, "unsupported-type", `Content-Type is ${describe(type)}, wanted application/json`);
  }
  const encoding = encodingOf(context.req);
  if (encoding !== "identity" && encoding !== "gzip") {
    const detail = `Content-Encoding is ${describe(encoding)}, wanted gzip or none`;
    return problem(415, "unsupported-encoding", detail, { "Accept-Encoding": "gzip" });
  }
  await next();
};

/** The body's JSON. Inflating stops as soon as it passes `maxBytes`. */
export async function readJson(request: HonoRequest, maxBytes: number): Promise<unknown> {
  const source = "The body";
  const bytes = new Uint8Array(await request.arrayBuffer());
  const pieces = encodingOf(request) === "gzip" ? gunzip(bytes, source) : [bytes];
  return parseJson(decodeText(pieces, source, maxBytes), source);
}
