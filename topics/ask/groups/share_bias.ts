import { xorshift } from "../../../solvers/random.ts";
import { topicShares } from "../../../solvers/shares/topic_shares.ts";
import type { TopicModel } from "../../model/topic_model.ts";
import { GROUPS } from "./constants.ts";

/** A topic's words are drawn from a pool of this many, so that no table of words × topics is needed. */
const POOL = 4096;

/**
 * Measures how far estimated shares lean from true ones. No estimate is below 0, so in a short document a stray word
 * gives an absent topic a share, at the cost of those present; and a mean over many documents keeps that lean.
 *
 * It is a parametric bootstrap: some documents are written anew from their own shares and estimated again, and each
 * topic's error is fitted by a line in its share.
 */
export class ShareBias {
  readonly #model: TopicModel;
  readonly #length: number;
  readonly #chance: number;
  readonly #pools: Uint32Array[];
  /** For each topic, sums of the share x and the error e. */
  readonly #sums: { x: number; xx: number; e: number; xe: number }[];
  #count = 0;
  #state = 1;

  /** `length` is a document's usual number of distinct words. */
  constructor(model: TopicModel, documents: number, length: number) {
    this.#model = model;
    this.#length = Math.min(Math.max(Math.round(length), 1), GROUPS.longestSimulated);
    this.#chance = GROUPS.simulated / documents;
    this.#pools = model.names.map((_, topic) => poolOf(model, topic));
    this.#sums = model.names.map(() => ({ x: 0, xx: 0, e: 0, xe: 0 }));
  }

  add(shares: readonly number[]): void {
    if (this.#random() >= this.#chance) return;
    const words = Uint32Array.from({ length: this.#length }, () => {
      let topic = 0;
      for (let left = this.#random(); topic < shares.length - 1 && (left -= shares[topic]) >= 0;) topic++;
      return this.#pools[topic][Math.floor(POOL * this.#random())];
    }).sort();
    const { shares: again } = topicShares(this.#model, { words, counts: new Float64Array(words.length).fill(1) });
    this.#count++;
    this.#sums.forEach((sums, topic) => {
      const [share, error] = [shares[topic], again[topic] - shares[topic]];
      sums.x += share;
      sums.xx += share ** 2;
      sums.e += error;
      sums.xe += share * error;
    });
  }

  /** By how much the estimates are too high, on average, in documents whose mean share of a topic is this. */
  at(topic: number, share: number): number {
    const [count, { x, xx, e, xe }] = [this.#count, this.#sums[topic]];
    if (count === 0) return 0;
    const slope = (xe - x * e / count) / (xx - x * x / count + GROUPS.extraSpread);
    return e / count + slope * (share - x / count);
  }

  /** From a fixed start, so that a result is the same every time. */
  #random(): number {
    this.#state = xorshift(this.#state);
    return (this.#state >>> 0) / 2 ** 32;
  }
}

/** A topic's words, each as often as its weight says. */
function poolOf({ weights, names, vocabulary }: TopicModel, topic: number): Uint32Array {
  const pool = new Uint32Array(POOL);
  let [filled, sum] = [0, 0];
  for (let word = 0; word < vocabulary.length; word++) {
    sum += weights[word * names.length + topic];
    while (filled < POOL && filled + 0.5 < sum * POOL) pool[filled++] = word;
  }
  return pool;
}
