import type { InferResult, MineResult } from "../../topics/result.ts";

/** A result as JSON, in small pieces: the whole can be longer than a string may be. */
export function* formatJson(result: MineResult | InferResult): Generator<string> {
  for (const [position, [key, value]] of Object.entries(result).entries()) {
    yield `${position === 0 ? "{" : ","}"${key}":`;
    if (Array.isArray(value)) yield* formatList(value);
    else yield JSON.stringify(value);
  }
  yield "}\n";
}

function* formatList(list: unknown[]): Generator<string> {
  const step = Array.isArray(list[0]) ? 1 : 1000;
  yield "[";
  for (let start = 0; start < list.length; start += step) {
    if (start > 0) yield ",";
    if (step === 1) yield* formatList(list[start] as unknown[]);
    else yield JSON.stringify(list.slice(start, start + step)).slice(1, -1);
  }
  yield "]";
}
