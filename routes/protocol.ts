// What the service and its Workers say to each other.
import type { Progress } from "../core/progress.ts";
import type { ProblemCode } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** A job that needs less leaves too little behind to clear up after. */
export const LARGE_JOB_BYTES = 2 ** 24;

/** A request, as plain data. Its body is parsed by the Worker, which keeps that off the event loop too. */
export interface Job {
  route: "topics" | "infer" | "update" | "models";
  query: string;
  contentType: string;
  /** With `Content-Encoding: gzip`. */
  isEncoded: boolean;
  body: Uint8Array<ArrayBuffer>;
  wantsProgress: boolean;
  /** Whether its caller has shown the service's token. */
  hasToken?: boolean;
  /** Whether the GPU's process has found a real card. */
  hasCard?: boolean;
  /** Whether the GPU's process ended while it had this job. */
  hasLostGpu?: boolean;
}

/**
 * What a Worker is for. `tagging` and `small` hand back a job that is not small after all. `large` hands back one that needs the GPU,
 * and `any` keeps every job.
 */
export type Role = "tagging" | "small" | "large" | "any";

/** Part of an answer. `length` is its size once unpacked. */
export interface Piece {
  bytes: Uint8Array<ArrayBuffer>;
  length: number;
  isPacked: boolean;
}

export interface StoredModel {
  id: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface ModelFile {
  bytes: Uint8Array;
  /** Whether it is never forgotten. */
  isLasting: boolean;
}

export interface Answer {
  /** JSON, on one line; or a file, which `headers` then describe. */
  pieces: Piece[];
  headers?: Record<string, string>;
  timingsMs: Record<string, number>;
  /** Numbers for the log. */
  facts: Record<string, number | null>;
  /** For the service to store. */
  model?: StoredModel;
  /** The stored model that was used, which the service then keeps longer. */
  modelId?: string;
}

export type ToWorker =
  /** `stop` holds 1 once the job in hand is no longer wanted. A Worker that is computing reads no messages. */
  | { kind: "start"; settings: Pick<Settings, "limits" | "threads">; role: Role; stop: Int32Array; givesWay?: boolean }
  | { kind: "job"; job: Job }
  | { kind: "go"; model?: ModelFile };

export type FromWorker =
  | { kind: "ready"; backend: string }
  | { kind: "progress"; progress: Progress }
  /** After either of these, the Worker waits for "go". */
  | { kind: "need"; bytes: number }
  | { kind: "model"; id: string }
  | { kind: "answer"; answer: Answer }
  | { kind: "handed-back"; job: Job }
  | { kind: "problem"; code: ProblemCode; detail: string };
