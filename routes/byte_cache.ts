/** Keeps values up to a total size, and forgets those that were used longest ago. The latest stays, whatever its size, and so does one of no size. */
export class ByteCache<Value> {
  bytes = 0;
  readonly #limit: number;
  /** A map keeps its keys in the order in which they were set. */
  readonly #entries = new Map<string, { value: Value; bytes: number }>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    if (this.#entries.delete(key)) this.#entries.set(key, entry!);
    return entry?.value;
  }

  set(key: string, value: Value, bytes: number): void {
    if (this.#limit === 0 || this.get(key) !== undefined) return;
    for (const [oldest, entry] of this.#entries) {
      if (this.bytes + bytes <= this.#limit) break;
      if (entry.bytes === 0) continue;
      this.#entries.delete(oldest);
      this.bytes -= entry.bytes;
    }
    this.#entries.set(key, { value, bytes });
    this.bytes += bytes;
  }
}
