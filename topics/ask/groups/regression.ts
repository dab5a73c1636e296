// Least squares of every topic's share on the same features, with errors that are clustered by unit.
import { scramble } from "../../../corpus/text/repeats/hashing.ts";
import { type DenseMatrix, dot, rowOf, zeros } from "../../../solvers/matrix/dense.ts";
import type { Tagged } from "../tagged.ts";
import type { Comparison } from "./comparisons.ts";

/** A sum of squares below this part of the whole is rounding. */
const NEGLIGIBLE = 1e-9;
/** No share is known more exactly, so a topic that is the same everywhere shows no effect. */
const LEAST_VARIANCE = 1e-12;
/** With more documents or shares, the errors come from a sample of about so many, and more of those with a rare feature. */
const SAMPLE = { documents: 50_000, shares: 5e6, ofFeature: 100 };
/**
 * A short document's shares lean toward rare topics, so where documents grow longer those topics seem to fade. On planted
 * corpora the lean is up to twice a share's slope on shortness. A steeper slope is a real difference in length.
 */
const LENGTH_BIAS = { allowance: 2, steepest: 0.1 };

/** A document's features that are not 0, each as its number and then its value. They rise from the constant, 0. */
export type Features = number[];

/** Gives a feature's coefficient for each topic, times `scale`; or nothing, if the fixed features determine it. */
export type Compare = (feature: number, scale: number) => Comparison[] | undefined;

export interface Fit {
  /** The sum of a feature over the documents. */
  total(feature: number): number;
  /** For regressions on one feature and the `fixed` ones. */
  holding(fixed: number[]): Compare;
}

const clamp = (value: number, low: number, high: number): number => Math.min(Math.max(value || 0, low), high);

/**
 * `featuresOf` gives none for a document that is left out. `shortness` is each one's 1/√length, which is regressed after
 * the shares. There is no fit where there are no more documents than it takes to determine it, or they are one unit.
 */
export function tallyRegression(
  size: number,
  topics: number,
  shortness: Float32Array,
  featuresOf: (document: number) => Features,
): { add(unit: Tagged[]): void; finish(): Fit | undefined } {
  const [gram, cross, width] = [zeros(size, size), zeros(size, topics + 1), topics + 1];
  const leastChance = Math.min(SAMPLE.documents, SAMPLE.shares / topics) / shortness.length;
  /** Each unit stands for `count` like it. */
  const sample: { count: number; unit: Tagged[] }[] = [];
  let units = 0;

  function add(unit: Tagged[]): void {
    const products = gram.values, sums = cross.values;
    let leverage = 0;
    for (const { document, shares } of unit) {
      const features = featuresOf(document);
      let most = 0;
      for (let at = 0; at < features.length; at += 2) {
        const feature = features[at] | 0, value = features[at + 1], row = feature * size, start = feature * width;
        for (let next = at; next < features.length; next += 2) {
          products[row + (features[next] | 0)] += value * features[next + 1];
        }
        for (let topic = 0; topic < topics; topic++) sums[start + topic] += value * shares[topic];
        sums[start + topics] += value * shortness[document];
        if (value * value > most * products[row + feature]) most = value * value / products[row + feature];
      }
      leverage += most;
    }
    if (leverage === 0) return;
    units++;
    const chance = Math.min(Math.max(leastChance, SAMPLE.ofFeature * leverage), 1);
    if ((scramble(unit[0].document) >>> 0) / 2 ** 32 >= chance) return;
    // Copies, or V8 would learn from the early rows, which are all kept, to put every row in its old generation.
    sample.push({ count: 1 / chance, unit: unit.map((row) => ({ ...row, shares: row.shares.slice() })) });
  }

  /** weightsᵀ · XᵀY. */
  function combine(weights: Float64Array): Float64Array {
    const sums = new Float64Array(width);
    weights.forEach((weight, feature) => rowOf(cross, feature).forEach((sum, topic) => sums[topic] += weight * sum));
    return sums;
  }

  function finish(): Fit | undefined {
    const { values: products } = gram, [documents] = products;
    for (let a = 0; a < size; a++) for (let b = 0; b < a; b++) products[a * size + b] = products[b * size + a];
    const { inverse, rank } = invertPart(gram, [...Array(size).keys()]);
    if (documents <= rank || units < 2) return undefined;
    const coefficients = Array.from({ length: size }, (_, feature) => combine(rowOf(inverse, feature)));
    // The sample's rows lie in flat arrays, since every coefficient goes over them. The last row of a unit has its count.
    const most = sample.reduce((rows, { unit }) => rows + unit.length, 0);
    const [residuals, counts, starts, flat] = [zeros(most, width), new Float64Array(most), [0], [] as Features];
    // Of the residuals, by topic: the sums of their squares, their products within units, and those with shortness's.
    const [squares, within, withShortness, totals] = [0, 1, 2, 3].map(() => new Float64Array(width));
    let pairs = 0;
    for (const { count, unit } of sample.splice(0)) {
      const first = starts.length;
      totals.fill(0);
      for (const { document, shares } of unit) {
        const [features, own] = [featuresOf(document), rowOf(residuals, starts.length - 1)];
        if (features.length === 0) continue;
        starts.push(flat.push(...features));
        own.set(shares);
        own[topics] = shortness[document];
        for (let at = 0; at < features.length; at += 2) {
          for (let topic = 0, row = coefficients[features[at]]; topic < width; topic++) {
            own[topic] -= features[at + 1] * row[topic];
          }
        }
        for (let topic = 0; topic < width; topic++) {
          squares[topic] += count * own[topic] ** 2;
          within[topic] += 2 * count * totals[topic] * own[topic];
          withShortness[topic] += count * own[topic] * own[topics];
          totals[topic] += own[topic];
        }
      }
      counts[starts.length - 2] = count;
      pairs += count * (starts.length - first) * (starts.length - first - 1);
    }

    /** A document's weight in the coefficient is `weights` applied to its features. */
    function compare(weights: Float64Array, scale: number): Comparison[] {
      const [values, meat, scores] = [combine(weights), new Float64Array(topics), new Float64Array(topics)];
      const left = residuals.values;
      let apart = 0, second = 0, fourth = 0, together = 0, total = 0, square = 0;
      for (let row = 0, at = 0; row < starts.length - 1; row++) {
        let pull = 0;
        for (const end = starts[row + 1]; at < end; at += 2) pull += weights[flat[at] | 0] * flat[at + 1];
        total += pull, square += pull * pull;
        const count = counts[row];
        for (let topic = 0, start = row * width; topic < topics; topic++) {
          const score = scores[topic] + pull * left[start + topic];
          meat[topic] += count * score * score;
          scores[topic] = count > 0 ? 0 : score;
        }
        if (count === 0) continue;
        // What the unit would weigh if its documents were alike throughout, as copies are.
        const weight = Math.max(square, total * total);
        apart += count * square, together += count * total * total;
        second += count * weight, fourth += count * weight * weight;
        total = square = 0;
      }
      const freedom = Math.min(documents - rank, units - 1);
      const correction = units / (units - 1) * (documents - 1) / (documents - rank);
      return Array.from(meat, (own, topic) => {
        const variance = Math.max(squares[topic] / (documents - rank), LEAST_VARIANCE);
        const covariance = clamp(within[topic] / pairs, 0, variance);
        const slope = clamp(withShortness[topic] / squares[topics], -LENGTH_BIAS.steepest, LENGTH_BIAS.steepest);
        // Liang and Zeger's sandwich, with Satterthwaite's count of the units that it rests on; and Moulton's formula.
        const errors: Comparison["errors"] = [
          { size: scale * Math.sqrt(correction * own), freedom: Math.min(second ** 2 / fourth - 1, freedom) },
          { size: scale * Math.sqrt((variance - covariance) * apart + covariance * together), freedom },
        ];
        const bias = LENGTH_BIAS.allowance * slope * scale * values[topics];
        return { topic, value: scale * values[topic], neutral: 0, bias, errors };
      });
    }

    // By Frisch and Waugh's theorem, a coefficient is a sum of the shares, weighted by what the rest leave of its feature.
    function holding(fixed: number[]): Compare {
      const { inverse } = invertPart(gram, fixed);
      return (feature, scale) => {
        const own = rowOf(gram, feature);
        const residual = own.map((_, other) => Number(other === feature) - dot(rowOf(inverse, other), own));
        const left = dot(residual, own);
        return left > NEGLIGIBLE * own[feature] ? compare(residual.map((value) => value / left), scale) : undefined;
      };
    }
    return { total: (feature) => products[feature], holding };
  }
  return { add, finish };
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
