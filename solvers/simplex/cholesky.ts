import { type DenseMatrix, diagonalOf, largestMagnitude } from "../matrix/dense.ts";

/**
 * The Cholesky factor of a principal submatrix of one symmetric positive definite matrix. Adding or removing one of
 * its m members costs O(m²), where factoring again would cost O(m³).
 */
export class CholeskyFactor {
  /** Which rows of the matrix are in the submatrix, in the factor's order. The first `size` entries count. */
  readonly members: Int32Array;
  size = 0;
  readonly #matrix: Float64Array;
  readonly #stride: number;
  readonly #lower: Float64Array;
  readonly #inverseDiagonal: Float64Array;
  readonly #cosines: Float64Array;
  readonly #sines: Float64Array;
  readonly #smallestSquare: number;

  constructor(matrix: DenseMatrix) {
    this.members = new Int32Array(matrix.rows);
    this.#matrix = matrix.values;
    this.#stride = matrix.rows;
    this.#lower = new Float64Array(matrix.values.length);
    this.#inverseDiagonal = new Float64Array(matrix.rows);
    this.#cosines = new Float64Array(matrix.rows);
    this.#sines = new Float64Array(matrix.rows);
    this.#smallestSquare = Number.EPSILON * largestMagnitude(diagonalOf(matrix));
  }

  clear(): void {
    this.size = 0;
  }

  /** The update: one more row of the factor, by forward substitution. */
  add(member: number): void {
    const lower = this.#lower;
    const start = this.size * this.#stride;
    const source = member * this.#stride;
    for (let i = 0; i < this.size; i++) lower[start + i] = this.#matrix[source + this.members[i]];
    this.#substituteForward(lower, start);
    let square = this.#matrix[source + member];
    for (let i = 0; i < this.size; i++) square -= lower[start + i] * lower[start + i];
    // In a singular matrix, rounding can leave nothing to take the root of.
    const diagonal = Math.sqrt(Math.max(square, this.#smallestSquare));
    lower[start + this.size] = diagonal;
    this.#inverseDiagonal[this.size] = 1 / diagonal;
    this.members[this.size++] = member;
  }

  /** The downdate: later rows move up, and Givens rotations clear what that puts above the diagonal. */
  remove(member: number): void {
    const lower = this.#lower;
    const cosines = this.#cosines;
    const sines = this.#sines;
    const position = this.members.indexOf(member);
    this.size--;
    for (let row = position; row < this.size; row++) {
      const to = row * this.#stride;
      const from = to + this.#stride;
      for (let col = 0; col < position; col++) lower[to + col] = lower[from + col];
      let carried = lower[from + position];
      for (let col = position; col < row; col++) {
        const next = lower[from + col + 1];
        lower[to + col] = cosines[col] * carried + sines[col] * next;
        carried = cosines[col] * next - sines[col] * carried;
      }
      const last = lower[from + row + 1];
      const diagonal = lower[to + row] = Math.sqrt(carried * carried + last * last);
      this.#inverseDiagonal[row] = 1 / diagonal;
      cosines[row] = carried / diagonal;
      sines[row] = last / diagonal;
      this.members[row] = this.members[row + 1];
    }
  }

  /** Multiplies the first `size` entries of `vector`, ordered as `members`, by the submatrix's inverse, in place. */
  solve(vector: Float64Array): void {
    const lower = this.#lower;
    this.#substituteForward(vector, 0);
    for (let row = this.size - 1; row >= 0; row--) {
      const start = row * this.#stride;
      const solved = vector[row] *= this.#inverseDiagonal[row];
      for (let col = 0; col < row; col++) vector[col] -= lower[start + col] * solved;
    }
  }

  #substituteForward(vector: Float64Array, offset: number): void {
    const lower = this.#lower;
    for (let row = 0; row < this.size; row++) {
      const start = row * this.#stride;
      let rest = vector[offset + row];
      for (let col = 0; col < row; col++) rest -= lower[start + col] * vector[offset + col];
      vector[offset + row] = rest * this.#inverseDiagonal[row];
    }
  }
}
