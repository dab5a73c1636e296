import { checkLimit } from "../core/limits.ts";
import { resized } from "../core/portable.ts";

/** A sparse matrix's entries, gathered one at a time. */
export class EntryList {
  length = 0;
  readonly #limit: number;
  #rows: Uint32Array = new Uint32Array(1024);
  #cols: Uint32Array = new Uint32Array(1024);
  #values: Float64Array = new Float64Array(1024);

  constructor(limit: number) {
    this.#limit = limit;
  }

  push(row: number, col: number, value: number): void {
    if (this.length === this.#values.length) this.#grow();
    this.#rows[this.length] = row;
    this.#cols[this.length] = col;
    this.#values[this.length++] = value;
  }

  entries(): { rows: Uint32Array; cols: Uint32Array; values: Float64Array } {
    const { length } = this;
    return {
      rows: this.#rows.subarray(0, length),
      cols: this.#cols.subarray(0, length),
      values: this.#values.subarray(0, length),
    };
  }

  #grow(): void {
    checkLimit(this.length + 1, this.#limit, "entries or more");
    const capacity = Math.min(2 * this.length, this.#limit);
    const grown = ({ buffer, BYTES_PER_ELEMENT }: Uint32Array | Float64Array): ArrayBuffer =>
      resized(buffer, capacity * BYTES_PER_ELEMENT);
    this.#rows = new Uint32Array(grown(this.#rows));
    this.#cols = new Uint32Array(grown(this.#cols));
    this.#values = new Float64Array(grown(this.#values));
  }
}
