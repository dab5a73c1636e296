// Which topics are found in the same documents.
import jStat from "jstat";
import { type DenseMatrix, zeros } from "../../solvers/matrix/dense.ts";
import type { RelatedTopics } from "../result.ts";

/** Smaller shares count as none in a correlation, so that a document's cost does not grow with the square of the topics. */
const TRACE = 0.01;
/** A document has a good part of a topic from this share up. */
const GOOD_PART = 0.15;
/** A pair is listed if it is this much commoner than chance, and if chance would list any pair only this often. */
const RELATED = { lift: 1.5, falseFindings: 0.025 };
const SCALING_ROUNDS = 100;

export class TopicCooccurrence {
  readonly #topics: number;
  #documents = 0;
  /** Of the shares' square roots, which keeps a few documents with much of a topic from deciding alone. */
  readonly #sums: Float64Array;
  readonly #products: DenseMatrix;
  /** How many documents have a good part of both. */
  readonly #pairs: DenseMatrix;

  constructor(topics: number) {
    this.#topics = topics;
    this.#sums = new Float64Array(topics);
    [this.#products, this.#pairs] = [zeros(topics, topics), zeros(topics, topics)];
  }

  add(shares: readonly number[]): void {
    const present: number[] = [];
    shares.forEach((share, topic) => share >= TRACE && present.push(topic));
    this.#documents++;
    for (const a of present) {
      this.#sums[a] += Math.sqrt(shares[a]);
      for (const b of present) {
        this.#products.values[a * this.#topics + b] += Math.sqrt(shares[a] * shares[b]);
        if (a !== b && Math.min(shares[a], shares[b]) >= GOOD_PART) this.#pairs.values[a * this.#topics + b]++;
      }
    }
  }

  correlations(): DenseMatrix {
    const [topics, sums, products] = [this.#topics, this.#sums, this.#products];
    const covariance = (a: number, b: number): number =>
      products.values[a * topics + b] - sums[a] * sums[b] / this.#documents;
    const values = products.values.map((_, at) => {
      const [a, b] = [Math.floor(at / topics), at % topics];
      const scale = Math.sqrt(covariance(a, a) * covariance(b, b));
      return scale > 1e-9 ? covariance(a, b) / scale : 0;
    });
    return { ...products, values };
  }

  /**
   * Shares compete, so nearly every pair is rarer than independence would make it. Chance is therefore what would be
   * seen if each topic were in as many pairs as it is, and had no liking for any partner (Goodman's quasi-independence).
   */
  related(): RelatedTopics[] {
    const [topics, { values }] = [this.#topics, this.#pairs];
    const totals = this.#sums.map((_, a) => values.subarray(a * topics, (a + 1) * topics).reduce((x, y) => x + y));
    let pulls = totals.map(Math.sqrt);
    for (let round = 0; round < SCALING_ROUNDS; round++) {
      const all = pulls.reduce((x, y) => x + y);
      pulls = pulls.map((pull, a) => pull && Math.sqrt(pull * totals[a] / (all - pull)));
    }

    const found: (RelatedTopics & { evidence: number })[] = [];
    for (let a = 0; a < topics; a++) {
      for (let b = a + 1; b < topics; b++) {
        const [documents, expected] = [values[a * topics + b], pulls[a] * pulls[b]];
        if (documents === 0 || documents < RELATED.lift * expected) continue;
        // The upper tail of the Poisson distribution.
        if (jStat.lowRegGamma(documents, expected) * topics * (topics - 1) / 2 > RELATED.falseFindings) continue;
        const lift = documents / expected;
        found.push({ topics: [a, b], documents, lift, evidence: documents * Math.log(lift) - documents + expected });
      }
    }
    return found.sort((x, y) => y.evidence - x.evidence).map(({ evidence: _, ...pair }) => pair);
  }
}
