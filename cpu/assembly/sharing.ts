// AssemblyScript: the passes that `solvers/sharing.ts` defines, in f32. Rows of topics are `width` long, a multiple of
// four, and are padded with zeros. `vectors` holds these, each for four topics at a time, so one pointer walks them all.
const COL_PRIOR = 0;
/** 1 / the topic's total. */
const SCALE = 16;
/** The row prior, scaled. */
const ROW_FLOOR = 32;
/** The row bonus, scaled. */
const ROW_BONUS = 48;
/** From one four topics to the next. */
const NEXT = 64;

function addTo(target: usize, value: v128): void {
  v128.store(target, f32x4.add(v128.load(target), value));
}

/** The sum of the lanes, in every lane. */
function spreadSum(lanes: v128): v128 {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f32x4.add(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2));
}

/**
 * Sets `inputs` to N′ + prior, copies N from `sums` to `before`, and zeroes `sums` unless it is held. `out` gets two
 * rows: the totals of `inputs`, and of |N − before|.
 */
export function prepareColumns(
  sums: usize,
  before: usize,
  inputs: usize,
  vectors: usize,
  momentum: f32,
  isHeld: bool,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2, zero = f32x4.splat(0), push = f32x4.splat(momentum);
  memory.fill(out, 0, 2 * stride);
  for (let cell = from * stride; cell < to * stride;) {
    for (let byte: usize = 0; byte < stride; byte += 16, cell += 16) {
      const count = v128.load(sums + cell), change = f32x4.sub(count, v128.load(before + cell));
      const ahead = f32x4.pmax(f32x4.add(count, f32x4.mul(push, change)), zero);
      const input = f32x4.add(ahead, v128.load(vectors + (byte << 2), COL_PRIOR));
      v128.store(inputs + cell, input);
      v128.store(before + cell, count);
      if (!isHeld) v128.store(sums + cell, zero);
      addTo(out + byte, input);
      addTo(out + stride + byte, f32x4.abs(change));
    }
  }
}

/** Sets `inputs` to (M′ + prior) · scale, and zeroes M in `sums`. */
export function prepareRows(
  sums: usize,
  lengths: usize,
  inputs: usize,
  vectors: usize,
  width: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from, cell = from * width << 2; row < to; row++) {
    const length = v128.load32_splat(lengths + (row << 2));
    for (let at = vectors, end = vectors + (width << 4); at < end; at += NEXT, cell += 16) {
      const given = f32x4.add(v128.load(at, ROW_FLOOR), f32x4.mul(length, v128.load(at, ROW_BONUS)));
      v128.store(inputs + cell, f32x4.add(given, f32x4.mul(v128.load(sums + cell), v128.load(at, SCALE))));
      v128.store(sums + cell, f32x4.splat(0));
    }
  }
}

/** `out` gets three rows: the totals, the reach and the purity. */
export function tallyRows(
  sums: usize,
  lengths: usize,
  topics: f32,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  memory.fill(out, 0, 3 * stride);
  for (let row = from; row < to; row++) {
    const n = load<f32>(lengths + (row << 2));
    if (n == 0) continue;
    const length = f32x4.splat(n), even = f32x4.splat(n / topics), inverse = f32x4.splat(1 / n);
    for (let byte: usize = 0; byte < stride; byte += 16) {
      const count = v128.load(sums + row * stride + byte);
      addTo(out + byte, count);
      addTo(out + stride + byte, f32x4.mul(length, f32x4.div(count, f32x4.add(count, even))));
      addTo(out + 2 * stride + byte, f32x4.mul(count, f32x4.mul(count, inverse)));
    }
  }
}

/** Entries are taken this many at a time through each stage, so that no stage waits for the division before it. */
const BATCH: usize = 8;

/**
 * Shares out the entries from `from` up to `to`. `rows` and `cols` hold each entry's byte offsets into the rows of
 * topics. `scratch` has room for `BATCH` times `width` + 4 numbers. With `colSums` 0, only the rows get their shares.
 */
export function shareEntries(
  rows: usize,
  cols: usize,
  values: usize,
  rowInputs: usize,
  colInputs: usize,
  rowSums: usize,
  colSums: usize,
  vectors: usize,
  leaveOut: f32,
  width: usize,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2, slotSize = stride + 16;
  for (let first = from << 2; first < to << 2; first += BATCH << 2) {
    const last = min<usize>(first + (BATCH << 2), to << 2);
    for (let entry = first, slot = scratch; entry < last; entry += 4, slot += slotSize) {
      const total = weigh(rowInputs + load<u32>(rows + entry), colInputs + load<u32>(cols + entry), stride, slot + 16);
      v128.store(slot, f32x4.div(leaveOut > 0 ? f32x4.splat(leaveOut) : v128.load32_splat(values + entry), total));
    }
    if (leaveOut > 0) {
      for (let entry = first, slot = scratch; entry < last; entry += 4, slot += slotSize) {
        const row = rowInputs + load<u32>(rows + entry), col = colInputs + load<u32>(cols + entry);
        const total = weighWithout(row, col, vectors, v128.load(slot), stride, slot + 16);
        v128.store(slot, f32x4.div(v128.load32_splat(values + entry), total));
      }
    }
    for (let entry = first, slot = scratch; entry < last; entry += 4, slot += slotSize) {
      const row = rowSums + load<u32>(rows + entry), col = colSums + load<u32>(cols + entry);
      if (colSums == 0) handToRow(slot + 16, v128.load(slot), stride, row);
      else handOut(slot + 16, v128.load(slot), stride, row, col);
    }
  }
}

// The three loops below take two vectors a turn, at constant offsets, since stepping pointers costs as much as the sums.

/** weights = row ∘ col. Returns their sum. */
function weigh(row: usize, col: usize, stride: usize, weights: usize): v128 {
  let total = f32x4.splat(0);
  for (const end = weights + (stride & ~31); weights < end; row += 32, col += 32, weights += 32) {
    const low = f32x4.mul(v128.load(row), v128.load(col)), high = f32x4.mul(v128.load(row, 16), v128.load(col, 16));
    v128.store(weights, low);
    v128.store(weights, high, 16);
    total = f32x4.add(total, f32x4.add(low, high));
  }
  if (stride & 16) {
    const last = f32x4.mul(v128.load(row), v128.load(col));
    v128.store(weights, last);
    total = f32x4.add(total, last);
  }
  return spreadSum(total);
}

/** One side of a weight, with a vote taken out of it. */
function less(side: v128, vote: v128, floor: v128): v128 {
  return f32x4.pmax(floor, f32x4.sub(side, vote));
}

/** Weighs again, with `factor` times the old weights taken out of both sides. Returns the new sum. */
function weighWithout(row: usize, col: usize, at: usize, factor: v128, stride: usize, weights: usize): v128 {
  let total = f32x4.splat(0);
  for (const end = weights + (stride & ~31); weights < end; row += 32, col += 32, weights += 32, at += 2 * NEXT) {
    let low = f32x4.mul(v128.load(weights), factor), high = f32x4.mul(v128.load(weights, 16), factor);
    low = f32x4.mul(
      less(v128.load(row), f32x4.mul(low, v128.load(at, SCALE)), v128.load(at, ROW_FLOOR)),
      less(v128.load(col), low, v128.load(at, COL_PRIOR)),
    );
    high = f32x4.mul(
      less(v128.load(row, 16), f32x4.mul(high, v128.load(at, NEXT + SCALE)), v128.load(at, NEXT + ROW_FLOOR)),
      less(v128.load(col, 16), high, v128.load(at, NEXT + COL_PRIOR)),
    );
    v128.store(weights, low);
    v128.store(weights, high, 16);
    total = f32x4.add(total, f32x4.add(low, high));
  }
  if (stride & 16) {
    let last = f32x4.mul(v128.load(weights), factor);
    last = f32x4.mul(
      less(v128.load(row), f32x4.mul(last, v128.load(at, SCALE)), v128.load(at, ROW_FLOOR)),
      less(v128.load(col), last, v128.load(at, COL_PRIOR)),
    );
    v128.store(weights, last);
    total = f32x4.add(total, last);
  }
  return spreadSum(total);
}

function handOut(weights: usize, factor: v128, stride: usize, row: usize, col: usize): void {
  for (const end = weights + (stride & ~31); weights < end; row += 32, col += 32, weights += 32) {
    const low = f32x4.mul(v128.load(weights), factor), high = f32x4.mul(v128.load(weights, 16), factor);
    v128.store(row, f32x4.add(v128.load(row), low));
    v128.store(row, f32x4.add(v128.load(row, 16), high), 16);
    v128.store(col, f32x4.add(v128.load(col), low));
    v128.store(col, f32x4.add(v128.load(col, 16), high), 16);
  }
  if (stride & 16) {
    const last = f32x4.mul(v128.load(weights), factor);
    addTo(row, last);
    addTo(col, last);
  }
}

function handToRow(weights: usize, factor: v128, stride: usize, row: usize): void {
  for (let byte: usize = 0; byte < stride; byte += 16) addTo(row + byte, f32x4.mul(v128.load(weights + byte), factor));
}
