import type { ErrorCode } from "../core/errors.ts";

export const TITLES = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  408: "Request Timeout",
  413: "Content Too Large",
  415: "Unsupported Media Type",
  422: "Unprocessable Content",
  499: "Client Closed Request",
  500: "Internal Server Error",
  503: "Service Unavailable",
} as const;

export type Status = keyof typeof TITLES;

export const STATUSES = {
  "invalid-gzip": 400,
  "invalid-zip": 400,
  "invalid-encoding": 400,
  "invalid-json": 400,
  "invalid-uci": 400,
  "invalid-ldac": 400,
  "invalid-mm": 400,
  "invalid-csv": 400,
  "invalid-mallet": 400,
  "damaged-file": 400,
  "invalid-model": 400,
  "invalid-request": 400,
  "invalid-option": 400,
  "too-large": 413,
  "unknown-format": 415,
  "ambiguous-input": 422,
  "newer-model": 422,
  "locked-file": 422,
  "no-text": 422,
  "invalid-matrix": 422,
  "invalid-counts": 422,
  "invalid-vocabulary": 422,
  "invalid-vectors": 422,
  "not-enough-data": 422,
  "too-many-topics": 422,
  "gpu-unavailable": 422,
  "encoder-unavailable": 422,
  "backend-failed": 503,
  "unauthorized": 401,
  "forbidden": 403,
  "not-found": 404,
  "unknown-model": 404,
  "wrong-method": 405,
  "slow-body": 408,
  "unsupported-type": 415,
  "unsupported-encoding": 415,
  // Nobody is left to read it, but the log and the metrics count it.
  "client-left": 499,
  "internal-error": 500,
  "busy": 503,
  "page-not-built": 503,
  "deadline-passed": 503,
  "worker-failed": 503,
  "shutting-down": 503,
} as const satisfies Record<ErrorCode, Status> & Record<string, Status>;

export type ProblemCode = keyof typeof STATUSES;

/** An error to answer with, as RFC 9457 has it, with a stable `code`. */
export class Problem extends Error {
  override readonly name = "Problem";
  readonly code: ProblemCode;
  readonly status: Status;
  readonly #headers: Record<string, string>;

  constructor(code: ProblemCode, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.code = code;
    this.status = STATUSES[code];
    this.#headers = { ...this.status === 503 && { "Retry-After": "1" }, ...headers };
  }

  toJSON(): object {
    const { status, code, message: detail } = this;
    return { type: "about:blank", title: TITLES[status], status, code, detail };
  }

  toResponse(): Response {
    const headers = { "Content-Type": "application/problem+json", ...this.#headers };
    return Response.json(this, { status: this.status, headers });
  }
}

/** For a fault of our own. The log gets where it was thrown, but not its message, which may quote the user's text. */
export function internalProblem(error: unknown): Problem {
  const { name, stack = "" } = error instanceof Error ? error : new Error();
  const frames = stack.split("\n").filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line)).map((line) => line.trim());
  console.error("%s", JSON.stringify({ time: new Date(), level: "error", error: name, frames }));
  return new Problem("internal-error", "The service met an error of its own; its log has the details");
}
