import { KedgeError } from "../errors.ts";
import { LIMITS } from "../limits.ts";

/** A field with a whole number that a double may not hold, as the ids of tweets are. */
const LONG_INTEGER = /"\s*:\s*-?\d{16,}\s*[,}]/;

/** `source` is what messages call the text. */
export function parseJson(text: string, source: string): unknown {
  checkNesting(text, source);
  try {
    return LONG_INTEGER.test(text) ? JSON.parse(text, keepDigits) : JSON.parse(text);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\s+/g, " ").replace(/ is not valid JSON$/, "");
    throw new KedgeError("invalid-json", `${source} is not valid JSON: ${reason}`, { cause });
  }
}

function keepDigits(this: unknown, _key: string, value: unknown, context?: { source?: string }): unknown {
  const isRounded = typeof value === "number" && !Number.isSafeInteger(value) && /^-?\d+$/.test(context!.source!);
  return isRounded && !Array.isArray(this) ? context!.source : value;
}

/** Ahead of parsing, which would take some fifty bytes for each open bracket. */
function checkNesting(text: string, source: string): void {
  const marks = /["[\]{}]/g;
  for (let depth = 0, values = 0; marks.test(text);) {
    const mark = text[marks.lastIndex - 1];
    if (mark !== "]" && mark !== "}" && ++values > LIMITS.jsonValues) {
      const found = `more than the limit of ${LIMITS.jsonValues} strings, arrays and objects`;
      throw new KedgeError("too-large", `${source} holds ${found}`);
    }
    if (mark === '"') marks.lastIndex = endOfString(text, marks.lastIndex);
    else if ((depth += mark === "[" || mark === "{" ? 1 : -1) > LIMITS.nesting) {
      throw new KedgeError("too-large", `${source} is nested deeper than the limit of ${LIMITS.nesting} levels`);
    }
  }
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
