// What the service and its Workers say to each other.
import type { Progress } from "../core/progress.ts";
import type { ProblemCode } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** A job that needs less leaves too little behind to clear up after. */
export const LARGE_JOB_BYTES = 2 ** 24;

/** A request, as plain data. Its body is parsed by the Worker, which keeps that off the event loop too. */
export interface Job {
  route: "topics" | "infer" | "update";
  query: string;
  contentType: string;
  /** With `Content-Encoding: gzip`. */
  isEncoded: boolean;
  body: Uint8Array<ArrayBuffer>;
  wantsProgress: boolean;
}

export interface Answer {
  /** JSON, on one line; or a file, which `headers` then describe. */
  body: Uint8Array<ArrayBuffer>;
  headers?: Record<string, string>;
  timingsMs: Record<string, number>;
  /** Numbers for the log. */
  facts: Record<string, number | null>;
}

export type ToWorker =
  /** `stop` holds 1 once the job in hand is no longer wanted. A Worker that is computing reads no messages. */
  | { kind: "start"; settings: Pick<Settings, "limits" | "threads">; stop: Int32Array }
  | { kind: "job"; job: Job }
  | { kind: "go" };

export type FromWorker =
  | { kind: "ready"; backend: string }
  | { kind: "progress"; progress: Progress }
  /** The Worker then waits for "go". */
  | { kind: "need"; bytes: number }
  | { kind: "answer"; answer: Answer }
  | { kind: "problem"; code: ProblemCode; detail: string };
