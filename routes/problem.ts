import type { ErrorCode, KedgeError } from "../corpus/errors.ts";

const TITLES = {
  400: "Bad Request",
  404: "Not Found",
  405: "Method Not Allowed",
  413: "Content Too Large",
  415: "Unsupported Media Type",
  422: "Unprocessable Content",
  500: "Internal Server Error",
  503: "Service Unavailable",
} as const;

type Status = keyof typeof TITLES;

const STATUSES: Record<ErrorCode, Status> = {
  "invalid-gzip": 400,
  "invalid-zip": 400,
  "invalid-encoding": 400,
  "invalid-json": 400,
  "invalid-uci": 400,
  "invalid-ldac": 400,
  "invalid-mm": 400,
  "invalid-csv": 400,
  "invalid-mallet": 400,
  "invalid-model": 400,
  "invalid-request": 400,
  "invalid-option": 400,
  "too-large": 413,
  "unknown-format": 415,
  "ambiguous-input": 422,
  "newer-model": 422,
  "invalid-matrix": 422,
  "invalid-counts": 422,
  "invalid-vocabulary": 422,
  "not-enough-data": 422,
  "too-many-topics": 422,
  "gpu-unavailable": 422,
  "backend-failed": 503,
};

/** An error response, as RFC 9457 has it, with a stable `code`. */
export function problem(status: Status, code: string, detail: string, headers: Record<string, string> = {}): Response {
  const body = { type: "about:blank", title: TITLES[status], status, code, detail };
  return Response.json(body, { status, headers: { "Content-Type": "application/problem+json", ...headers } });
}

export function problemFrom({ code, message }: KedgeError): Response {
  return problem(STATUSES[code], code, message, STATUSES[code] === 503 ? { "Retry-After": "1" } : {});
}
