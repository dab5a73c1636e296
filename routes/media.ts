import { describe } from "../core/errors.ts";
import { CATALOG, type Format, FORMATS } from "../corpus/formats/catalog.ts";
import { Problem } from "./problem.ts";

export const MULTIPART = "multipart/form-data";

/** The types that say nothing of the format. That of a form is what curl sends when it is told none. */
const NEUTRAL_TYPES =
  /^(?:|text\/plain|application\/(?:octet-stream|x-www-form-urlencoded|(?:x-)?g?zip|x-zip-compressed)|multipart\/form-data)$/;

export function bareType(contentType: string): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

export function charsetOf(contentType: string): string | undefined {
  return /;\s*charset="?([^";\s]+)/i.exec(contentType)?.[1];
}

export function formatOfMediaType(type: string): Format | undefined {
  return FORMATS.find((format) => CATALOG[format].mediaTypes?.test(type));
}

/** The format that a type means, if it says. Throws for a type that cannot be read. */
export function formatOfType(contentType: string): Format | undefined {
  const type = bareType(contentType);
  const format = formatOfMediaType(type);
  if (format || NEUTRAL_TYPES.test(type)) return format;
  const wanted = `application/json, text/csv, text/plain, ${MULTIPART}, or application/octet-stream for any file`;
  throw new Problem("unsupported-type", `Content-Type is ${describe(type)}, wanted ${wanted}`);
}

/** Throws for a compression that cannot be read. */
export function isGzipEncoded(contentEncoding = ""): boolean {
  const encoding = contentEncoding.toLowerCase().replace(/^x-/, "") || "identity";
  if (encoding === "identity" || encoding === "gzip") return encoding === "gzip";
  const detail = `Content-Encoding is ${describe(encoding)}, wanted gzip or none`;
  throw new Problem("unsupported-encoding", detail, { "Accept-Encoding": "gzip" });
}
