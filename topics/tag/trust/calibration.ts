import type { Scored } from "../../model/topic_model.ts";

/** A band of lengths has at least this many documents, which place its scores to within a tenth of their spread. */
const BAND = 150;
/** A band's spread is from its median down to this quantile, since it is the low scores that matter. */
const LOW = 0.1;
/** Even where the documents are all alike, scores that differ by less than this are as good as equal. */
const LEAST_SPREAD = 0.05;
/** Too few documents are longer than this share of them to judge others by. */
const LONGEST = 0.98;

interface Band {
  logLength: number;
  median: number;
  spread: number;
}

/** Ranks a score among those of a model's own documents of the same length. */
export class Calibration {
  /** A longer document is to be scored as if it had this length. */
  readonly longest: number;
  readonly #bands: Band[];
  /** The sample's scores, each against its length's median and spread, rising. */
  readonly #standardized: Float64Array;

  constructor(sample: readonly Scored[]) {
    const sorted = sample.toSorted((a, b) => a[0] - b[0]);
    this.longest = longestOf(sorted.map(([length]) => length));
    const capped = sorted.map(([length, score]): Scored => [Math.min(length, this.longest), score]);
    const members: Scored[][] = [];
    for (let start = 0, end = 0; start < capped.length; start = end) {
      for (end = start + BAND; end < capped.length && capped[end][0] === capped[end - 1][0];) end++;
      if (capped.length - end < BAND / 2) end = capped.length;
      members.push(capped.slice(start, end));
    }
    this.#bands = members.map(bandOf);
    this.#standardized = Float64Array.from(capped, ([length, score]) => this.#standardize(length, score)).sort();
  }

  /** From 0 to 1: about the share of the sample's documents of this length that score no better. */
  rank(length: number, score: number): number {
    // With no scores to compare it to, nothing speaks against a document.
    if (this.#bands.length === 0) return 1;
    const [own, all] = [this.#standardize(Math.min(length, this.longest), score), this.#standardized];
    let below = 0;
    for (let end = all.length; below < end;) {
      const middle = (below + end) >> 1;
      if (all[middle] <= own) below = middle + 1;
      else end = middle;
    }
    // Under the whole sample, a score counts for less the further it falls.
    return (below > 0 ? below + 1 : Math.exp(own - all[0])) / (all.length + 1);
  }

  #standardize(length: number, score: number): number {
    const logLength = Math.log(length);
    const bands = this.#bands;
    let next = 0;
    while (next < bands.length && bands[next].logLength < logLength) next++;
    const a = bands[Math.max(next - 1, 0)];
    const b = bands[Math.min(next, bands.length - 1)];
    const along = a === b ? 0 : (logLength - a.logLength) / (b.logLength - a.logLength);
    return (score - a.median - along * (b.median - a.median)) / (a.spread + along * (b.spread - a.spread));
  }
}

/** The length at which documents are cut for scoring, from the rising lengths of a sample. */
export function longestOf(lengths: ArrayLike<number>): number {
  return lengths[Math.floor(LONGEST * lengths.length)] ?? Infinity;
}

function bandOf(members: Scored[]): Band {
  const scores = Float64Array.from(members, ([, score]) => score).sort();
  const median = scores[scores.length >> 1];
  return {
    logLength: Math.log(members[members.length >> 1][0]),
    median,
    spread: Math.max(median - scores[Math.floor(LOW * scores.length)], LEAST_SPREAD),
  };
}
