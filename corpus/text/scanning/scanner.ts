import { lazy } from "../../../core/lazy.ts";
import { checkLimit } from "../../../core/limits.ts";
import {
  AT,
  FLAG_BITS,
  FOLLOWS,
  NEXT_FLAGS,
  OPENS_LINE,
  OPENS_SENTENCE,
  RUNS,
  SEEDS,
  SPELT,
  SURPLUS,
  TOKENS,
  UNSPACED_LETTER,
} from "../../../cpu/assembly/token_bits.ts";
import type { Arena } from "../../../cpu/memory/arena.ts";
import { discard } from "../../../solvers/matrix/dense.ts";
import { detach, fold } from "../folding.ts";
import { ASCII_TRAITS, CODE_POINTS, traitsOf } from "./characters.ts";
import type { TextHeap } from "./text_heap.ts";

/** `Intl.Segmenter` takes time in proportion to the whole string for each of its words. */
const SEGMENTER_WINDOW = 200;
/** Text is folded this much at a time, since normalising a long run of combining marks takes quadratic time. */
const PIECE_LENGTH = 2048;
/** Tokens leave the kernel's array in blocks of about this many, so that growing copies none. */
const BLOCK_TOKENS = 2 ** 16;
const SLOT_BYTES = 16;
/** The kernel loads and stores this many bytes at a time, also past an end. */
const VECTOR_BYTES = 16;

/** The piece that is being scanned. NFKC makes at most 33 bytes of a character. */
const BYTES = new Uint8Array(33 * PIECE_LENGTH);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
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

function bytesIn(code: number): number {
  return code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
}

/**
 * Turns texts into lists of tokens, by `cpu/assembly/scanning.ts`. Which runs are words is settled later, once the
 * language is known. A run keeps its number from one list to the next.
 */
export class Scanner {
  /** By number. It is up to date after `finish`, and a caller may then add to it. */
  readonly runs: string[] = [];
  readonly heap: TextHeap;
  // The numbers of words that were found whole, and of tokens that were given as such. The kernel has the others.
  readonly #whole = new Map<string, number>();
  readonly #given = new Map<string, number>();
  readonly #arena: Arena;
  readonly #ofList: Arena;
  readonly #state: Int32Array;
  #traits: Uint8Array;
  #piece: Uint8Array = new Uint8Array();
  #slots: Uint8Array = new Uint8Array();
  #spellings: Uint8Array = new Uint8Array();
  /** How many bytes of the spellings are among `runs`. */
  #decoded = 0;
  #block: Int32Array = new Int32Array();
  readonly #full: Int32Array[] = [];
  #inFull = 0;

  constructor(heap: TextHeap) {
    [this.heap, this.#arena, this.#ofList] = [heap, heap.open(), heap.open()];
    this.#state = this.#arena.int32(SEEDS + 6);
    this.#state.set(crypto.getRandomValues(new Int32Array(6)), SEEDS);
    this.#traits = this.#arena.copyBytes(ASCII_TRAITS);
  }

  /** How many tokens there are. */
  get length(): number {
    return this.#inFull + this.#state[TOKENS];
  }

  /** Ends a list of tokens, which takes the place of the last one. */
  finish(): Int32Array {
    this.#spellRuns();
    this.#endBlock();
    this.#ofList[Symbol.dispose]();
    const tokens = this.#ofList.int32(this.length);
    for (let block; (block = this.#full.pop()); discard(block)) tokens.set(block, this.#inFull -= block.length);
    return tokens;
  }

  isGiven(run: number): boolean {
    return this.#given.size > 0 && this.#given.get(this.runs[run]) === run;
  }

  isWhole(run: number): boolean {
    return this.#whole.size > 0 && this.#whole.get(this.runs[run]) === run;
  }

  addGiven(token: string): void {
    this.#state[NEXT_FLAGS] = 0;
    this.#push(this.#numberIn(this.#given, token));
  }

  startDocument(): void {
    this.#state[NEXT_FLAGS] = OPENS_SENTENCE | OPENS_LINE;
  }

  /** Adds a folded word that is not to be split. */
  addWord(word: string): void {
    this.#push(this.#numberIn(this.#whole, word));
  }

  addText(prose: string): void {
    for (let start = 0; start < prose.length;) {
      let text = pieceAt(prose, start);
      start += text.length;
      let length = encoder.encodeInto(text, BYTES).written;
      // ASCII needs only its capitals folded, which the kernel does.
      if (length > text.length) length = encoder.encodeInto(text = fold(text), BYTES).written;
      this.#makeRoom(length, length > text.length);
      this.#piece.set(BYTES.subarray(0, length));
      this.#piece[length] = 0;
      this.#scanPiece(text, length);
      this.#checkLimits();
    }
  }

  #scanPiece(text: string, length: number): void {
    const state = this.#state, traits = this.#traits;
    state[AT] = state[SURPLUS] = 0;
    while (true) {
      const code = this.heap.callDirectly(
        "scanRuns",
        state.byteOffset,
        this.#piece.byteOffset,
        length,
        traits.byteOffset,
        this.#block.byteOffset,
        this.#slots.byteOffset,
        this.#slots.length,
        this.#spellings.byteOffset,
      );
      if (code < 0) return;
      if (traits[code] === 0) traits[code] = traitsOf(code);
      else this.#addUnspaced(text, state[AT] - state[SURPLUS]);
    }
  }

  /** Adds words of the unspaced text at `start`, and moves the kernel past them. */
  #addUnspaced(text: string, start: number): void {
    let end = start;
    while (
      end < text.length && end - start < SEGMENTER_WINDOW && traitsOf(text.codePointAt(end)!) === UNSPACED_LETTER
    ) {
      end += text.codePointAt(end)! > 0xffff ? 2 : 1;
    }
    for (const { segment, index } of segmenter().segment(text.slice(start, end))) {
      // The window may have cut its last word short.
      if (index > 0 && index + segment.length >= SEGMENTER_WINDOW) return;
      this.addWord(segment);
      let bytes = 0;
      for (const character of segment) bytes += bytesIn(character.codePointAt(0)!);
      this.#state[AT] += bytes;
      this.#state[SURPLUS] += bytes - segment.length;
    }
  }

  /** For all that a piece of so many bytes could add: a token and a new run for every two. */
  #makeRoom(bytes: number, hasAnyCharacter = false): void {
    const state = this.#state, arena = this.#arena, most = (bytes >> 1) + 1;
    // The caller may have added runs.
    state[RUNS] = Math.max(state[RUNS], this.runs.length);
    if (hasAnyCharacter && this.#traits.length < CODE_POINTS) this.#traits = arena.copyBytes(ASCII_TRAITS, CODE_POINTS);
    if (this.#piece.length < bytes + 2 * VECTOR_BYTES) this.#piece = arena.bytes(2 * (bytes + VECTOR_BYTES));
    if (state[TOKENS] + most > this.#block.length) {
      this.#endBlock();
      if (this.#block.length < Math.max(most, BLOCK_TOKENS)) this.#block = arena.int32(4 * (most + this.#block.length));
    }
    const spelt = state[SPELT] + bytes + most + VECTOR_BYTES;
    if (spelt > this.#spellings.length) {
      this.#spellings = arena.replace(this.#spellings, arena.copyBytes(this.#spellings, 2 * spelt));
    }
    const slotBytes = 2 * SLOT_BYTES * (state[RUNS] + most - this.#whole.size - this.#given.size);
    if (slotBytes <= this.#slots.length) return;
    const slots = arena.bytes(2 ** Math.ceil(Math.log2(slotBytes)));
    this.heap.call("moveRuns", state, this.#slots, this.#slots.length, slots, slots.length);
    this.#slots = arena.replace(this.#slots, slots);
  }

  #endBlock(): void {
    this.#full.push(this.#block.slice(0, this.#state[TOKENS]));
    this.#inFull += this.#state[TOKENS];
    this.#state[TOKENS] = 0;
  }

  /** Makes strings of the kernel's new runs, all in one go. */
  #spellRuns(): void {
    const end = this.#state[SPELT];
    if (end === this.#decoded) return;
    for (const run of decoder.decode(this.#spellings.slice(this.#decoded, end - 1)).split("\n")) this.runs.push(run);
    this.#decoded = end;
  }

  #numberIn(numbers: Map<string, number>, run: string): number {
    let number = numbers.get(run);
    if (number !== undefined) return number;
    this.#spellRuns();
    this.#state[RUNS] = this.runs.push(detach(run));
    numbers.set(this.runs[number = this.runs.length - 1], number);
    return number;
  }

  #push(run: number): void {
    const state = this.#state;
    if (state[TOKENS] === this.#block.length) this.#makeRoom(0);
    this.#block[state[TOKENS]++] = run << FLAG_BITS | state[NEXT_FLAGS];
    state[NEXT_FLAGS] = FOLLOWS;
    this.#checkLimits();
  }

  #checkLimits(): void {
    const { tokens, wordsBeforeTrimming: words } = this.heap.limits;
    checkLimit(Math.min(this.#state[RUNS], words + 1), words, "distinct words or more");
    checkLimit(Math.min(this.length, tokens + 1), tokens, "words of text or more");
  }
}
