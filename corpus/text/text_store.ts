import { type Scratch, Spool } from "../../core/scratch.ts";

/** Up to this many characters stay in memory. A longer list goes to a scratch file in blocks. */
const RESIDENT = 2 ** 24;
const BLOCK = 2 ** 20;

/** A list of texts. With a `Scratch`, a long list is kept there. Asking for rising numbers is quickest. */
export class TextStore {
  /** A text, or where it starts in its block. */
  readonly #entries: (string | number)[] = [];
  readonly #blocks: { first: number; end: number; position: number; bytes: number }[] = [];
  readonly #scratch?: Scratch;
  readonly #resident: number;
  #spool?: Spool;
  #characters = 0;
  /** The texts from this number on are still to be written, and hold this many characters. */
  #waiting = { first: 0, characters: 0 };
  #loaded = { first: 0, end: 0, text: "" };

  constructor(scratch?: Scratch, resident = RESIDENT) {
    this.#scratch = scratch;
    this.#resident = scratch ? resident : Infinity;
  }

  get characters(): number {
    return this.#characters;
  }

  add(text: string): void {
    this.#entries.push(text);
    this.#waiting.characters += text.length;
    if ((this.#characters += text.length) <= this.#resident) return;
    const block = Math.min(BLOCK, this.#resident);
    while (this.#waiting.characters >= block) this.#writeBlock(block);
  }

  get(number: number): string {
    const entry = this.#entries[number];
    if (typeof entry === "string") return entry;
    if (number < this.#loaded.first || number >= this.#loaded.end) {
      const { first, end, position, bytes } = this.#blocks.find(({ end }) => number < end)!;
      const encoded = this.#spool!.read(new Uint8Array(bytes), position);
      this.#loaded = { first, end, text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(encoded) };
    }
    const { end, text } = this.#loaded;
    return text.slice(entry, number + 1 < end ? this.#entries[number + 1] as number : undefined);
  }

  /** Forgets all but the first `length` texts. They still count in `characters`, unless none is left. */
  truncate(length: number): void {
    const cut = this.#blocks.findIndex(({ end }) => end > length);
    if (cut >= 0) {
      const { first } = this.#blocks[cut];
      const kept = Array.from({ length: Math.max(length - first, 0) }, (_, at) => this.get(first + at));
      kept.forEach((text, at) => this.#entries[first + at] = text);
      this.#blocks.length = cut;
      this.#loaded = { first: 0, end: 0, text: "" };
    }
    this.#entries.splice(length);
    const first = this.#blocks.at(-1)?.end ?? 0;
    const waiting = this.#entries.slice(first) as string[];
    this.#waiting = { first, characters: waiting.reduce((total, text) => total + text.length, 0) };
    if (length > 0) return;
    this.#spool?.[Symbol.dispose]();
    [this.#spool, this.#characters] = [undefined, 0];
  }

  /** The first of the waiting texts that make up `characters`. */
  #writeBlock(characters: number): void {
    const { first } = this.#waiting;
    const texts: string[] = [];
    let size = 0;
    while (size < characters) size += texts[texts.push(this.#entries[first + texts.length] as string) - 1].length;
    const end = first + texts.length;
    const encoded = new TextEncoder().encode(texts.join(""));
    const [position] = (this.#spool ??= new Spool(this.#scratch)).append([encoded]);
    this.#blocks.push({ first, end, position, bytes: encoded.length });
    for (let number = first, start = 0; number < end; start += texts[number++ - first].length) {
      this.#entries[number] = start;
    }
    this.#waiting = { first: end, characters: this.#waiting.characters - size };
  }
}
