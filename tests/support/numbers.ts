// Arithmetic on plain nested arrays, written apart from the product so that it can judge it.
import assert from "node:assert/strict";

export const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));
export const total = (values) => [...values].reduce((a, b) => a + b, 0);
export const inner = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
export const scaledToOne = (values, sum = total(values)) => values.map((value) => sum ? value / sum : 0);
export const dense = (rows) => ({ rows: rows.length, cols: rows[0].length, values: Float64Array.from(rows.flat()) });
export const nested = ({ rows, cols, values }) => range(rows, (i) => [...values.subarray(i * cols, (i + 1) * cols)]);

/** Nested arrays as the sparse form of a request. */
export function entriesOf(matrix) {
  const cells = matrix.flatMap((row, i) => row.flatMap((value, j) => value ? [[i, j, value]] : []));
  const [rows, cols, values] = range(3, (part) => cells.map((cell) => cell[part]));
  return { shape: [matrix.length, matrix[0].length], rows, cols, values };
}

export function assertClose(found, wanted, bound, what = "value") {
  if (typeof wanted === "number") {
    assert.ok(Math.abs(found - wanted) <= bound, `${what}: found ${found}, wanted ${wanted} within ${bound}`);
    return;
  }
  assert.equal(found.length, wanted.length, `${what}: length`);
  wanted.forEach((value, i) => assertClose(found[i], value, bound, `${what}[${i}]`));
}

/** Gaussian elimination with partial pivoting. */
export function solveLinear(matrix, right) {
  const rows = matrix.map((row, i) => [...row, right[i]]);
  rows.forEach((_, step) => {
    const best = range(rows.length).slice(step).reduce((a, b) =>
      Math.abs(rows[b][step]) > Math.abs(rows[a][step]) ? b : a
    );
    [rows[step], rows[best]] = [rows[best], rows[step]];
    rows[step] = rows[step].map((value) => value / rows[step][step]);
    rows.forEach((row, i) => i !== step && (rows[i] = row.map((value, j) => value - row[step] * rows[step][j])));
  });
  return rows.map((row) => row.at(-1));
}

/** Q by its definition, scaled to sum to 1. */
export function cooccurrenceByDefinition(counts) {
  const words = counts[0].length;
  const matrix = range(words, () => range(words, () => 0));
  for (const h of counts) {
    const n = total(h);
    if (n < 2) continue;
    h.forEach((a, i) => a && h.forEach((b, j) => matrix[i][j] += (a * b - (i === j ? a : 0)) / (n * (n - 1))));
  }
  matrix.forEach((row, i) => row[i] = Math.max(row[i], 0));
  const sum = total(matrix.map(total));
  return matrix.map((row) => row.map((value) => value / sum));
}

/** Greedy pivoting on explicit residuals. */
export function pivotByDefinition(rows, count) {
  const pivots = [], scores = [];
  for (let step = 0; step < count; step++) {
    const norms = rows.map((row) => Math.sqrt(inner(row, row)));
    const largest = Math.max(...norms);
    const pivot = norms.findIndex((norm) => norm >= largest * (1 - 1e-11));
    const unit = rows[pivot].map((value) => value / largest);
    rows = rows.map((row) => {
      const along = inner(row, unit);
      return row.map((value, j) => value - along * unit[j]);
    });
    pivots.push(pivot);
    scores.push(largest);
  }
  return { pivots, scores };
}
