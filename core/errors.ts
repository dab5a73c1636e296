/** Stable names for what can be wrong with a request. */
export type ErrorCode =
  | "invalid-gzip"
  | "invalid-zip"
  | "invalid-encoding"
  | "invalid-json"
  | "invalid-uci"
  | "invalid-ldac"
  | "invalid-mm"
  | "invalid-csv"
  | "invalid-mallet"
  | "damaged-file"
  | "locked-file"
  | "no-text"
  | "invalid-model"
  | "newer-model"
  | "unknown-format"
  | "ambiguous-input"
  | "invalid-request"
  | "invalid-option"
  | "invalid-matrix"
  | "invalid-counts"
  | "invalid-vocabulary"
  | "invalid-vectors"
  | "not-enough-data"
  | "too-many-topics"
  | "too-large"
  | "gpu-unavailable"
  | "encoder-unavailable"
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

/** Unlike other limits, that on nesting is about one file alone. */
export class NestingError extends KedgeError {
  constructor(source: string, limit: number) {
    super("too-large", `${source} is nested deeper than the limit of ${limit} levels`);
  }
}

/**
 * What to throw when reading a file, which should be a `what`, has failed. A library meets damage with an error of any
 * kind, and those that the language itself raises would tell the user nothing.
 */
export function damagedFile(source: string, what: string, cause: unknown): unknown {
  if (
    cause instanceof KedgeError || !(cause instanceof Error) || /^(?:Abort|Timeout|Resource)Error$/.test(cause.name)
  ) return cause;
  const isTelling = !(cause instanceof TypeError || cause instanceof RangeError) && !/undefined/.test(cause.message);
  const reason = isTelling ? cause.message.slice(0, 100).replace(/\.$/, "") : "its parts do not fit together";
  return new KedgeError("damaged-file", `${source} is cut off or damaged (${reason}); wanted a whole ${what}`, {
    cause,
  });
}

/** An error on a line of a file. */
export function errorAt(code: ErrorCode, source: string, line: number, problem: string): KedgeError {
  return new KedgeError(code, `${source}, line ${line}: ${problem}`);
}

/** Something that the user should know about a result. */
export interface Warning {
  code: string;
  message: string;
}

/** A short rendering of any value from the user, for a message. */
export function describe(value: unknown): string {
  if (typeof value === "string") return printable(JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value));
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value === undefined) return "nothing";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** "12.6 MB", or "66 kB". */
export function megabytes(bytes: number): string {
  return bytes < 1e6 ? `${Number((bytes / 1e3).toPrecision(3))} kB` : `${Number((bytes / 1e6).toPrecision(3))} MB`;
}

/** Spells out control characters and direction overrides, so that text can neither break a line nor command a terminal. */
export function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu,
    (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** "1 word", "2 words". */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few of some names, and how many more there are. */
export function listSome(names: readonly string[], shown = 6): string {
  const rest = names.length > shown ? ` and ${names.length - shown} more` : "";
  return names.slice(0, shown).map(describe).join(", ") + rest;
}
