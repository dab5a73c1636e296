/** Room for bytes that need not stay in memory, such as a temporary file. It may be disposed of twice. */
export interface ScratchFile extends Disposable {
  /** Writes all of `bytes`. */
  write(bytes: Uint8Array, position: number): void;
  /** Fills `bytes` with what was written. */
  read(bytes: Uint8Array, position: number): void;
}

/** Opens a new, empty scratch file. */
export type Scratch = () => ScratchFile;

export function bytesOf({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** Arrays that are written one after another, to a scratch file or else to memory, and read back by position. */
export class Spool implements Disposable {
  readonly #file?: ScratchFile;
  readonly #held = new Map<number, Uint8Array>();
  #size = 0;

  constructor(scratch?: Scratch) {
    this.#file = scratch?.();
  }

  /** Returns the position of each array. */
  append(arrays: ArrayBufferView[]): number[] {
    return arrays.map((array) => {
      const position = this.#size;
      // Even an empty array has a position of its own.
      this.#size += Math.max(array.byteLength, 1);
      this.write(array, position);
      return position;
    });
  }

  write(array: ArrayBufferView, position: number): void {
    if (this.#file) this.#file.write(bytesOf(array), position);
    else this.#held.set(position, bytesOf(array).slice());
  }

  /** Fills `array` from the one at `position`, after skipping some of its numbers. */
  read<Numbers extends Uint8Array | Uint32Array | Float32Array | Float64Array>(
    array: Numbers,
    position: number,
    skipped = 0,
  ): Numbers {
    const start = skipped * array.BYTES_PER_ELEMENT;
    if (this.#file) this.#file.read(bytesOf(array), position + start);
    else bytesOf(array).set(this.#held.get(position)!.subarray(start, start + array.byteLength));
    return array;
  }

  [Symbol.dispose](): void {
    this.#file?.[Symbol.dispose]();
    this.#held.clear();
  }
}
