import type { Tagged } from "../tagged.ts";
import type { Comparison } from "./comparisons.ts";
import { addedPower, type CopyNumbers, type CountCopies } from "./copies.ts";

/** A number's mean over the documents of each topic. */
export class TopicMeans {
  readonly #numbers: Float64Array;
  readonly #copyOf: CopyNumbers;
  /** Sums are of the distance from this, so that large numbers lose no digits. */
  readonly #origin: number;
  /** The last is for the documents that have no topic. The sums after `sum` weigh copies. */
  readonly #tallies: { documents: number; sum: number; weight: number; weighted: number; squares: number }[];

  constructor(numbers: Float64Array, topics: number, countCopies: CountCopies) {
    this.#numbers = numbers;
    this.#copyOf = countCopies((document) => numbers[document]);
    this.#origin = numbers.find((number) => !Number.isNaN(number))!;
    this.#tallies = Array.from(
      { length: topics + 1 },
      () => ({ documents: 0, sum: 0, weight: 0, weighted: 0, squares: 0 }),
    );
  }

  add({ document, topic }: Tagged): void {
    const number = this.#numbers[document] - this.#origin;
    if (Number.isNaN(number)) return;
    const [tally, weight] = [this.#tallies.at(topic ?? -1)!, addedPower(this.#copyOf(document), 2)];
    tally.documents++;
    tally.sum += number;
    tally.weight += weight;
    tally.weighted += weight * number;
    tally.squares += weight * number ** 2;
  }

  /** Undefined where too few documents have a number to show any spread. */
  finish(): { overall: number; topics: (Comparison & { documents: number })[] } | undefined {
    const filled = this.#tallies.flatMap(({ documents, sum, weight, weighted, squares }, topic) => {
      const mean = sum / documents;
      const spread = Math.max(squares - 2 * mean * weighted + mean ** 2 * weight, 0);
      return documents > 0 ? [{ topic, documents, sum, weight, mean, spread }] : [];
    });
    const total = (key: keyof typeof filled[number]): number => filled.reduce((sum, tally) => sum + tally[key], 0);
    const freedom = total("documents") - filled.length;
    if (freedom < 1) return undefined;
    const overall = this.#origin + total("sum") / total("documents");
    const pooled = total("spread") / total("weight") * total("documents") / freedom;
    // No mean of stars is above five.
    const given = this.#numbers.filter((number) => !Number.isNaN(number));
    const bounds: [number, number] = [given.reduce((a, b) => Math.min(a, b)), given.reduce((a, b) => Math.max(a, b))];
    const topics = filled.filter(({ topic }) => topic < this.#tallies.length - 1).map((
      { topic, documents, weight, mean, spread },
    ) => ({
      topic,
      documents,
      value: this.#origin + mean,
      neutral: overall,
      bounds,
      errors: [
        // One document shows no spread of its own, so it gets everyone's, with as little trust in it as there can be.
        { size: Math.sqrt(documents > 1 ? spread / documents / (documents - 1) : pooled), freedom: documents - 1 },
        { size: Math.sqrt(pooled * weight) / documents, freedom: Math.min(freedom, documents ** 2 / weight) },
      ] as Comparison["errors"],
    }));
    return { overall, topics };
  }
}
