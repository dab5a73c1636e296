import { GROUPS } from "./constants.ts";

/**
 * On planted corpora, shortness moves a share by up to about this much for each unit. A steeper slope means that the
 * topic's documents really are shorter or longer, which is no bias.
 */
const STEEPEST = 0.1;

/** What the bias of a document's shares grows with. `length` is its number of known words. */
export function shortness(length: number): number {
  return 1 / Math.sqrt(Math.max(length, 1));
}

/**
 * A short document's shares lean toward rare topics, so where documents grow longer those topics seem to fade. This
 * measures the lean, as each share's slope on shortness.
 */
export class LengthBias {
  readonly #shares: Float64Array;
  readonly #products: Float64Array;
  readonly #sums = { documents: 0, shortness: 0, squares: 0 };

  constructor(topics: number) {
    [this.#shares, this.#products] = [new Float64Array(topics), new Float64Array(topics)];
  }

  add(shares: readonly number[], shortness: number): void {
    this.#sums.documents++;
    this.#sums.shortness += shortness;
    this.#sums.squares += shortness ** 2;
    for (let topic = 0; topic < shares.length; topic++) {
      this.#shares[topic] += shares[topic];
      this.#products[topic] += shares[topic] * shortness;
    }
  }

  /** How much of a difference in a topic's share could come of a `difference` in shortness. */
  of(topic: number, difference: number): number {
    const { documents, shortness, squares } = this.#sums;
    const slope = (this.#products[topic] - this.#shares[topic] * shortness / documents) /
        (squares - shortness ** 2 / documents) || 0;
    return GROUPS.biasAllowance * Math.min(Math.max(slope, -STEEPEST), STEEPEST) * difference;
  }
}
