/** A value that is worked out when it is first asked for, and then kept. */
export function lazy<Value extends NonNullable<unknown>>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => value ??= make();
}
