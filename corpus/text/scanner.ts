import { Buffer } from "node:buffer";
import { checkLimit, LIMITS } from "../limits.ts";
import { detach, fold, UNSPACED, withoutNoise } from "./folding.ts";
import { RunTable } from "./run_table.ts";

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

const LOWER_CASE = 0x20;
/** A longer run is a key, a hash or an attachment. */
const MAX_RUN = 80;
/** `Intl.Segmenter` takes time in proportion to the whole string for each of its words. */
const SEGMENTER_WINDOW = 200;
/** Text is folded this much at a time, since normalising a long run of combining marks takes quadratic time. */
const PIECE_LENGTH = 2048;

/** By code point, filled in as they are met. */
const KINDS = new Uint8Array(0x110000);
/** NFKC makes at most 33 bytes of a character. */
const SCRATCH = new Uint8Array(33 * PIECE_LENGTH + 1);
const encoder = new TextEncoder();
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

/** By byte: 0 for one that is not ASCII. */
const BYTE_KINDS = Uint8Array.from({ length: 256 }, (_, byte) => byte < 0x80 ? classify(byte) : 0);

/** The piece of a text at `start`. It ends between words if it can. */
function pieceAt(text: string, start: number): string {
  const piece = text.slice(start, start + PIECE_LENGTH);
  if (start + PIECE_LENGTH >= text.length) return piece;
  for (let end = PIECE_LENGTH; end > PIECE_LENGTH / 2; end--) {
    if (" \n\t,.;/。，、".includes(piece[end - 1])) return piece.slice(0, end);
  }
  return piece.replace(/[\ud800-\udbff]$/, "");
}

/** The UTF-8 of a piece and a zero after it, valid until the next call. */
function encode(piece: string): Uint8Array {
  const { written } = encoder.encodeInto(piece, SCRATCH);
  SCRATCH[written] = 0;
  return SCRATCH.subarray(0, written + 1);
}

function bytesIn(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** How many more places a character takes in UTF-8 than in a string. */
function surplusOf(code: number): number {
  return code < 0x80 ? 0 : code < 0x800 ? 1 : 2;
}

/**
 * Turns texts into one list of tokens. A token is twice the number of its run, plus 1 if it follows the token before it
 * with no punctuation or number between. Which runs are words is settled later, once the language is known.
 */
export class Scanner {
  /** How many tokens there are. */
  length = 0;
  /** By number. */
  readonly runs: string[] = [];
  // The numbers of runs in spaced scripts, of words in unspaced ones, and of tokens that were given as such.
  readonly #spaced = new RunTable();
  readonly #unspaced = new Map<string, number>();
  readonly #given = new Map<string, number>();
  /** Tokens are kept in blocks, so that none is ever copied. */
  readonly #full: Int32Array[] = [];
  #block = new Int32Array(1024);
  #used = 0;

  get blocks(): Int32Array[] {
    return [...this.#full, this.#block.subarray(0, this.#used)];
  }

  isGiven(run: number): boolean {
    return this.#given.size > 0 && this.#given.get(this.runs[run]) === run;
  }

  addGiven(token: string): void {
    this.#push(2 * this.#numberIn(this.#given, token));
  }

  /** Goes over the text's UTF-8, since V8 reads bytes several times as fast as a string's characters. */
  addText(raw: string): void {
    const prose = withoutNoise(raw);
    for (let start = 0, follows = 0; start < prose.length;) {
      let text = pieceAt(prose, start);
      start += text.length;
      let bytes = encode(text);
      // ASCII needs only its capitals folded, which is done on the way.
      if (bytes.length > text.length + 1) bytes = encode(text = fold(text));
      follows = this.#scan(text, bytes, follows);
    }
  }

  /** Takes and returns whether the next token would directly follow one. */
  #scan(text: string, bytes: Uint8Array, followsAtStart: number): number {
    const end = bytes.length - 1;
    let follows = followsAtStart;
    // The byte at `at` belongs to the character at `at − surplus`.
    for (let at = 0, surplus = 0; at < end;) {
      const start = at;
      const first = at - surplus;
      let high = 0;
      let low = 0;
      let kind: number;
      let hasLetter = false;
      let code: number;
      while (true) {
        for (code = bytes[at]; (kind = BYTE_KINDS[code]) === LETTER; code = bytes[++at]) {
          high = high << 8 | low >>> 24;
          low = low << 8 | (bytes[at] = code | LOWER_CASE);
          hasLetter = true;
        }
        if (kind >= GAP) break;
        if (kind === 0) kind = kindOf(code = text.codePointAt(at - surplus)!);
        if (kind > INNER || (kind > DIGIT && at === start)) break;
        if (kind === INNER && kindOf(text.codePointAt(at - surplus + 1) ?? 0) !== LETTER) break;
        hasLetter ||= kind === LETTER;
        for (const next = at + bytesIn(code); at < next; at++) {
          high = high << 8 | low >>> 24;
          low = low << 8 | bytes[at];
        }
        surplus += surplusOf(code);
      }

      if (hasLetter && at - surplus - first <= MAX_RUN) {
        let run = this.#spaced.get(bytes, start, at - start, high, low);
        if (run < 0) {
          run = this.#addRun(text.slice(first, at - surplus).toLowerCase());
          this.#spaced.add(bytes, start, at - start, high, low, run);
        }
        this.#push(2 * run + follows);
        follows = 1;
      } else if (at > start) {
        follows = 0;
      }

      if (kind === UNSPACED_LETTER) {
        const taken = this.#addUnspaced(text, at - surplus, follows);
        const size = Buffer.byteLength(taken);
        at += size;
        surplus += size - taken.length;
        follows = 1;
      } else {
        if (kind !== GAP) follows = 0;
        at += bytesIn(code);
        surplus += surplusOf(code);
      }
    }
    return follows;
  }

  /** Adds words of the unspaced text at `start`, and returns what they cover. */
  #addUnspaced(text: string, start: number, follows: number): string {
    let end = start;
    while (end < text.length && end - start < SEGMENTER_WINDOW && kindOf(text.codePointAt(end)!) === UNSPACED_LETTER) {
      end += text.codePointAt(end)! > 0xffff ? 2 : 1;
    }
    const window = text.slice(start, end);
    segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
    for (const { segment, index } of segmenter.segment(window)) {
      // The window may have cut its last word short.
      if (index > 0 && index + segment.length >= SEGMENTER_WINDOW) return window.slice(0, index);
      this.#push(2 * this.#numberIn(this.#unspaced, segment) + (index > 0 ? 1 : follows));
    }
    return window;
  }

  #numberIn(numbers: Map<string, number>, run: string): number {
    let number = numbers.get(run);
    if (number === undefined) numbers.set(run, number = this.#addRun(run));
    return number;
  }

  #addRun(run: string): number {
    checkLimit(this.runs.length + 1, LIMITS.wordsBeforeTrimming, "distinct words or more");
    return this.runs.push(detach(run)) - 1;
  }

  #push(token: number): void {
    if (this.#used === this.#block.length) this.#startBlock();
    this.#block[this.#used++] = token;
    this.length++;
  }

  #startBlock(): void {
    checkLimit(this.length + 1, LIMITS.tokens, "words of text or more");
    this.#full.push(this.#block);
    this.#block = new Int32Array(Math.min(this.length, LIMITS.tokens - this.length));
    this.#used = 0;
  }
}
