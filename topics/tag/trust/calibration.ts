import type { Scored } from "../../model/topic_model.ts";

/** A band of lengths has at least this many documents, which place its scores to within a tenth of their spread. */
const BAND = 150;
/** A band's spread is from its median down to this quantile, since it is the low scores that matter. */
const LOW = 0.1;
/** Even where the documents are all alike, scores that differ by less than this are as good as equal. */
const LEAST_SPREAD = 0.05;
/** Scores are spread in one shape over lengths that differ by up to this factor. */
const ALIKE = 2.5;
/** Over lengths that differ by up to this factor, the median is as good as a straight line in their logarithm. */
const STRAIGHT = 1.7;
/** Too few documents are longer than this share of them to judge others by. */
const LONGEST = 0.98;

interface Band {
  logLength: number;
  median: number;
  spread: number;
  /** The scores at this length and those like it, each against its length's median and spread, rising. */
  standings: Float64Array;
}

/** Ranks a score among those of a model's own documents of the same length. */
export class Calibration {
  /** A longer document is to be scored as if it had this length. */
  readonly longest: number;
  readonly #bands: Band[];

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
    this.#bands = members.map(bandOf).map(smoothed);
    const standings = members.map((band) => band.map(([length, score]) => this.#place(length, score).standing));
    this.#bands.forEach((band, at) => {
      const pooled = this.#bands.flatMap(({ logLength }, other) =>
        Math.abs(logLength - band.logLength) <= Math.log(ALIKE) || Math.abs(other - at) <= 1 ? standings[other] : []
      );
      band.standings = Float64Array.from(pooled).sort();
    });
  }

  /** From 0 to 1: about the share of the sample's documents of this length that score no better. */
  rank(length: number, score: number): number {
    // With no scores to compare it to, nothing speaks against a document.
    if (this.#bands.length === 0) return 1;
    const { standing, standings } = this.#place(Math.min(length, this.longest), score);
    let below = 0;
    for (let end = standings.length; below < end;) {
      const middle = (below + end) >> 1;
      if (standings[middle] <= standing) below = middle + 1;
      else end = middle;
    }
    // Under the whole sample, a score counts for less the further it falls.
    return (below > 0 ? below + 1 : Math.exp(standing - standings[0])) / (standings.length + 1);
  }

  #place(length: number, score: number): { standing: number; standings: Float64Array } {
    const logLength = Math.log(length);
    const bands = this.#bands;
    let next = 0;
    while (next < bands.length && bands[next].logLength < logLength) next++;
    const a = bands[Math.max(next - 1, 0)];
    const b = bands[Math.min(next, bands.length - 1)];
    const along = a === b ? 0 : (logLength - a.logLength) / (b.logLength - a.logLength);
    return {
      standing: (score - a.median - along * (b.median - a.median)) / (a.spread + along * (b.spread - a.spread)),
      standings: (along < 0.5 ? a : b).standings,
    };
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
    standings: scores,
  };
}

/** One band's median and spread are noisy enough to turn away twice as many documents as the next. Its neighbours steady them. */
function smoothed(band: Band, _at: number, bands: Band[]): Band {
  const near = bands.filter(({ logLength }) => Math.abs(logLength - band.logLength) <= Math.log(STRAIGHT));
  const documents = near.reduce((total, { standings }) => total + standings.length, 0);
  const mean = (of: (band: Band) => number): number =>
    near.reduce((total, other) => total + of(other) * other.standings.length, 0) / documents;
  const middle = mean(({ logLength }) => logLength);
  const variance = mean(({ logLength }) => (logLength - middle) ** 2);
  const slope = variance > 1e-9 ? mean(({ logLength, median }) => (logLength - middle) * median) / variance : 0;
  const median = mean(({ median }) => median) + slope * (band.logLength - middle);
  return { ...band, median, spread: mean(({ spread }) => spread) };
}
