// AssemblyScript: the entries of a sparse matrix, put in the orders that the other kernels read them in.

function wordAt(array: usize, index: usize): usize {
  return load<u32>(array + (index << 2));
}

/** Returns the number that was there. */
function increment(array: usize, index: usize): usize {
  const before = wordAt(array, index);
  store<u32>(array + (index << 2), before + 1);
  return before;
}

/** Sets `count` + 1 numbers of `starts` to 0, and then to where each key's entries would start if sorted by key. */
export function startsByKey(keys: usize, entries: usize, count: usize, starts: usize): void {
  memory.fill(starts, 0, (count + 1) << 2);
  for (let entry: usize = 0; entry < entries; entry++) increment(starts, wordAt(keys, entry) + 1);
  for (let key: usize = 0; key < count; key++) {
    store<u32>(starts + (key << 2), wordAt(starts, key) + wordAt(starts, key + 1), 4);
  }
}

/** Moves the rows from `from` up to `to` into the transpose. `next` has each column's next free place. */
export function transposeRows(
  offsets: usize,
  indices: usize,
  values: usize,
  next: usize,
  outIndices: usize,
  outValues: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from; row < to; row++) {
    for (let entry = wordAt(offsets, row), end = wordAt(offsets, row + 1); entry < end; entry++) {
      const slot = increment(next, wordAt(indices, entry)) << 2;
      store<u32>(outIndices + slot, row);
      store<u32>(outValues + slot, wordAt(values, entry));
    }
  }
}

/**
 * Regroups the stripes of rows from `from` up to `to` into the blocks of a grid with `stripes` of columns,
 * and sets each block's end in
 * `ends`. `rows` and `cols` get byte offsets into rows of topics.
 */
export function cutStripes(
  offsets: usize,
  indices: usize,
  counts: usize,
  damped: usize,
  rowCuts: usize,
  stripeOfCol: usize,
  stripes: usize,
  stride: usize,
  ends: usize,
  rows: usize,
  cols: usize,
  outCounts: usize,
  outDamped: usize,
  from: usize,
  to: usize,
): void {
  for (let stripe = from; stripe < to; stripe++) {
    const first = wordAt(rowCuts, stripe), last = wordAt(rowCuts, stripe + 1), next = ends + (stripe * stripes << 2);
    memory.fill(next, 0, stripes << 2);
    for (let entry = wordAt(offsets, first), end = wordAt(offsets, last); entry < end; entry++) {
      increment(next, wordAt(stripeOfCol, wordAt(indices, entry)));
    }
    // Each block's count becomes its start, which filling it moves on to its end.
    for (let block: usize = 0, start = wordAt(offsets, first); block < stripes; block++) {
      const count = wordAt(next, block);
      store<u32>(next + (block << 2), start);
      start += count;
    }
    for (let row = first; row < last; row++) {
      for (let entry = wordAt(offsets, row), end = wordAt(offsets, row + 1); entry < end; entry++) {
        const col = wordAt(indices, entry), slot = increment(next, wordAt(stripeOfCol, col)) << 2;
        store<u32>(rows + slot, row * stride);
        store<u32>(cols + slot, col * stride);
        store<u32>(outCounts + slot, wordAt(counts, entry));
        store<u32>(outDamped + slot, wordAt(damped, entry));
      }
    }
  }
}
