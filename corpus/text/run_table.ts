import { checkLimit, LIMITS } from "../limits.ts";
import { detach } from "./folding.ts";

const EMPTY = -1;

/** Nothing that is reported depends on it. It keeps prepared text from making every hash collide. */
export const HASH_SEED: number = crypto.getRandomValues(new Int32Array(1))[0];

export function addToHash(hash: number, code: number): number {
  const mixed = Math.imul(hash ^ code, 0x2c1b3c6d);
  return mixed ^ (mixed >>> 15);
}

/** Numbers the distinct runs of characters in some texts. Unlike a Map, it needs no string to look one up. */
export class RunTable {
  /** By number. */
  readonly runs: string[] = [];
  /** Pairs of a hash and a number, at most half of them in use. */
  #slots = new Int32Array(2048).fill(EMPTY);

  /** The number of the run from `start` up to `end`, whose characters give `hash`. */
  numberOf(text: string, start: number, end: number, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    for (; slots[slot + 1] !== EMPTY; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const run = this.runs[slots[slot + 1]];
      if (run.length !== end - start) continue;
      let same = 0;
      while (same < run.length && run.charCodeAt(same) === text.charCodeAt(start + same)) same++;
      if (same === run.length) return slots[slot + 1];
    }
    const number = this.add(detach(text.slice(start, end)));
    slots[slot] = hash;
    slots[slot + 1] = number;
    while (4 * this.runs.length > this.#slots.length) this.#grow();
    return number;
  }

  /** A new number, which `numberOf` will never give. */
  add(run: string): number {
    checkLimit(this.runs.length + 1, LIMITS.wordsBeforeTrimming, "distinct words or more");
    return this.runs.push(run) - 1;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = this.#slots = new Int32Array(2 * old.length).fill(EMPTY);
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === EMPTY) continue;
      let slot = old[from] & mask;
      while (slots[slot + 1] !== EMPTY) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}
