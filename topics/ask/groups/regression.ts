// Least squares of every topic's share on the same features, with errors that are clustered by unit. It takes two passes.
import { scramble } from "../../../corpus/text/repeats/hashing.ts";
import { type DenseMatrix, dot, rowOf, zeros } from "../../../solvers/matrix/dense.ts";
import type { Tagged } from "../tagged.ts";
import type { Comparison } from "./comparisons.ts";

/** A sum of squares below this part of the whole is rounding. */
const NEGLIGIBLE = 1e-9;
/** No share is known more exactly, so a topic that is the same everywhere shows no effect. */
const LEAST_VARIANCE = 1e-12;
/** With more documents, the errors come from a sample of about this many, which has so many for each feature. */
const SAMPLE = { documents: 100_000, ofFeature: 500 };
/**
 * A short document's shares lean toward rare topics, so where documents grow longer those topics seem to fade. On planted
 * corpora the lean is up to twice a share's slope on shortness. A steeper slope than this means that a topic's documents
 * really are shorter or longer.
 */
const LENGTH_BIAS = { allowance: 2, steepest: 0.1 };

/** A document's features that are not 0, each as its number and then its value. They rise from the constant, 0. */
export type Features = number[];

/** One coefficient. A document's weight in it is `weights` applied to its features. */
interface Contrast {
  weights: Float64Array;
  /** Over the units: by topic, the sum of (Σ weight · residual)²; and those of Σ weight², its square, and (Σ weight)². */
  scores: Float64Array;
  second: number;
  fourth: number;
  together: number;
}

export class Regression {
  /** None for a document that is left out. */
  readonly #featuresOf: (document: number) => Features;
  /** By document: 1/√length. It is regressed after the shares, to see how far the features go with it. */
  readonly #shortness: Float32Array;
  /** XᵀX and XᵀY. */
  readonly #gram: DenseMatrix;
  readonly #cross: DenseMatrix;
  readonly #contrasts: Contrast[] = [];
  /** By topic. */
  #coefficients: Float64Array[] = [];
  #rank = 0;
  #units = 0;
  /** Of the residuals, by topic: the sums of their squares, their products within units, and those with shortness's. */
  readonly #sums: Record<"squares" | "products" | "withShortness", Float64Array>;
  #pairs = 0;

  constructor(size: number, topics: number, shortness: Float32Array, featuresOf: (document: number) => Features) {
    [this.#featuresOf, this.#shortness] = [featuresOf, shortness];
    [this.#gram, this.#cross] = [zeros(size, size), zeros(size, topics + 1)];
    const [squares, products, withShortness] = [0, 1, 2].map(() => new Float64Array(topics + 1));
    this.#sums = { squares, products, withShortness };
  }

  /** The first pass. */
  add(unit: Tagged[]): void {
    const { values: gram, cols: size } = this.#gram, { values: cross, cols: width } = this.#cross, before = gram[0];
    for (const { document, shares } of unit) {
      const features = this.#featuresOf(document);
      for (let at = 0; at < features.length; at += 2) {
        const value = features[at + 1], row = features[at] * size | 0, start = features[at] * width | 0;
        for (let other = at; other < features.length; other += 2) {
          gram[row + (features[other] | 0)] += value * features[other + 1];
        }
        for (let topic = 0; topic < width - 1; topic++) cross[start + topic] += value * shares[topic];
        cross[start + width - 1] += value * this.#shortness[document];
      }
    }
    if (gram[0] > before) this.#units++;
  }

  /** Ends the first pass, and says whether there are more documents than it takes to fit the features. */
  solve(): boolean {
    const { values: gram, cols: size } = this.#gram;
    for (let a = 0; a < size; a++) for (let b = 0; b < a; b++) gram[a * size + b] = gram[b * size + a];
    const { inverse, rank } = invertPart(this.#gram, [...Array(size).keys()]);
    const byFeature = Array.from({ length: size }, (_, feature) => this.#combine(rowOf(inverse, feature)));
    this.#coefficients = Array.from(byFeature[0], (_, topic) => Float64Array.from(byFeature, (row) => row[topic]));
    this.#rank = rank;
    return gram[0] > rank && this.#units > 1;
  }

  /** The sum of a feature over the documents. */
  total(feature: number): number {
    return this.#gram.values[feature];
  }

  /**
   * Asks for a feature's coefficient in a regression on it and the `fixed` ones, and gives what answers after the second
   * pass, in units of `scale`; or nothing, if those determine it. By Frisch and Waugh's theorem it is a sum of the shares,
   * weighted by what they leave of the feature.
   */
  holding(fixed: number[]): (feature: number, scale: number) => (() => Comparison[]) | undefined {
    const { inverse } = invertPart(this.#gram, fixed);
    return (feature, scale) => {
      const products = rowOf(this.#gram, feature);
      const residual = products.map((_, other) => Number(other === feature) - dot(rowOf(inverse, other), products));
      const left = dot(residual, products);
      if (!(left > NEGLIGIBLE * products[feature])) return undefined;
      const scores = new Float64Array(this.#cross.cols);
      const contrast = { weights: residual.map((value) => value / left), scores, second: 0, fourth: 0, together: 0 };
      this.#contrasts.push(contrast);
      return () => this.#compare(contrast, scale);
    };
  }

  /** The second pass. A unit that is sampled stands for `count` like it. */
  addResiduals(unit: Tagged[]): void {
    const { values: gram, cols: size } = this.#gram, width = this.#cross.cols;
    const used = unit.map((row) => ({ row, features: this.#featuresOf(row.document) })).filter(({ features }) =>
      features.length > 0
    );
    let chance = 0;
    for (const { features } of used) {
      let pull = SAMPLE.documents / SAMPLE.ofFeature / gram[0];
      for (let at = 2; at < features.length; at += 2) {
        pull = Math.max(pull, features[at + 1] ** 2 / gram[features[at] * (size + 1)] || 0);
      }
      chance += SAMPLE.ofFeature * pull;
    }
    if ((scramble(unit[0].document) >>> 0) / 2 ** 32 >= chance) return;
    const [count, { squares, products, withShortness }] = [Math.max(1 / chance, 1), this.#sums];
    const rows = used.map(({ row: { document, shares }, features }) => ({
      residuals: this.#coefficients.map((own, topic) =>
        (shares[topic] ?? this.#shortness[document]) - apply(own, features)
      ),
      pulls: this.#contrasts.map(({ weights }) => apply(weights, features)),
    }));
    this.#pairs += count * rows.length * (rows.length - 1);
    for (let topic = 0; topic < width; topic++) {
      let total = 0, square = 0;
      for (const { residuals } of rows) {
        total += residuals[topic], square += residuals[topic] ** 2;
        withShortness[topic] += count * residuals[topic] * residuals[width - 1];
      }
      squares[topic] += count * square;
      products[topic] += count * (total * total - square);
    }
    this.#contrasts.forEach((contrast, at) => {
      let total = 0, square = 0;
      for (const { pulls } of rows) total += pulls[at], square += pulls[at] ** 2;
      contrast.second += count * square;
      contrast.fourth += count * square * square;
      contrast.together += count * total * total;
      const { scores } = contrast, [{ residuals }] = rows;
      for (let topic = 0; topic < width; topic++) {
        let score = total * residuals[topic];
        for (let row = 1; row < rows.length; row++) {
          score += rows[row].pulls[at] * (rows[row].residuals[topic] - residuals[topic]);
        }
        scores[topic] += count * score * score;
      }
    });
  }

  #compare({ weights, scores, second, fourth, together }: Contrast, scale: number): Comparison[] {
    const [documents, units, { squares, products, withShortness }] = [this.total(0), this.#units, this.#sums];
    const [values, freedom] = [this.#combine(weights), Math.min(documents - this.#rank, units - 1)];
    const correction = units / (units - 1) * (documents - 1) / (documents - this.#rank);
    return Array.from(values.subarray(0, -1), (value, topic) => {
      const variance = Math.max(squares[topic] / (documents - this.#rank), LEAST_VARIANCE);
      const covariance = Math.min(Math.max(products[topic] / this.#pairs || 0, 0), variance);
      const slope = Math.min(
        Math.max(withShortness[topic] / squares.at(-1)! || 0, -LENGTH_BIAS.steepest),
        LENGTH_BIAS.steepest,
      );
      return {
        topic,
        value: scale * value,
        neutral: 0,
        bias: LENGTH_BIAS.allowance * slope * scale * values.at(-1)!,
        errors: [
          // Liang and Zeger's sandwich, with Satterthwaite's count of the units that it rests on; and Moulton's formula.
          { size: scale * Math.sqrt(correction * scores[topic]), freedom: Math.min(second ** 2 / fourth - 1, freedom) },
          { size: scale * Math.sqrt((variance - covariance) * second + covariance * together), freedom },
        ],
      };
    });
  }

  /** weightsᵀ · XᵀY. */
  #combine(weights: Float64Array): Float64Array {
    const sums = new Float64Array(this.#cross.cols);
    weights.forEach((weight, feature) =>
      rowOf(this.#cross, feature).forEach((sum, topic) => sums[topic] += weight * sum)
    );
    return sums;
  }
}

function apply(weights: Float64Array, features: Features): number {
  let sum = 0;
  for (let at = 0; at < features.length; at += 2) sum += weights[features[at] | 0] * features[at + 1];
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
