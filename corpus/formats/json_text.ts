import { KedgeError } from "../../core/errors.ts";
import { checkNesting, type ValueTally } from "../../core/limits.ts";

/** A field with a whole number that a double may not hold, as the ids of tweets are. */
const LONG_INTEGER = /:\s*(-?\d{16,})(?=\s*[,}])/y;
/** What Python writes for a missing value, and for numbers that JSON lacks. */
const NOT_FINITE = /NaN|Infinity/;
const MARKS = '"[{]}';
const DEPTH_STEPS = [0, 1, 1, -1, -1];

/** `source` is what messages call the text. `tally` goes on from text to text where their values are kept together. */
export function parseJson(text: string, source: string, tally: ValueTally): unknown {
  checkStructure(text, source, tally);
  try {
    // As it is first, so that an error has the right position.
    const standard = NOT_FINITE.test(text) ? withNulls(text) : text;
    const value = JSON.parse(standard);
    return hasLongInteger(standard) ? JSON.parse(quoteLongIntegers(standard)) : value;
  } catch (cause) {
    const reason = (cause as Error).message.replace(/\s+/g, " ").replace(/ is not valid JSON$/, "");
    throw new KedgeError("invalid-json", `${source} is not valid JSON: ${reason}`, { cause });
  }
}

function withNulls(text: string): string {
  const pieces: string[] = [];
  const next = /"|\bNaN\b|-?\bInfinity\b/g;
  let copied = 0;
  for (let match; (match = next.exec(text));) {
    if (match[0] === '"') {
      next.lastIndex = endOfString(text, next.lastIndex);
    } else {
      pieces.push(text.slice(copied, match.index), "null");
      copied = next.lastIndex;
    }
  }
  return pieces.join("") + text.slice(copied);
}

function hasLongInteger(text: string): boolean {
  for (let colon = text.indexOf(":"); colon >= 0; colon = text.indexOf(":", colon + 1)) {
    LONG_INTEGER.lastIndex = colon;
    if (LONG_INTEGER.test(text)) return true;
  }
  return false;
}

/** Valid JSON, with those numbers as strings. A reviver could keep their digits, but not on Node 20. */
function quoteLongIntegers(text: string): string {
  const pieces: string[] = [];
  let copied = 0;
  for (let end = 0, quote; (quote = text.indexOf('"', end)) >= 0;) {
    end = endOfString(text, quote + 1);
    while (text[end] <= " ") end++;
    LONG_INTEGER.lastIndex = end;
    const digits = LONG_INTEGER.exec(text)?.[1];
    if (!digits || Number.isSafeInteger(Number(digits))) continue;
    pieces.push(text.slice(copied, end), `:"${digits}"`);
    copied = LONG_INTEGER.lastIndex;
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

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
