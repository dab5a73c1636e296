import { describe } from "../core/errors.ts";
import type { Format } from "../corpus/formats/parser.ts";
import { Problem } from "./problem.ts";

export const MULTIPART = "multipart/form-data";

/** The types that a body may have, and the format that each means, if it says. */
const TYPES: [RegExp, Format?][] = [
  [/^application\/(?:[\w.-]+\+)?json$/, "json"],
  [/^(?:application|text)\/(?:x-)?(?:ndjson|jsonl|jsonlines|json-lines)$/, "jsonl"],
  // Windows sends a CSV file as Excel's.
  [/^(?:(?:application|text)\/(?:csv|tab-separated-values)|application\/vnd\.ms-excel)$/, "csv"],
  [/^text\/markdown$/, "text"],
  // The form's type is what curl sends when it is told none.
  [/^(?:|text\/plain|application\/(?:octet-stream|x-www-form-urlencoded|(?:x-)?g?zip|x-zip-compressed)|multipart\/form-data)$/],
];

export function bareType(contentType: string): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

/** The format that a type means, if it says. Throws for a type that cannot be read. */
export function formatOfType(contentType: string): Format | undefined {
  const type = bareType(contentType);
  const known = TYPES.find(([pattern]) => pattern.test(type));
  if (known) return known[1];
  const wanted = `application/json, text/csv, text/plain, application/octet-stream or ${MULTIPART}`;
  throw new Problem("unsupported-type", `Content-Type is ${describe(type)}, wanted ${wanted}`);
}

/** Throws for a compression that cannot be read. */
export function isGzipEncoded(contentEncoding = ""): boolean {
  const encoding = contentEncoding.toLowerCase().replace(/^x-/, "") || "identity";
  if (encoding === "identity" || encoding === "gzip") return encoding === "gzip";
  const detail = `Content-Encoding is ${describe(encoding)}, wanted gzip or none`;
  throw new Problem("unsupported-encoding", detail, { "Accept-Encoding": "gzip" });
}
