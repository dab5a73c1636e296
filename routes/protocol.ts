// What the service and its Workers say to each other.
import type { Progress } from "../core/progress.ts";
import type { ProblemCode } from "./problem.ts";
import type { ServiceEncoder, ServiceLimits } from "./settings.ts";

/** A request, as plain data. Its body is parsed by the Worker, which keeps that off the event loop too. */
export interface Job {
  route: "topics" | "infer" | "update" | "teach" | "models";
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

/** A Worker for `small` jobs hands back one that is not small after all. */
export type Role = "small" | "large" | "gpu";

export interface WorkerSettings {
  role: Role;
  limits: ServiceLimits;
  threads: number;
  /** If not, it hands back a job that needs the GPU. */
  usesGpu: boolean;
  encoder?: ServiceEncoder;
}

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
  | { kind: "start"; stop: Int32Array } & WorkerSettings
  | { kind: "job"; job: Job }
  | { kind: "model"; file?: ModelFile };

export type FromWorker =
  | { kind: "ready"; backend: string }
  | { kind: "progress"; progress: Progress }
  /** The Worker waits for the file. */
  | { kind: "model"; id: string }
  | { kind: "answer"; answer: Answer }
  | { kind: "handed-back"; job: Job }
  | { kind: "problem"; code: ProblemCode; detail: string };
