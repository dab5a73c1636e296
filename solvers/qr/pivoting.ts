/** What a pivoted QR finds out about the rows of a matrix. */
export interface Pivoting<Coordinates> {
  /** The rows taken, in order. */
  pivots: number[];
  /** What was left of each pivot's norm when it was taken: |diag R|. */
  scores: number[];
  /** Each row of the matrix, in the orthonormal basis of the pivots: Rᵀ, in the rows' original order. */
  coordinates: Coordinates;
}

/** What counts as rounding error at one precision. */
export interface Rounding {
  /** A squared residual norm is uncertain by this much, times the row's length, times the norm when last computed. */
  slack: number;
  /** A residual under this share of the longest row's length is noise. */
  noise: number;
}

const DOUBLE_ROUNDING: Rounding = { slack: 1e-11, noise: 1e-11 };
export const SINGLE_ROUNDING: Rounding = { slack: 2e-6, noise: 1e-5 };

/** Downdating has eaten a squared norm that fell under this share of its last computed value. */
export const STALE_SHARE = 1 / 64;

/** The running residual norms of a matrix's rows, and the rule that picks the next pivot from them. */
export class Residuals {
  /** The squared norms, as downdated. */
  readonly squares: Float64Array;
  /** The norms when last computed in full; 0 for a row that is taken or is noise. */
  readonly #computed: Float64Array;
  readonly #slackPerNorm: Float64Array;
  readonly #noise: number;

  constructor(squaredLengths: Float64Array) {
    const lengths = squaredLengths.map(Math.sqrt);
    this.squares = squaredLengths.slice();
    this.#slackPerNorm = lengths.map((length) => length * DOUBLE_ROUNDING.slack);
    this.#noise = lengths.reduce((a, b) => Math.max(a, b), 0) * DOUBLE_ROUNDING.noise;
    this.#computed = lengths.map((length) => length > this.#noise ? length : 0);
  }

  /** Records a norm that was computed in full, and says whether it is more than noise. */
  record(row: number, norm: number): boolean {
    this.squares[row] = norm * norm;
    this.#computed[row] = norm > this.#noise ? norm : 0;
    return norm > this.#noise;
  }

  retire(row: number): void {
    this.#computed[row] = 0;
  }

  isStale(row: number): boolean {
    return this.squares[row] < STALE_SHARE * this.#computed[row] ** 2;
  }

  /** The rows whose norm is the largest, to within rounding, in rising order. Empty when only noise is left. */
  contenders(): number[] {
    const squares = this.squares;
    const computed = this.#computed;
    const slackPerNorm = this.#slackPerNorm;
    let bar = -Infinity;
    for (let row = 0; row < squares.length; row++) {
      const atLeast = squares[row] - slackPerNorm[row] * computed[row];
      if (atLeast > bar && computed[row] > 0) bar = atLeast;
    }
    const rows: number[] = [];
    for (let row = 0; row < squares.length; row++) {
      if (squares[row] + slackPerNorm[row] * computed[row] >= bar && computed[row] > 0) rows.push(row);
    }
    return rows;
  }
}
