// AssemblyScript: the passes that `solvers/refinement/pass.ts` defines, in f32. Rows of topics are `width` long, a multiple of
// four, and are padded with zeros.
import { COL_PRIOR, NEXT, ROW_BONUS, ROW_FLOOR, SCALE } from "./vectors";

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
  discount: f32,
  width: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from, cell = from * width << 2; row < to; row++) {
    const length = v128.load32_splat(lengths + (row << 2));
    for (let at = vectors, end = vectors + (width << 4); at < end; at += NEXT, cell += 16) {
      const given = f32x4.add(v128.load(at, ROW_FLOOR), f32x4.mul(length, v128.load(at, ROW_BONUS)));
      const count = f32x4.pmax(f32x4.splat(0), f32x4.sub(v128.load(sums + cell), f32x4.splat(discount)));
      v128.store(inputs + cell, f32x4.add(given, f32x4.mul(count, v128.load(at, SCALE))));
      v128.store(sums + cell, f32x4.splat(0));
    }
  }
}

/** `out` gets two rows: the totals and the reach. */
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
  memory.fill(out, 0, 2 * stride);
  for (let row = from; row < to; row++) {
    const n = load<f32>(lengths + (row << 2));
    if (n == 0) continue;
    const length = f32x4.splat(n), even = f32x4.splat(n / topics);
    for (let byte: usize = 0; byte < stride; byte += 16) {
      const count = v128.load(sums + row * stride + byte);
      addTo(out + byte, count);
      addTo(out + stride + byte, f32x4.mul(length, f32x4.div(count, f32x4.add(count, even))));
    }
  }
}

/**
 * Shares out the entries from `from` up to `to`. `rows` and `cols` hold each entry's byte offsets into the rows of
 * topics. `scratch` has room for four such rows. With `colSums` 0, only the rows get their shares.
 *
 * Deno checks the bounds of every load and store, which costs more than the arithmetic. So entries of one row go four
 * at a time, and share all but their columns' loads.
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
  const stride = width << 2, last = to << 2;
  for (let entry = from << 2; entry < last;) {
    const rowAt = load<u32>(rows + entry), row = rowInputs + rowAt;
    if (entry + 12 < last && load<u32>(rows + entry, 12) == rowAt) {
      const colsAt = v128.load(cols + entry), inputs = i32x4.add(colsAt, i32x4.splat(<i32> colInputs));
      let totals = sumFour(row, inputs, stride);
      if (leaveOut > 0) {
        totals = weighFour(row, inputs, vectors, f32x4.div(f32x4.splat(leaveOut), totals), stride, scratch);
      }
      const factors = f32x4.div(v128.load(values + entry), totals);
      const targets = i32x4.add(colsAt, i32x4.splat(<i32> colSums));
      if (leaveOut > 0) handOutFour(scratch, factors, stride, rowSums + rowAt, targets, colSums != 0);
      else weighAndHandOutFour(row, inputs, factors, stride, rowSums + rowAt, targets, colSums != 0);
      entry += 16;
    } else {
      const colAt = load<u32>(cols + entry);
      let total = weigh(row, colInputs + colAt, stride, scratch);
      if (leaveOut > 0) {
        total = reweigh(row, colInputs + colAt, vectors, f32x4.div(f32x4.splat(leaveOut), total), stride, scratch);
      }
      const factor = f32x4.div(v128.load32_splat(values + entry), total);
      handOut(scratch, factor, stride, rowSums + rowAt, colSums + colAt, colSums != 0);
      entry += 4;
    }
  }
}

/** weights = row ∘ col. Returns their sum. */
function weigh(row: usize, col: usize, stride: usize, weights: usize): v128 {
  let total = f32x4.splat(0);
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const weight = f32x4.mul(v128.load(row + byte), v128.load(col + byte));
    v128.store(weights + byte, weight);
    total = f32x4.add(total, weight);
  }
  return spreadSum(total);
}

/** row ∘ col, with `vote` taken out of both. */
function without(vote: v128, row: v128, col: v128, scale: v128, rowFloor: v128, colFloor: v128): v128 {
  const inRow = f32x4.pmax(rowFloor, f32x4.relaxed_nmadd(vote, scale, row));
  return f32x4.mul(inRow, f32x4.pmax(colFloor, f32x4.sub(col, vote)));
}

/** Weighs again, with `factor` times the old weights as the vote. Returns the new sum. */
function reweigh(row: usize, col: usize, at: usize, factor: v128, stride: usize, weights: usize): v128 {
  let total = f32x4.splat(0);
  for (let byte: usize = 0; byte < stride; byte += 16, at += NEXT) {
    const own = v128.load(row + byte), other = v128.load(col + byte), vote = f32x4.mul(f32x4.mul(own, factor), other);
    const weight = without(vote, own, other, v128.load(at, SCALE), v128.load(at, ROW_FLOOR), v128.load(at, COL_PRIOR));
    v128.store(weights + byte, weight);
    total = f32x4.add(total, weight);
  }
  return spreadSum(total);
}

function handOut(weights: usize, factor: v128, stride: usize, row: usize, col: usize, hasCol: bool): void {
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const share = f32x4.mul(v128.load(weights + byte), factor);
    addTo(row + byte, share);
    if (hasCol) addTo(col + byte, share);
  }
}

// Below, a lane of `cols`, `factors` or the result belongs to each of four entries.

function sumEach(a: v128, b: v128, c: v128, d: v128): v128 {
  const front = f32x4.add(f32x4.shuffle(a, b, 0, 4, 1, 5), f32x4.shuffle(a, b, 2, 6, 3, 7));
  const back = f32x4.add(f32x4.shuffle(c, d, 0, 4, 1, 5), f32x4.shuffle(c, d, 2, 6, 3, 7));
  return f32x4.add(f32x4.shuffle(front, back, 0, 1, 4, 5), f32x4.shuffle(front, back, 2, 3, 6, 7));
}

/** The sums of row ∘ col. */
function sumFour(row: usize, cols: v128, stride: usize): v128 {
  const col0 = <usize> i32x4.extract_lane(cols, 0), col1 = <usize> i32x4.extract_lane(cols, 1);
  const col2 = <usize> i32x4.extract_lane(cols, 2), col3 = <usize> i32x4.extract_lane(cols, 3);
  let sum0 = f32x4.splat(0), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const own = v128.load(row + byte);
    sum0 = f32x4.relaxed_madd(v128.load(col0 + byte), own, sum0);
    sum1 = f32x4.relaxed_madd(v128.load(col1 + byte), own, sum1);
    sum2 = f32x4.relaxed_madd(v128.load(col2 + byte), own, sum2);
    sum3 = f32x4.relaxed_madd(v128.load(col3 + byte), own, sum3);
  }
  return sumEach(sum0, sum1, sum2, sum3);
}

/** As `reweigh`. The four entries' weights take turns in `weights`. */
function weighFour(row: usize, cols: v128, at: usize, factors: v128, stride: usize, weights: usize): v128 {
  const col0 = <usize> i32x4.extract_lane(cols, 0), col1 = <usize> i32x4.extract_lane(cols, 1);
  const col2 = <usize> i32x4.extract_lane(cols, 2), col3 = <usize> i32x4.extract_lane(cols, 3);
  const factor0 = f32x4.splat(f32x4.extract_lane(factors, 0)), factor1 = f32x4.splat(f32x4.extract_lane(factors, 1));
  const factor2 = f32x4.splat(f32x4.extract_lane(factors, 2)), factor3 = f32x4.splat(f32x4.extract_lane(factors, 3));
  let sum0 = f32x4.splat(0), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (let byte: usize = 0; byte < stride; byte += 16, at += NEXT, weights += 64) {
    const own = v128.load(row + byte), scale = v128.load(at, SCALE);
    const rowFloor = v128.load(at, ROW_FLOOR), colFloor = v128.load(at, COL_PRIOR);
    let weight0 = v128.load(col0 + byte);
    let weight1 = v128.load(col1 + byte);
    let weight2 = v128.load(col2 + byte);
    let weight3 = v128.load(col3 + byte);
    weight0 = without(f32x4.mul(f32x4.mul(own, factor0), weight0), own, weight0, scale, rowFloor, colFloor);
    weight1 = without(f32x4.mul(f32x4.mul(own, factor1), weight1), own, weight1, scale, rowFloor, colFloor);
    weight2 = without(f32x4.mul(f32x4.mul(own, factor2), weight2), own, weight2, scale, rowFloor, colFloor);
    weight3 = without(f32x4.mul(f32x4.mul(own, factor3), weight3), own, weight3, scale, rowFloor, colFloor);
    sum0 = f32x4.add(sum0, weight0);
    sum1 = f32x4.add(sum1, weight1);
    sum2 = f32x4.add(sum2, weight2);
    sum3 = f32x4.add(sum3, weight3);
    v128.store(weights, weight0);
    v128.store(weights, weight1, 16);
    v128.store(weights, weight2, 32);
    v128.store(weights, weight3, 48);
  }
  return sumEach(sum0, sum1, sum2, sum3);
}

function handOutFour(weights: usize, factors: v128, stride: usize, row: usize, cols: v128, hasCols: bool): void {
  const col0 = <usize> i32x4.extract_lane(cols, 0), col1 = <usize> i32x4.extract_lane(cols, 1);
  const col2 = <usize> i32x4.extract_lane(cols, 2), col3 = <usize> i32x4.extract_lane(cols, 3);
  const factor0 = f32x4.splat(f32x4.extract_lane(factors, 0)), factor1 = f32x4.splat(f32x4.extract_lane(factors, 1));
  const factor2 = f32x4.splat(f32x4.extract_lane(factors, 2)), factor3 = f32x4.splat(f32x4.extract_lane(factors, 3));
  for (let byte: usize = 0; byte < stride; byte += 16, weights += 64) {
    const share0 = f32x4.mul(v128.load(weights), factor0);
    const share1 = f32x4.mul(v128.load(weights, 16), factor1);
    const share2 = f32x4.mul(v128.load(weights, 32), factor2);
    const share3 = f32x4.mul(v128.load(weights, 48), factor3);
    addTo(row + byte, f32x4.add(f32x4.add(share0, share1), f32x4.add(share2, share3)));
    if (!hasCols) continue;
    addTo(col0 + byte, share0);
    addTo(col1 + byte, share1);
    addTo(col2 + byte, share2);
    addTo(col3 + byte, share3);
  }
}

/** Where nothing is left out, a weight is quicker to work out again than to store. */
function weighAndHandOutFour(
  row: usize,
  cols: v128,
  factors: v128,
  stride: usize,
  rowSums: usize,
  colSums: v128,
  hasCols: bool,
): void {
  const col0 = <usize> i32x4.extract_lane(cols, 0), col1 = <usize> i32x4.extract_lane(cols, 1);
  const col2 = <usize> i32x4.extract_lane(cols, 2), col3 = <usize> i32x4.extract_lane(cols, 3);
  const target0 = <usize> i32x4.extract_lane(colSums, 0), target1 = <usize> i32x4.extract_lane(colSums, 1);
  const target2 = <usize> i32x4.extract_lane(colSums, 2), target3 = <usize> i32x4.extract_lane(colSums, 3);
  const factor0 = f32x4.splat(f32x4.extract_lane(factors, 0)), factor1 = f32x4.splat(f32x4.extract_lane(factors, 1));
  const factor2 = f32x4.splat(f32x4.extract_lane(factors, 2)), factor3 = f32x4.splat(f32x4.extract_lane(factors, 3));
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const own = v128.load(row + byte);
    const share0 = f32x4.mul(f32x4.mul(own, factor0), v128.load(col0 + byte));
    const share1 = f32x4.mul(f32x4.mul(own, factor1), v128.load(col1 + byte));
    const share2 = f32x4.mul(f32x4.mul(own, factor2), v128.load(col2 + byte));
    const share3 = f32x4.mul(f32x4.mul(own, factor3), v128.load(col3 + byte));
    addTo(rowSums + byte, f32x4.add(f32x4.add(share0, share1), f32x4.add(share2, share3)));
    if (!hasCols) continue;
    addTo(target0 + byte, share0);
    addTo(target1 + byte, share1);
    addTo(target2 + byte, share2);
    addTo(target3 + byte, share3);
  }
}
