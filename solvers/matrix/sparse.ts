/**
 * Compressed sparse rows. Row i holds the entries from `offsets[i]` up to `offsets[i + 1]`: their columns, rising and
 * without repeats, are in `indices`.
 */
export interface SparseMatrix {
  rows: number;
  cols: number;
  offsets: Uint32Array;
  indices: Uint32Array;
  values: Float64Array;
}

/** Entries in any order, as three lists of one length. */
export interface Entries {
  rows: ArrayLike<number>;
  cols: ArrayLike<number>;
  values: ArrayLike<number>;
}

/** Compresses `entries`, adding up repeats and dropping zeros. Linear in the entries and the shape. */
export function fromEntries(rows: number, cols: number, entries: Entries): SparseMatrix {
  // Grouping by column first leaves each row sorted, with its repeats side by side.
  const matrix = isSorted(entries)
    ? groupByRow(rows, cols, entries)
    : transpose(groupByRow(cols, rows, { rows: entries.cols, cols: entries.rows, values: entries.values }));
  const { offsets, indices, values } = matrix;
  let kept = 0;
  for (let row = 0, entry = 0; row < rows; row++) {
    const end = offsets[row + 1];
    while (entry < end) {
      const col = indices[entry];
      let value = 0;
      while (entry < end && indices[entry] === col) value += values[entry++];
      if (value === 0) continue;
      indices[kept] = col;
      values[kept++] = value;
    }
    offsets[row + 1] = kept;
  }
  return { ...matrix, indices: indices.subarray(0, kept), values: values.subarray(0, kept) };
}

/** Whether the entries already come row by row and column by column, as in most files. */
function isSorted({ rows, cols }: Entries): boolean {
  for (let entry = 1; entry < rows.length; entry++) {
    if ((rows[entry] - rows[entry - 1] || cols[entry] - cols[entry - 1]) < 0) return false;
  }
  return true;
}

export function toEntries({ rows, offsets, indices, values }: SparseMatrix): Entries {
  const entryRows = new Uint32Array(indices.length);
  for (let row = 0; row < rows; row++) entryRows.fill(row, offsets[row], offsets[row + 1]);
  return { rows: entryRows, cols: indices, values };
}

export function transpose(matrix: SparseMatrix): SparseMatrix {
  const { rows, cols, values } = toEntries(matrix);
  return groupByRow(matrix.cols, matrix.rows, { rows: cols, cols: rows, values });
}

/** A stable counting sort. */
function groupByRow(rows: number, cols: number, entries: Entries): SparseMatrix {
  const count = entries.values.length;
  const offsets = new Uint32Array(rows + 1);
  for (let entry = 0; entry < count; entry++) offsets[entries.rows[entry] + 1]++;
  for (let row = 0; row < rows; row++) offsets[row + 1] += offsets[row];
  const next = offsets.slice(0, rows);
  const indices = new Uint32Array(count);
  const values = new Float64Array(count);
  for (let entry = 0; entry < count; entry++) {
    const slot = next[entries.rows[entry]]++;
    indices[slot] = entries.cols[entry];
    values[slot] = entries.values[entry];
  }
  return { rows, cols, offsets, indices, values };
}

/** A copy with each entry replaced by what `change` returns. Entries that become zero are dropped. */
export function mapEntries(
  matrix: SparseMatrix,
  change: (value: number, row: number, col: number) => number,
): SparseMatrix {
  const offsets = new Uint32Array(matrix.rows + 1);
  const indices = new Uint32Array(matrix.indices.length);
  const values = new Float64Array(matrix.indices.length);
  let kept = 0;
  for (let row = 0; row < matrix.rows; row++) {
    for (let entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; entry++) {
      const value = change(matrix.values[entry], row, matrix.indices[entry]);
      if (value === 0) continue;
      indices[kept] = matrix.indices[entry];
      values[kept++] = value;
    }
    offsets[row + 1] = kept;
  }
  return { ...matrix, offsets, indices: indices.subarray(0, kept), values: values.subarray(0, kept) };
}

/** A view of the rows from `from` up to `to`. */
export function sliceRows(matrix: SparseMatrix, from: number, to: number): SparseMatrix {
  if (to - from === matrix.rows) return matrix;
  const [first, end] = [matrix.offsets[from], matrix.offsets[to]];
  return {
    rows: to - from,
    cols: matrix.cols,
    offsets: matrix.offsets.subarray(from, to + 1).map((offset) => offset - first),
    indices: matrix.indices.subarray(first, end),
    values: matrix.values.subarray(first, end),
  };
}

/** The rows of each piece in turn: `rows` in all, with at most `entries`. */
export function stackRows(pieces: Iterable<SparseMatrix>, rows: number, entries: number): SparseMatrix {
  const [offsets, indices, values] = [new Uint32Array(rows + 1), new Uint32Array(entries), new Float64Array(entries)];
  let [row, cols] = [0, 0];
  for (const piece of pieces) {
    const start = offsets[row];
    indices.set(piece.indices, start);
    values.set(piece.values, start);
    offsets.set(piece.offsets.map((offset) => start + offset), row);
    row += piece.rows;
    cols = Math.max(cols, piece.cols);
  }
  return {
    rows,
    cols,
    offsets,
    indices: indices.subarray(0, offsets[rows]),
    values: values.subarray(0, offsets[rows]),
  };
}

/** A copy with `cols` columns. `numbers` has each old column's new number, rising, or −1 to drop it. */
export function renumberColumns(matrix: SparseMatrix, numbers: Int32Array, cols: number): SparseMatrix {
  const offsets = new Uint32Array(matrix.rows + 1);
  const indices = new Uint32Array(matrix.indices.length);
  const values = new Float64Array(matrix.indices.length);
  let kept = 0;
  for (let row = 0; row < matrix.rows; offsets[++row] = kept) {
    for (let entry = matrix.offsets[row], end = matrix.offsets[row + 1]; entry < end; entry++) {
      if (numbers[matrix.indices[entry]] < 0) continue;
      indices[kept] = numbers[matrix.indices[entry]];
      values[kept++] = matrix.values[entry];
    }
  }
  return { rows: matrix.rows, cols, offsets, indices: indices.subarray(0, kept), values: values.subarray(0, kept) };
}

/** The same for `numbers` in any order. Columns that get one number are added up. */
export function reorderColumns(matrix: SparseMatrix, numbers: Int32Array, cols: number): SparseMatrix {
  return fromEntries(matrix.rows, cols, toEntries(renumberColumns(matrix, numbers, cols)));
}

export function withoutEmptyRows(matrix: SparseMatrix): SparseMatrix {
  const offsets = matrix.offsets.filter((offset, row, all) => row === 0 || offset > all[row - 1]);
  return { ...matrix, rows: offsets.length - 1, offsets };
}

export function rowSums({ rows, offsets, values }: SparseMatrix): Float64Array {
  const sums = new Float64Array(rows);
  for (let row = 0; row < rows; row++) {
    let total = 0;
    for (let entry = offsets[row], end = offsets[row + 1]; entry < end; entry++) total += values[entry];
    sums[row] = total;
  }
  return sums;
}

export function identity(size: number): SparseMatrix {
  const offsets = Uint32Array.from({ length: size + 1 }, (_, i) => i);
  return { rows: size, cols: size, offsets, indices: offsets.slice(0, size), values: new Float64Array(size).fill(1) };
}

/** A copy of some rows, in the order given. */
export function selectSparseRows(matrix: SparseMatrix, rows: ArrayLike<number>): SparseMatrix {
  const offsets = new Uint32Array(rows.length + 1);
  for (let at = 0; at < rows.length; at++) {
    offsets[at + 1] = offsets[at] + matrix.offsets[rows[at] + 1] - matrix.offsets[rows[at]];
  }
  const [indices, values] = [new Uint32Array(offsets[rows.length]), new Float64Array(offsets[rows.length])];
  for (let at = 0, size = 0; at < rows.length; at++) {
    for (let entry = matrix.offsets[rows[at]], end = matrix.offsets[rows[at] + 1]; entry < end; entry++) {
      indices[size] = matrix.indices[entry];
      values[size++] = matrix.values[entry];
    }
  }
  return { rows: rows.length, cols: matrix.cols, offsets, indices, values };
}
