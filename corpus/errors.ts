/** Stable names for what can be wrong with a request. */
export type ErrorCode =
  | "invalid-gzip"
  | "invalid-encoding"
  | "invalid-json"
  | "invalid-uci"
  | "invalid-request"
  | "invalid-option"
  | "invalid-matrix"
  | "invalid-counts"
  | "invalid-vocabulary"
  | "not-enough-data"
  | "too-many-topics"
  | "too-large"
  | "gpu-unavailable"
  | "backend-failed";

/**
 * A request that Kedge cannot serve. The message says what was found, where, and what was wanted, and puts the names of
 * options in backticks.
 */
export class KedgeError extends Error {
  override readonly name = "KedgeError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Something that the user should know about a result. */
export interface Warning {
  code: string;
  message: string;
}

/** A short rendering of any value from the user, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value === undefined) return "nothing";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** "1 word", "2 words". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
