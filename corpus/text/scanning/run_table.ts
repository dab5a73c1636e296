import { resized } from "../../../core/portable.ts";

const SLOT_BITS = 2;
/** A slot holds a run's last eight bytes in two numbers, its length, and its number. A length of 0 is an empty slot. */
const SLOT = 1 << SLOT_BITS;
const PACKED_BYTES = 8;
/** Few, since the service makes a table for each document that it tags. */
const FIRST_SLOTS = 512;

function mix(hash: number, value: number): number {
  const mixed = Math.imul(hash ^ value, 0x2c1b3c6d);
  return mixed ^ (mixed >>> 15);
}

/**
 * A map from runs of bytes to numbers. Unlike a Map, it needs no string for a look-up, and most words are told apart by
 * their slot alone. A run is given by its place in `bytes`, and by its last eight bytes as `high` and `low`.
 */
export class RunTable {
  #slots: Int32Array = new Int32Array(SLOT * FIRST_SLOTS);
  #size = 0;
  /** Nothing that is reported depends on it. It keeps prepared text from making every hash collide. */
  readonly #seed = crypto.getRandomValues(new Int32Array(1))[0];
  /** The bytes that the slots have no room for, and for each slot where its own start. */
  #heads: Uint8Array<ArrayBuffer> = new Uint8Array(4096);
  #headsLength = 0;
  #headStarts: Uint32Array = new Uint32Array(FIRST_SLOTS);
  /** Where the run that was last missed belongs. */
  #vacancy = 0;

  /** −1 for a new run. */
  get(bytes: Uint8Array, start: number, length: number, high: number, low: number): number {
    const slots = this.#slots;
    const mask = slots.length - SLOT;
    let slot = hashOf(this.#seed, bytes, start, length, high, low) & mask;
    for (; slots[slot + 2] !== 0; slot = (slot + SLOT) & mask) {
      if (slots[slot] !== low || slots[slot + 1] !== high || slots[slot + 2] !== length) continue;
      if (length <= PACKED_BYTES || this.#hasHead(slot, bytes, start, length - PACKED_BYTES)) return slots[slot + 3];
    }
    this.#vacancy = slot;
    return -1;
  }

  /** Adds the run that `get` has just missed. */
  add(bytes: Uint8Array, start: number, length: number, high: number, low: number, number: number): void {
    const slot = this.#vacancy;
    this.#slots[slot] = low;
    this.#slots[slot + 1] = high;
    this.#slots[slot + 2] = length;
    this.#slots[slot + 3] = number;
    this.#headStarts[slot >> SLOT_BITS] = this.#headsLength;
    if (this.#headsLength + length > this.#heads.length) {
      this.#heads = new Uint8Array(resized(this.#heads.buffer, 2 * this.#heads.length));
    }
    for (let at = 0; at < length - PACKED_BYTES; at++) this.#heads[this.#headsLength++] = bytes[start + at];
    if (2 * ++this.#size > this.#headStarts.length) this.#grow();
  }

  #hasHead(slot: number, bytes: Uint8Array, start: number, length: number): boolean {
    const head = this.#headStarts[slot >> SLOT_BITS];
    for (let at = 0; at < length; at++) if (this.#heads[head + at] !== bytes[start + at]) return false;
    return true;
  }

  #grow(): void {
    const [old, oldStarts] = [this.#slots, this.#headStarts];
    const slots = this.#slots = new Int32Array(2 * old.length);
    this.#headStarts = new Uint32Array(2 * oldStarts.length);
    const mask = slots.length - SLOT;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 2] === 0) continue;
      const head = oldStarts[from >> SLOT_BITS];
      let slot = hashOf(this.#seed, this.#heads, head, old[from + 2], old[from + 1], old[from]) & mask;
      while (slots[slot + 2] !== 0) slot = (slot + SLOT) & mask;
      for (let part = 0; part < SLOT; part++) slots[slot + part] = old[from + part];
      this.#headStarts[slot >> SLOT_BITS] = head;
    }
  }
}

function hashOf(seed: number, bytes: Uint8Array, start: number, length: number, high: number, low: number): number {
  let hash = seed;
  for (let at = 0; at < length - PACKED_BYTES; at++) hash = mix(hash, bytes[start + at]);
  return mix(mix(hash, high), low);
}
