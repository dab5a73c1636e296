import type { EncoderId } from "../core/encoder.ts";
import { describe } from "../core/errors.ts";
import { HIGHEST_LIMITS, type Limits } from "../core/limits.ts";

/** What `/health` shows. */
export interface ServiceLimits extends Limits {
  instanceBytes: number;
  bodyBytes: number;
  modelBytes: number;
  /** A body of up to this size goes to the Worker for small jobs. With 0, there is none. */
  smallBodyBytes: number;
  /** The bytes of all the larger bodies that are arriving, waiting or being worked on. */
  heldBytes: number;
  /** One answer, packed. Twice as much may wait to be taken. */
  answerBytes: number;
  /** The cache of models that were sent to be stored. */
  storedModelBytes: number;
  workers: number;
  queue: number;
  deadlineMs: number;
}

/** The encoder that KEDGE_ENCODER names. */
export interface ServiceEncoder extends EncoderId {
  /** As the operator wrote it. */
  setting: string;
  /** What it takes in each Worker for large jobs. */
  megabytes: number;
}

export interface Settings {
  limits: ServiceLimits;
  /** For each Worker. */
  threads: number;
  token?: string;
  /** Whether anyone on the network may use it with no token. */
  isPublic?: boolean;
  corsOrigins: string[];
  modelFolder?: string;
  encoder?: ServiceEncoder;
}

/** A variable of the environment holds something else than it may. */
export class SettingError extends Error {
  override readonly name = "SettingError";
}

const MIB = 2 ** 20;
const LEAST_MB = 256;
/** What the runtime and each warm Worker hold when idle, in MB. */
const IDLE_MB = { process: 70, worker: 40 };

/**
 * In MB: an instance's memory by default, and how much of it gives a Worker the usual limits. Without the flags of the
 * task `serve`, as on Deno Deploy, V8 and the allocator keep much that is no longer in use.
 */
const SIZING = {
  tuned: { instance: 512, worker: 512, usable: 1 },
  plain: { instance: 768, worker: 2304, usable: 0.45 },
};

/** Each default follows from the instance's memory, so that one variable is enough to serve larger requests. */
export function readSettings(
  variable: (name: string) => string | undefined,
  cores: number,
  isTuned = true,
  encoder?: ServiceEncoder,
): Settings {
  const sizing = isTuned ? SIZING.tuned : SIZING.plain;
  function whole(name: string, fallback: number, low = 1, high = Number.MAX_SAFE_INTEGER): number {
    const text = variable(name)?.trim();
    if (!text) return Math.max(Math.min(Math.floor(fallback), high), low);
    if (/^\d+(?:e\d+)?$/.test(text) && Number(text) >= low && Number(text) <= high) return Number(text);
    throw new SettingError(`${name} is ${describe(text)}, wanted a whole number from ${low} to ${high}`);
  }

  const forEncoder = encoder?.megabytes ?? 0;
  const instance = whole("KEDGE_MEMORY_MB", sizing.instance + forEncoder, LEAST_MB, 2 ** 24);
  const fitting = instance / (sizing.worker + forEncoder);
  const workers = whole("KEDGE_WORKERS", Math.min(fitting, Math.ceil(cores / 2)), 1, 256);
  const megabytes = instance - workers * forEncoder;
  if (megabytes < LEAST_MB) {
    const wanted = `wanted ${LEAST_MB + workers * forEncoder} or more`;
    throw new SettingError(`KEDGE_MEMORY_MB is ${instance}, and KEDGE_ENCODER takes ${forEncoder} a Worker; ${wanted}`);
  }
  const scale = megabytes / sizing.worker / workers;
  const bodyBytes = whole("KEDGE_MAX_BODY_BYTES", 12 * MIB * scale, 1024, 256 * MIB);
  const inflatedBytes = whole("KEDGE_MAX_INFLATED_BYTES", bodyBytes, 1, HIGHEST_LIMITS.inflatedBytes);
  const heldBytes = (workers + 3) * bodyBytes;
  const spare = 1e6 * (sizing.usable * megabytes - IDLE_MB.process - (workers + 1) * IDLE_MB.worker) - heldBytes;
  const lowered = (name: string, limit: keyof Limits, fallback: number): Partial<Limits> => ({
    [limit]: whole(`KEDGE_MAX_${name}`, fallback, 1, Math.min(HIGHEST_LIMITS[limit], Number.MAX_SAFE_INTEGER)),
  });

  const token = variable("KEDGE_TOKEN") || undefined;
  if (token && !/^[\w.~+/-]+=*$/.test(token)) {
    throw new SettingError(
      "KEDGE_TOKEN has a character that a bearer token may not; wanted letters, digits and ._~+/-",
    );
  }
  const openness = variable("KEDGE_PUBLIC")?.trim() || "false";
  if (!/^(?:true|false)$/i.test(openness)) {
    throw new SettingError(`KEDGE_PUBLIC is ${describe(openness)}, wanted true or false`);
  }
  const isPublic = openness.toLowerCase() === "true";
  const corsOrigins = variable("KEDGE_CORS_ORIGINS")?.split(/[\s,]+/).filter(Boolean) ?? [];
  const wrong = corsOrigins.find((origin) => origin !== "*" && URL.parse(origin)?.origin !== origin);
  if (wrong) {
    throw new SettingError(
      `KEDGE_CORS_ORIGINS holds ${describe(wrong)}, wanted * or origins such as https://example.com`,
    );
  }

  const modelFolder = variable("KEDGE_MODELS") || undefined;
  const limits: ServiceLimits = {
    ...HIGHEST_LIMITS,
    inflatedBytes,
    ...lowered("NESTING", "nesting", 32),
    ...lowered("VALUES", "values", 1e6 * scale),
    ...lowered("DOCUMENTS", "documents", 2e5 * scale),
    ...lowered("WORDS", "words", 2e5 * scale),
    ...lowered("WORDS_BEFORE_TRIMMING", "wordsBeforeTrimming", 3e5 * scale),
    ...lowered("COLUMNS", "columns", 2e4 * scale),
    ...lowered("NON_ZEROS", "nonZeros", 2e6 * scale),
    ...lowered("TOPICS", "topics", 200 * scale),
    ...lowered("WORK", "work", 2e10 * scale),
    // For each Worker. The rest is room for garbage that is not yet collected.
    ...lowered("FIT_BYTES", "memoryBytes", Math.max(0.6 * spare / workers, 2e7)),
    instanceBytes: 1e6 * instance,
    bodyBytes,
    // In base64 this is three quarters of a body, so a model that is handed out can come back with documents.
    modelBytes: Math.floor(Math.min(bodyBytes, inflatedBytes) * 9 / 16),
    smallBodyBytes: whole("KEDGE_SMALL_BODY_BYTES", 2 ** 16, 0, 2 ** 20),
    heldBytes,
    answerBytes: whole("KEDGE_MAX_ANSWER_BYTES", 3 * bodyBytes, 1024),
    storedModelBytes: whole("KEDGE_MODEL_CACHE_BYTES", 2 * bodyBytes),
    workers,
    queue: whole("KEDGE_QUEUE", (isTuned ? 16 : 8) * workers, 0),
    deadlineMs: whole("KEDGE_DEADLINE_MS", 60_000, 1, 2 ** 30),
  };
  // Each thread takes memory of its own, and without the flags keeps it.
  const threads = isTuned ? Math.max(Math.floor(Math.min(cores / workers, scale)), 1) : 1;
  return { limits, threads, token, isPublic, corsOrigins, modelFolder, encoder };
}
