import type { DenseMatrix } from "../matrix/dense.ts";
import type { Sharded } from "../matrix/shards.ts";
import type { SparseMatrix } from "../matrix/sparse.ts";

/** Counts that a column is credited with in one topic, whenever its entries are divided. */
export interface SeedCredit {
  col: number;
  topic: number;
  value: number;
}

/** Some rows of counts. */
export interface DampedShard extends SparseMatrix {
  /** Other values for the same entries, which a pass may divide in their place. */
  damped: Float64Array;
  /** For each row, the sum of its damped values. Each starts evenly divided. */
  lengths: Float64Array;
}

/** A matrix of counts, each to be divided among topics. */
export interface RefinementProblem {
  shards: Sharded<DampedShard>;
  /** Columns by topics: counts that are there already, from other rows. They are part of N after every pass. */
  earlier?: DenseMatrix;
  /** N before the first pass. */
  start: DenseMatrix;
  /** No two are in one place. */
  seedCredits: SeedCredit[];
}

/**
 * One pass over the entries. With M the rows' and N the columns' counts by topic, the pass first sets
 *
 *     M′ = max(M − rowDiscount, 0) + length · rowBonus
 *     N′ = max(N + momentum · (N − N before the last pass), 0)
 *
 * and then gives topic t a share of each entry that is in proportion to
 *
 *     (M′[row, t] + rowPrior[t]) · (N′[col, t] + seed credit + colPrior[t]) / Σ over columns (N′[·, t] + colPrior[t]).
 *
 * It takes `leaveOut` times those shares out of M′ and N′, never below zero, and works the shares out again. Summed by
 * row and by column, value · share is the new M and N.
 *
 * A topic gets no share of a row in which M + length · rowBonus is under `trace` · length.
 */
export interface Pass {
  values: "counts" | "damped";
  /** Leaves N as it is, so that M can catch up with it. */
  holdsColumns: boolean;
  momentum: number;
  leaveOut: number;
  /** Above zero. */
  rowPrior: Float64Array;
  rowBonus: Float64Array;
  rowDiscount: number;
  /** Clearly under 1 / the number of topics, so that every row keeps one. By default 0. */
  trace?: number;
  /** Above zero. */
  colPrior: Float64Array;
}

/**
 * One pass that takes each row to be of one topic, and finds how likely each topic is to be that one. With N′ as above,
 * a = the entry's damped value, and C = N′ + seed credit + colPrior, an entry makes topic t
 *
 *     lift = max(C[col, t] − leaveOut · a · M[row, t] / length, colPrior[t])
 *            / max(Σ C[col, ·] − leaveOut · a, Σ colPrior) / P[t]
 *
 * times as likely, where P[t] is the topic's share of Σ over columns (N′[·, t] + colPrior[t]). The row's chances are in
 * proportion to rowPrior[t] · Π over its entries (1 + trust · min(a, 1)² · lift), so that part of a count is weaker
 * evidence. Every entry of the row is divided by those chances.
 */
export interface ClusterPass extends Pick<Pass, "momentum" | "leaveOut" | "rowPrior" | "colPrior"> {
  /** The odds that an entry is of its row's topic, and not drawn from the whole matrix. */
  trust: number;
}

/** Sums with a number for each of the k topics. n is a row's length, and rows of no length are left out. */
export interface Tallies {
  /** Σ M */
  totals: Float64Array;
  /** Σ n · M / (M + n / k): about the total length of the rows in which the topic has its even share or more. */
  reach: Float64Array;
  /** Σ |N − N before|, for the pass before the last. */
  moved: Float64Array;
}

/** A handle to counts that are being divided, in single precision or better. Nothing is kept for each entry. */
export interface Passes extends Disposable {
  run(pass: Pass): void;
  cluster(pass: ClusterPass): void;
  tally(): Promise<Tallies>;
  /** N: columns by topics. It may be written over the problem's `start`. */
  read(): Promise<DenseMatrix>;
}
