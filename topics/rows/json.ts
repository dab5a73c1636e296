/** As `JSON.stringify`, with each item of the long lists on its own: the whole can be longer than a string may be. */
export function* jsonParts(result: object): Generator<string> {
  let opening = "{";
  for (const [key, value] of Object.entries(result)) {
    if (value === undefined) continue;
    yield `${opening}${JSON.stringify(key)}:`;
    opening = ",";
    if (!Array.isArray(value) || value.length === 0) yield JSON.stringify(value);
    else {
      for (let at = 0; at < value.length; at++) yield (at === 0 ? "[" : ",") + JSON.stringify(value[at]);
      yield "]";
    }
  }
  yield "}";
}
