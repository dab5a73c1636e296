import { checkLimit, LIMITS } from "../limits.ts";
import { toProse, UNSPACED } from "./folding.ts";
import { addToHash, HASH_SEED, RunTable } from "./run_table.ts";

// The kinds of character. A run starts with one of the first two, and goes on through the first three.
const LETTER = 1;
const DIGIT = 2;
const MARK = 3;
/** An apostrophe or an underscore, which is part of a run only inside it. */
const INNER = 4;
const UNSPACED_LETTER = 5;
/** A space, a line break or a hyphen, which a phrase may hold. */
const GAP = 6;
const OTHER = 7;

/** A longer run is a key, a hash or an attachment. */
const MAX_RUN = 80;
/** `Intl.Segmenter` takes time in proportion to the whole string for each of its words. */
const SEGMENTER_WINDOW = 200;

/** By code point, filled in as they are met. */
const KINDS = new Uint8Array(0x110000);
let segmenter: Intl.Segmenter | undefined;

function classify(code: number): number {
  const character = String.fromCodePoint(code);
  if (/[\p{L}\p{M}\p{Nl}]/u.test(character) && UNSPACED.test(character)) return UNSPACED_LETTER;
  if (/\p{L}/u.test(character)) return LETTER;
  if (/\p{N}/u.test(character)) return DIGIT;
  if (/\p{M}/u.test(character)) return MARK;
  if (/['_\u200c]/.test(character)) return INNER;
  return /[\s\u2010-]/.test(character) ? GAP : OTHER;
}

function kindOf(code: number): number {
  return KINDS[code] || (KINDS[code] = classify(code));
}

/**
 * Turns texts into one list of tokens. A token is twice the number of its run, plus 1 if it follows the token before it
 * with no punctuation or number between. Which runs are words is settled later, once the language is known.
 */
export class Scanner {
  /** How many tokens there are. */
  length = 0;
  readonly #table = new RunTable();
  /** The numbers of the tokens that were given as such. */
  readonly #given = new Map<string, number>();
  #tokens = new Int32Array(1024);

  get tokens(): Int32Array {
    return this.#tokens.subarray(0, this.length);
  }

  get runs(): readonly string[] {
    return this.#table.runs;
  }

  isGiven(run: number): boolean {
    return this.#given.size > 0 && this.#given.get(this.runs[run]) === run;
  }

  addGiven(token: string): void {
    if (!this.#given.has(token)) this.#given.set(token, this.#table.add(token));
    this.#push(2 * this.#given.get(token)!);
  }

  addText(raw: string): void {
    const text = toProse(raw);
    const { length } = text;
    let follows = 0;
    for (let at = 0; at < length;) {
      let code = text.codePointAt(at)!;
      let kind = kindOf(code);
      if (kind === UNSPACED_LETTER) {
        at = this.#addUnspaced(text, at, follows);
        follows = 1;
        continue;
      }
      if (kind > DIGIT) {
        if (kind !== GAP) follows = 0;
        at += code > 0xffff ? 2 : 1;
        continue;
      }
      const start = at;
      let hash = HASH_SEED;
      let hasLetter = false;
      while (kind <= MARK || (kind === INNER && at + 1 < length && kindOf(text.codePointAt(at + 1)!) === LETTER)) {
        if (kind === LETTER) hasLetter = true;
        hash = addToHash(hash, code);
        at += code > 0xffff ? 2 : 1;
        if (at === length) break;
        code = text.codePointAt(at)!;
        kind = kindOf(code);
      }
      const isKept = hasLetter && at - start <= MAX_RUN;
      if (isKept) this.#push(2 * this.#table.numberOf(text, start, at, hash) + follows);
      follows = isKept ? 1 : 0;
    }
  }

  /** Adds words of the unspaced text at `start`, and returns where they end. */
  #addUnspaced(text: string, start: number, follows: number): number {
    let end = start;
    while (end < text.length && end - start < SEGMENTER_WINDOW && kindOf(text.codePointAt(end)!) === UNSPACED_LETTER) {
      end += text.codePointAt(end)! > 0xffff ? 2 : 1;
    }
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    for (const { segment, index } of segmenter.segment(text.slice(start, end))) {
      // The window may have cut its last word short.
      if (index > 0 && index + segment.length >= SEGMENTER_WINDOW) return start + index;
      let hash = HASH_SEED;
      for (let at = 0; at < segment.length; at++) hash = addToHash(hash, segment.charCodeAt(at));
      this.#push(2 * this.#table.numberOf(segment, 0, segment.length, hash) + (index > 0 ? 1 : follows));
    }
    return end;
  }

  #push(token: number): void {
    if (this.length === this.#tokens.length) {
      checkLimit(this.length + 1, LIMITS.tokens, "words of text or more");
      this.#tokens = new Int32Array(this.#tokens.buffer.transfer(4 * Math.min(2 * this.length, LIMITS.tokens)));
    }
    this.#tokens[this.length++] = token;
  }
}
