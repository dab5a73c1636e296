// Least squares of every topic's share on the same features, from sums over the documents that are alike in those.
import { type DenseMatrix, dot, rowOf, zeros } from "../../../solvers/matrix/dense.ts";
import type { Comparison } from "./comparisons.ts";
import { addedPower } from "./copies.ts";

/** A sum of squares below this part of the whole is rounding. */
const NEGLIGIBLE = 1e-9;
/** No share is known more exactly, so a topic that is the same everywhere shows no effect. */
const LEAST_VARIANCE = 1e-12;

/** The features that are not 0. Feature 0 is the constant 1. */
export type Features = (readonly [feature: number, value: number])[];

/** The documents that have the same features. */
export class Cell {
  readonly features: Features;
  documents = 0;
  /** Over each set of m copies, the sums of m² and of m⁴. */
  weight = 0;
  squaredWeight = 0;
  /** For each topic in turn: the sums of share, of weight · share and of weight · share². */
  readonly sums: number[];

  constructor(features: Features, topics: number) {
    this.features = features;
    this.sums = new Array(3 * topics).fill(0);
  }

  add(shares: readonly number[], copy: number): void {
    const weight = addedPower(copy, 2);
    this.squaredWeight += addedPower(copy, 4);
    this.documents++;
    this.weight += weight;
    for (let topic = 0; topic < shares.length; topic++) {
      this.sums[3 * topic] += shares[topic];
      this.sums[3 * topic + 1] += weight * shares[topic];
      this.sums[3 * topic + 2] += weight * shares[topic] ** 2;
    }
  }
}

export class Regression {
  /** The residuals' degrees of freedom. */
  readonly freedom: number;
  readonly #cells: Cell[];
  readonly #topics: number;
  /** XᵀX. */
  readonly #gram: DenseMatrix;
  /** XᵀY. */
  readonly #cross: DenseMatrix;
  /** Cells by topics: the weighted squares of the residuals, each over (1 − leverage)², as in the HC3 sandwich. */
  readonly #squares: DenseMatrix;
  /** By topic: the variance of a document's residual. */
  readonly #variances: Float64Array;

  constructor(cells: Cell[], size: number, topics: number) {
    const [gram, cross] = [zeros(size, size), zeros(size, topics)];
    for (const { features, documents, sums } of cells) {
      for (const [feature, value] of features) {
        for (const [other, by] of features) gram.values[feature * size + other] += documents * value * by;
        for (let topic = 0; topic < topics; topic++) cross.values[feature * topics + topic] += value * sums[3 * topic];
      }
    }
    [this.#cells, this.#topics, this.#gram, this.#cross] = [cells, topics, gram, cross];

    const { inverse, rank } = invertPart(gram, [...Array(size).keys()]);
    const coefficients = Array.from({ length: size }, (_, feature) => this.#combine(rowOf(inverse, feature)));
    this.freedom = gram.values[0] - rank;
    this.#squares = zeros(cells.length, topics);
    const totals = new Float64Array(topics);
    cells.forEach(({ features, documents, weight, sums }, cell) => {
      let leverage = 0;
      for (const [feature, value] of features) leverage += value * apply(rowOf(inverse, feature), features);
      // Copies pull the fit toward themselves together.
      leverage *= weight / documents;
      for (let topic = 0; topic < topics; topic++) {
        let fitted = 0;
        for (const [feature, value] of features) fitted += value * coefficients[feature][topic];
        const square = Math.max(sums[3 * topic + 2] - 2 * fitted * sums[3 * topic + 1] + fitted ** 2 * weight, 0);
        totals[topic] += square;
        // A document that is fitted by a feature of its own has no residual to go by.
        if (leverage < 1 - 1e-6) this.#squares.values[cell * topics + topic] = square / (1 - leverage) ** 2;
      }
    });
    const weight = cells.reduce((total, { weight }) => total + weight, 0);
    this.#variances = totals.map((total) => Math.max(total / weight * gram.values[0] / this.freedom, LEAST_VARIANCE));
  }

  /** The sum of a feature over the documents. */
  total(feature: number): number {
    return this.#gram.values[feature];
  }

  /**
   * Gives a feature's coefficient for each topic, in a regression on it and the `fixed` ones; or undefined, if those
   * determine it. By Frisch and Waugh's theorem that is a sum of the shares, weighted by what they leave of the feature.
   */
  holding(fixed: number[]): (feature: number) => Comparison[] | undefined {
    const gram = this.#gram;
    const { inverse } = invertPart(gram, fixed);
    return (feature) => {
      const products = rowOf(gram, feature);
      const residual = products.map((_, other) => Number(other === feature) - dot(rowOf(inverse, other), products));
      const left = dot(residual, products);
      if (this.freedom < 1 || !(left > NEGLIGIBLE * products[feature])) return undefined;
      return this.#compare(residual.map((value) => value / left));
    };
  }

  /** A document's weight in the estimate is `contrast` applied to its features. */
  #compare(contrast: Float64Array): Comparison[] {
    const topics = this.#topics;
    const [own, squares] = [new Float64Array(topics), this.#squares.values];
    let [second, fourth] = [0, 0];
    this.#cells.forEach(({ features, weight, squaredWeight }, cell) => {
      const pull = apply(contrast, features) ** 2;
      second += weight * pull;
      fourth += squaredWeight * pull * pull;
      for (let topic = 0; topic < topics; topic++) own[topic] += pull * squares[cell * topics + topic];
    });
    // Satterthwaite's count of the documents that the estimate rests on.
    const freedom = Math.min(second ** 2 / fourth - 1, this.freedom);
    return Array.from(this.#combine(contrast), (value, topic) => ({
      topic,
      value,
      neutral: 0,
      errors: [
        { size: Math.sqrt(own[topic]), freedom },
        { size: Math.sqrt(this.#variances[topic] * second), freedom: this.freedom },
      ],
    }));
  }

  /** weightsᵀ · XᵀY. */
  #combine(weights: Float64Array): Float64Array {
    const sums = new Float64Array(this.#topics);
    weights.forEach((weight, feature) =>
      rowOf(this.#cross, feature).forEach((sum, topic) => sums[topic] += weight * sum)
    );
    return sums;
  }
}

function apply(weights: Float64Array, features: Features): number {
  let sum = 0;
  for (let at = 0; at < features.length; at++) sum += weights[features[at][0]] * features[at][1];
  return sum;
}

/**
 * A generalized inverse of some rows and columns of a Gram matrix, in their places, with zeros in the others. It sweeps
 * each feature in turn (Goodnight, 1979), and passes over those that the earlier ones determine.
 */
function invertPart(gram: DenseMatrix, chosen: number[]): { inverse: DenseMatrix; rank: number } {
  const size = gram.rows;
  const work = { ...gram, values: gram.values.slice() };
  const swept = chosen.filter((feature) => {
    const pivotRow = rowOf(work, feature);
    const pivot = pivotRow[feature];
    if (!(pivot > NEGLIGIBLE * gram.values[feature * (size + 1)])) return false;
    pivotRow[feature] = 1;
    for (let at = 0; at < size; at++) pivotRow[at] /= pivot;
    for (const other of chosen) {
      const row = rowOf(work, other);
      const factor = row[feature];
      if (other === feature || factor === 0) continue;
      row[feature] = 0;
      for (let at = 0; at < size; at++) row[at] -= factor * pivotRow[at];
    }
    return true;
  });
  const inverse = zeros(size, size);
  for (const a of swept) for (const b of swept) inverse.values[a * size + b] = work.values[a * size + b];
  return { inverse, rank: swept.length };
}
