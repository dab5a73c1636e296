import { jsonParts } from "../../topics/rows/json.ts";

export function* formatJson(result: object): Generator<string> {
  yield* jsonParts(result);
  yield "\n";
}
