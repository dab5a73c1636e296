import { KedgeError } from "../../core/errors.ts";
import { checkNesting, type ValueTally } from "../../core/limits.ts";

/** What Python writes for a missing value, and a field's whole number that a double may not hold, as a tweet's id. */
const ODD_NUMBER = /\bNaN\b|-?\bInfinity\b|(:\s*)(-?\d{16,})(?=\s*[,}])/;
const MARKS = '"[{]}';
const DEPTH_STEPS = [0, 1, 1, -1, -1];

/** `source` is what messages call the text. `tally` goes on from text to text where their values are kept together. */
export function parseJson(text: string, source: string, tally: ValueTally): unknown {
  checkStructure(text, source, tally);
  try {
    return JSON.parse(/NaN|Infinity|:\s*-?\d{16}/.test(text) ? withoutOddNumbers(text) : text);
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\s+/g, " ").replace(/ is not valid JSON$/, "");
    throw new KedgeError("invalid-json", `${source} is not valid JSON: ${reason}`, { cause });
  }
}

/** With null and strings in their place. A reviver could keep a number's digits, but not on Node 20. */
function withoutOddNumbers(text: string): string {
  const pieces: string[] = [];
  const next = new RegExp(`"|${ODD_NUMBER.source}`, "g");
  let copied = 0;
  for (let match; (match = next.exec(text));) {
    const [found, colon, digits] = match;
    if (found === '"') next.lastIndex = endOfString(text, next.lastIndex);
    if (found === '"' || Number.isSafeInteger(Number(digits))) continue;
    pieces.push(text.slice(copied, match.index), digits ? `${colon}"${digits}"` : "null");
    copied = next.lastIndex;
  }
  return pieces.join("") + text.slice(copied);
}

/** Ahead of parsing, which would take some fifty bytes for each open bracket. */
function checkStructure(text: string, source: string, tally: ValueTally): void {
  // Where each mark is next found. `indexOf` passes over a matrix's digits many times faster than a pattern.
  const next = [-1, -1, -1, -1, -1];
  for (let from = 0, depth = 0;;) {
    let mark = 0;
    for (let other = 0; other < MARKS.length; other++) {
      if (next[other] < from) next[other] = text.indexOf(MARKS[other], from) >>> 0;
      if (next[other] < next[mark]) mark = other;
    }
    if (next[mark] >= text.length) return;
    from = mark === 0 ? endOfString(text, next[mark] + 1) : next[mark] + 1;
    depth += DEPTH_STEPS[mark];
    if (DEPTH_STEPS[mark] >= 0) tally.add(1, source);
    checkNesting(depth, tally.limits.nesting, source);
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

export function isTokens(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((token) => typeof token === "string");
}

/** What is at a path of keys inside a value. */
export function valueAt(value: unknown, path: readonly string[]): unknown {
  return path.reduce((outer, key) => isObject(outer) && Object.hasOwn(outer, key) ? outer[key] : undefined, value);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
