import { type Scratch, Spool } from "../../core/scratch.ts";

/** More shares than this wait in a scratch file, where there is one. */
const FEW_SHARES = 2e6;
const BLOCK_SHARES = 2 ** 14;

/** Every document's shares, written once and then read in order any number of times. */
export class ShareStore implements Disposable {
  readonly #topics: number;
  readonly #spool: Spool;
  readonly #positions: number[] = [];
  /** The last block, which is not yet full. NaN starts a document that has no shares. */
  readonly #block: Float64Array;
  #filled = 0;

  constructor(documents: number, topics: number, scratch?: Scratch) {
    this.#topics = topics;
    this.#spool = new Spool(documents * topics > FEW_SHARES ? scratch : undefined);
    this.#block = new Float64Array(topics * Math.min(documents, Math.ceil(BLOCK_SHARES / topics)));
  }

  add(shares: ArrayLike<number> = [NaN]): void {
    if (this.#filled === this.#block.length) {
      this.#positions.push(...this.#spool.append([this.#block]));
      this.#filled = 0;
    }
    this.#block.set(shares, this.#filled);
    this.#filled += this.#topics;
  }

  *[Symbol.iterator](): Generator<number[] | undefined> {
    const room = new Float64Array(this.#positions.length && this.#block.length);
    for (const position of [...this.#positions, undefined]) {
      const block = position === undefined ? this.#block.subarray(0, this.#filled) : this.#spool.read(room, position);
      for (let start = 0; start < block.length; start += this.#topics) {
        const shares = new Array<number>(this.#topics);
        for (let topic = 0; topic < shares.length; topic++) shares[topic] = block[start + topic];
        yield Number.isNaN(shares[0]) ? undefined : shares;
      }
    }
  }

  [Symbol.dispose](): void {
    this.#spool[Symbol.dispose]();
  }
}
