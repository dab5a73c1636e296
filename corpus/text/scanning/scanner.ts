import { lazy } from "../../../core/lazy.ts";
import { checkLimit, type Limits } from "../../../core/limits.ts";
import { discard } from "../../../solvers/matrix/dense.ts";
import { detach, fold } from "../folding.ts";
import {
  ADDED_FLAGS,
  BYTE_KINDS,
  DIGIT,
  flagsAfter,
  GAP,
  INNER,
  KEPT_FLAGS,
  kindOf,
  LETTER,
  MARK,
  UNSPACED_LETTER,
} from "./characters.ts";
import { RunTable } from "./run_table.ts";
import { FLAG_BITS, FOLLOWS, OPENS_LINE, OPENS_SENTENCE } from "./tokens.ts";

const LOWER_CASE = 0x20;
/** A longer run is a key, a hash or an attachment. */
const MAX_RUN = 80;
/** `Intl.Segmenter` takes time in proportion to the whole string for each of its words. */
const SEGMENTER_WINDOW = 200;
/** Text is folded this much at a time, since normalising a long run of combining marks takes quadratic time. */
const PIECE_LENGTH = 2048;

/** The piece that is being scanned. NFKC makes at most 33 bytes of a character. */
const BYTES = new Uint8Array(33 * PIECE_LENGTH + 1);
const encoder = new TextEncoder();
const segmenter = lazy(() => new Intl.Segmenter("en", { granularity: "word" }));

/** The piece of a text at `start`. It ends between words if it can. */
function pieceAt(text: string, start: number): string {
  const piece = text.slice(start, start + PIECE_LENGTH);
  if (start + PIECE_LENGTH >= text.length) return piece;
  for (let end = PIECE_LENGTH; end > PIECE_LENGTH / 2; end--) {
    if (" \n\t,.;/。，、".includes(piece[end - 1])) return piece.slice(0, end);
  }
  return piece.replace(/[\ud800-\udbff]$/, "");
}

/** Puts the UTF-8 of a piece in `BYTES`, with a zero after it, and returns its length. */
function encode(piece: string): number {
  const { written } = encoder.encodeInto(piece, BYTES);
  BYTES[written] = 0;
  return written;
}

function isLetterAt(text: string, at: number): boolean {
  return at < text.length && kindOf(text.codePointAt(at)!) === LETTER;
}

function bytesIn(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/** Turns texts into one list of tokens. Which runs are words is settled later, once the language is known. */
export class Scanner {
  /** By number. */
  readonly runs: string[] = [];
  // The numbers of runs in spaced scripts, of words that were found whole, and of tokens that were given as such.
  readonly #spaced = new RunTable();
  readonly #whole = new Map<string, number>();
  readonly #given = new Map<string, number>();
  /** Tokens are kept in blocks, so that growing copies none. */
  readonly #full: Int32Array[] = [];
  #block = new Int32Array(1024);
  #used = 0;
  #inFull = 0;
  /** Those of the next token. */
  #flags = 0;
  /** The byte at `at` belongs to the character at `at − surplus`. */
  #surplus = 0;
  readonly #limits: Limits;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  /** How many tokens there are. */
  get length(): number {
    return this.#inFull + this.#used;
  }

  /** All the tokens. The scanner can take no more after this. */
  finish(): Int32Array {
    const tokens = new Int32Array(this.length);
    tokens.set(this.#block.subarray(0, this.#used), this.#inFull);
    for (let end = this.#inFull, block; (block = this.#full.pop()); discard(block)) {
      tokens.set(block, end -= block.length);
    }
    discard(this.#block);
    return tokens;
  }

  isGiven(run: number): boolean {
    return this.#given.size > 0 && this.#given.get(this.runs[run]) === run;
  }

  isWhole(run: number): boolean {
    return this.#whole.size > 0 && this.#whole.get(this.runs[run]) === run;
  }

  addGiven(token: string): void {
    this.#flags = 0;
    this.#push(this.#numberIn(this.#given, token));
  }

  startDocument(): void {
    this.#flags = OPENS_SENTENCE | OPENS_LINE;
  }

  /** Adds a folded word that is not to be split. */
  addWord(word: string): void {
    this.#push(this.#numberIn(this.#whole, word));
  }

  /** Goes over the text's UTF-8, since V8 reads bytes several times as fast as a string's characters. */
  addText(prose: string): void {
    for (let start = 0; start < prose.length;) {
      let text = pieceAt(prose, start);
      start += text.length;
      let end = encode(text);
      // ASCII needs only its capitals folded, which is done on the way.
      if (end > text.length) end = encode(text = fold(text));
      this.#surplus = 0;
      for (let at = this.#addPlainWords(0, end); at < end;) at = this.#addPlainWords(this.#addAnyRun(text, at), end);
    }
  }

  /**
   * The quick path, for runs of ASCII letters that have been met before. It returns where it met anything else. With no
   * rare branch in it, V8 compiles it once.
   */
  #addPlainWords(from: number, end: number): number {
    let flags = this.#flags;
    let start = from;
    while (start < end) {
      let at = start;
      let high = 0;
      let low = 0;
      let kind = BYTE_KINDS[BYTES[at]];
      for (; kind === LETTER; kind = BYTE_KINDS[BYTES[++at]]) {
        high = high << 8 | low >>> 24;
        low = low << 8 | (BYTES[at] |= LOWER_CASE);
      }
      if (kind < GAP) break;
      if (at > start) {
        const run = this.#spaced.get(BYTES, start, at - start, high, low);
        if (run < 0 || this.#used === this.#block.length) break;
        this.#block[this.#used++] = run << FLAG_BITS | flags;
        flags = FOLLOWS;
      }
      flags = flags & KEPT_FLAGS[BYTES[at]] | ADDED_FLAGS[BYTES[at]];
      start = at + 1;
    }
    this.#flags = flags;
    return start;
  }

  /** Takes the run at the byte `start`, if there is one, and what ends it. Returns the byte after those. */
  #addAnyRun(text: string, start: number): number {
    const first = start - this.#surplus;
    let at = start;
    let next = first;
    let high = 0;
    let low = 0;
    let hasLetter = false;
    let code = text.codePointAt(next)!;
    let kind = kindOf(code);
    while (kind <= DIGIT || (at > start && (kind === MARK || (kind === INNER && isLetterAt(text, next + 1))))) {
      hasLetter ||= kind === LETTER;
      if (kind === LETTER && code < 0x80) BYTES[at] |= LOWER_CASE;
      for (const end = at + bytesIn(code); at < end; at++) {
        high = high << 8 | low >>> 24;
        low = low << 8 | BYTES[at];
      }
      next += code > 0xffff ? 2 : 1;
      code = next < text.length ? text.codePointAt(next)! : 0;
      kind = kindOf(code);
    }

    if (hasLetter && next - first <= MAX_RUN) {
      let run = this.#spaced.get(BYTES, start, at - start, high, low);
      if (run < 0) {
        run = this.#addRun(text.slice(first, next).toLowerCase());
        this.#spaced.add(BYTES, start, at - start, high, low, run);
      }
      this.#push(run);
    } else if (at > start) {
      this.#flags &= ~FOLLOWS;
    }

    if (kind === UNSPACED_LETTER) {
      const taken = this.#addUnspaced(text, next);
      for (const character of taken) at += bytesIn(character.codePointAt(0)!);
      next += taken.length;
    } else {
      this.#flags = flagsAfter(this.#flags, code);
      at += bytesIn(code);
      next += code > 0xffff ? 2 : 1;
    }
    this.#surplus = at - next;
    return at;
  }

  /** Adds words of the unspaced text at `start`, and returns what they cover. */
  #addUnspaced(text: string, start: number): string {
    let end = start;
    while (end < text.length && end - start < SEGMENTER_WINDOW && kindOf(text.codePointAt(end)!) === UNSPACED_LETTER) {
      end += text.codePointAt(end)! > 0xffff ? 2 : 1;
    }
    const window = text.slice(start, end);
    for (const { segment, index } of segmenter().segment(window)) {
      // The window may have cut its last word short.
      if (index > 0 && index + segment.length >= SEGMENTER_WINDOW) return window.slice(0, index);
      this.addWord(segment);
    }
    return window;
  }

  #numberIn(numbers: Map<string, number>, run: string): number {
    let number = numbers.get(run);
    if (number === undefined) numbers.set(run, number = this.#addRun(run));
    return number;
  }

  #addRun(run: string): number {
    checkLimit(this.runs.length + 1, this.#limits.wordsBeforeTrimming, "distinct words or more");
    return this.runs.push(detach(run)) - 1;
  }

  #push(run: number): void {
    if (this.#used === this.#block.length) this.#startBlock();
    this.#block[this.#used++] = run << FLAG_BITS | this.#flags;
    this.#flags = FOLLOWS;
  }

  #startBlock(): void {
    checkLimit(this.length + 1, this.#limits.tokens, "words of text or more");
    this.#full.push(this.#block);
    this.#block = new Int32Array(Math.min(this.length, this.#limits.tokens - this.length));
    this.#inFull += this.#used;
    this.#used = 0;
  }
}
