// AssemblyScript: each document's shares of fixed topics, in f32. Nothing here is fused, so every processor gives the same
// bits. Rows of topics are `width` long, a multiple of four, and are padded with zeros.
//
// The shares x maximise Σ count · ln(x · weights) + Σ prior · ln x, with counts and priors that sum to 1 together. At the
// optimum, each topic's slope g has g + prior / x = 1. A step solves that for each topic alone, with a curve through g that
// has its true derivative. Unlike EM, that takes an absent topic straight down to its prior. The last two steps are then
// mixed, as in Anderson's method.

/** Smaller weights, counts and priors change nothing, and their products would be slow. */
const LEAST: f32 = 1e-12;
/** The most that one step may shrink a share. */
const STEEPEST: f32 = 0.05;
/** Steps shorten towards those of EM, which always gain, the longer a document has not settled. */
const CAUTION_PER_STEP: f32 = 0.02;
const UNMIXED_STEPS = 3;

function addLanes(four: v128): f32 {
  const pairs = f32x4.add(four, f32x4.shuffle(four, four, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** Scales each row so that its largest weight is 1, which leaves every document's optimum where it was. */
export function levelWeights(weights: usize, width: usize, from: usize, to: usize): void {
  const stride = width << 2;
  for (let row = weights + from * stride; row < weights + to * stride; row += stride) {
    let top = f32x4.splat(0);
    for (let at = row; at < row + stride; at += 16) top = f32x4.pmax(top, v128.load(at));
    top = f32x4.pmax(top, f32x4.shuffle(top, top, 2, 3, 0, 1));
    top = f32x4.pmax(top, f32x4.shuffle(top, top, 1, 0, 3, 2));
    for (let at = row; at < row + stride; at += 16) {
      const weight = f32x4.div(v128.load(at), top);
      v128.store(at, v128.and(weight, f32x4.gt(weight, f32x4.splat(LEAST))));
    }
  }
}

/** Four words' chances under the shares, a lane for each. */
function chancesOf(rows: v128, shares: usize, stride: usize): v128 {
  const row0 = <usize> i32x4.extract_lane(rows, 0), row1 = <usize> i32x4.extract_lane(rows, 1);
  const row2 = <usize> i32x4.extract_lane(rows, 2), row3 = <usize> i32x4.extract_lane(rows, 3);
  let sum0 = f32x4.splat(0), sum1 = sum0, sum2 = sum0, sum3 = sum0;
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const share = v128.load(shares + byte);
    sum0 = f32x4.add(sum0, f32x4.mul(v128.load(row0 + byte), share));
    sum1 = f32x4.add(sum1, f32x4.mul(v128.load(row1 + byte), share));
    sum2 = f32x4.add(sum2, f32x4.mul(v128.load(row2 + byte), share));
    sum3 = f32x4.add(sum3, f32x4.mul(v128.load(row3 + byte), share));
  }
  const front = f32x4.add(f32x4.shuffle(sum0, sum1, 0, 4, 1, 5), f32x4.shuffle(sum0, sum1, 2, 6, 3, 7));
  const back = f32x4.add(f32x4.shuffle(sum2, sum3, 0, 4, 1, 5), f32x4.shuffle(sum2, sum3, 2, 6, 3, 7));
  return f32x4.add(f32x4.shuffle(front, back, 0, 1, 4, 5), f32x4.shuffle(front, back, 2, 3, 6, 7));
}

/** Adds what four words give to each topic's slope alone, which is all that a step of EM needs. */
function addPulls(rows: v128, counts: v128, shares: usize, stride: usize, slopes: usize): void {
  const pulls = f32x4.div(counts, inline.always(chancesOf(rows, shares, stride)));
  const pull0 = f32x4.shuffle(pulls, pulls, 0, 0, 0, 0), row0 = <usize> i32x4.extract_lane(rows, 0);
  const pull1 = f32x4.shuffle(pulls, pulls, 1, 1, 1, 1), row1 = <usize> i32x4.extract_lane(rows, 1);
  const pull2 = f32x4.shuffle(pulls, pulls, 2, 2, 2, 2), row2 = <usize> i32x4.extract_lane(rows, 2);
  const pull3 = f32x4.shuffle(pulls, pulls, 3, 3, 3, 3), row3 = <usize> i32x4.extract_lane(rows, 3);
  for (let byte: usize = 0; byte < stride; byte += 16) {
    const front = f32x4.add(f32x4.mul(v128.load(row0 + byte), pull0), f32x4.mul(v128.load(row1 + byte), pull1));
    const back = f32x4.add(f32x4.mul(v128.load(row2 + byte), pull2), f32x4.mul(v128.load(row3 + byte), pull3));
    v128.store(slopes + byte, f32x4.add(v128.load(slopes + byte), f32x4.add(front, back)));
  }
}

/** Adds what four words give to each topic's slope, and to the slope's fall for each unit of share. */
function addSlopes(rows: v128, counts: v128, shares: usize, stride: usize, slopes: usize): void {
  const row0 = <usize> i32x4.extract_lane(rows, 0), row1 = <usize> i32x4.extract_lane(rows, 1);
  const row2 = <usize> i32x4.extract_lane(rows, 2), row3 = <usize> i32x4.extract_lane(rows, 3);
  const chances = inline.always(chancesOf(rows, shares, stride));
  const pulls = f32x4.div(counts, chances), bends = f32x4.div(pulls, chances);
  const pull0 = f32x4.shuffle(pulls, pulls, 0, 0, 0, 0), bend0 = f32x4.shuffle(bends, bends, 0, 0, 0, 0);
  const pull1 = f32x4.shuffle(pulls, pulls, 1, 1, 1, 1), bend1 = f32x4.shuffle(bends, bends, 1, 1, 1, 1);
  const pull2 = f32x4.shuffle(pulls, pulls, 2, 2, 2, 2), bend2 = f32x4.shuffle(bends, bends, 2, 2, 2, 2);
  const pull3 = f32x4.shuffle(pulls, pulls, 3, 3, 3, 3), bend3 = f32x4.shuffle(bends, bends, 3, 3, 3, 3);
  for (let byte: usize = 0; byte < stride; byte += 16, slopes += 32) {
    let weight = v128.load(row0 + byte);
    let slope = f32x4.mul(weight, pull0), fall = f32x4.mul(f32x4.mul(weight, bend0), weight);
    weight = v128.load(row1 + byte);
    slope = f32x4.add(slope, f32x4.mul(weight, pull1));
    fall = f32x4.add(fall, f32x4.mul(f32x4.mul(weight, bend1), weight));
    weight = v128.load(row2 + byte);
    slope = f32x4.add(slope, f32x4.mul(weight, pull2));
    fall = f32x4.add(fall, f32x4.mul(f32x4.mul(weight, bend2), weight));
    weight = v128.load(row3 + byte);
    slope = f32x4.add(slope, f32x4.mul(weight, pull3));
    fall = f32x4.add(fall, f32x4.mul(f32x4.mul(weight, bend3), weight));
    v128.store(slopes, f32x4.add(v128.load(slopes), slope));
    v128.store(slopes, f32x4.add(v128.load(slopes, 16), fall), 16);
  }
}

/** The factor u that solves slope / (1 − r + r u) + floor / u = 1. With r = 1 it is EM's. */
function factorOf(slope: v128, floor: v128, r: v128): v128 {
  const rest = f32x4.sub(f32x4.splat(1), r), low = f32x4.mul(floor, f32x4.add(rest, rest)), twice = f32x4.add(r, r);
  const middle = f32x4.sub(f32x4.sub(rest, slope), f32x4.mul(floor, r));
  const root = f32x4.sqrt(f32x4.add(f32x4.mul(middle, middle), f32x4.mul(twice, low)));
  // Each form of the root is free of cancellation on its own side.
  const isFalling = f32x4.gt(middle, f32x4.splat(0)), far = f32x4.add(root, f32x4.abs(middle));
  return f32x4.div(v128.bitselect(low, far, isFalling), v128.bitselect(far, twice, isFalling));
}

/** Returns whether the shares settled. `scratch` has room for six rows. */
function settle(
  rows: usize,
  counts: usize,
  bytes: usize,
  stride: usize,
  tolerance: f32,
  steps: i32,
  scratch: usize,
  out: usize,
): bool {
  const prior = scratch, shares = prior + stride, slopes = shares + stride, earlier = slopes + 2 * stride;
  const zero = f32x4.splat(0), one = f32x4.splat(1), least = f32x4.splat(LEAST);
  for (let byte: usize = 0; byte < stride; byte += 16) v128.store(shares + byte, f32x4.splat(4 / <f32> stride));
  memory.fill(slopes, 0, 4 * stride);
  for (let step = 0; step < steps; step++) {
    for (let at: usize = 0; at < bytes; at += 16) {
      addSlopes(v128.load(rows + at), v128.load(counts + at), shares, stride, slopes);
    }
    const caution = f32x4.splat(1 + CAUTION_PER_STEP * <f32> step);
    let highest = zero, total = zero;
    for (let byte: usize = 0, pair = slopes; byte < stride; byte += 16, pair += 32) {
      const share = v128.load(shares + byte),
        slope = v128.load(pair),
        floor = f32x4.div(v128.load(prior + byte), share);
      const growth = f32x4.add(slope, floor);
      highest = f32x4.max(highest, growth);
      v128.store(out + byte, f32x4.mul(share, growth));
      const r = f32x4.div(f32x4.mul(f32x4.mul(v128.load(pair, 16), share), caution), f32x4.add(slope, least));
      const factor = factorOf(slope, floor, f32x4.pmax(f32x4.pmin(r, one), least));
      const next = f32x4.pmin(f32x4.mul(share, f32x4.pmax(factor, f32x4.splat(STEEPEST))), one);
      v128.store(pair, next);
      total = f32x4.add(total, next);
    }
    if (i32x4.all_true(f32x4.le(highest, f32x4.splat(1 + tolerance)))) return true;

    const scale = f32x4.splat(1 / addLanes(total));
    let along = zero, length = zero;
    for (let byte: usize = 0, pair = slopes; byte < stride; byte += 16, pair += 32) {
      const share = v128.load(shares + byte), next = f32x4.mul(v128.load(pair), scale);
      const change = f32x4.div(f32x4.sub(next, share), f32x4.add(next, share));
      const turn = f32x4.sub(change, v128.load(earlier + 2 * byte, 16)), weighted = f32x4.mul(turn, share);
      along = f32x4.add(along, f32x4.mul(weighted, change));
      length = f32x4.add(length, f32x4.mul(weighted, turn));
      v128.store(pair, next);
      v128.store(earlier + 2 * byte, change, 16);
    }
    const wanted = addLanes(along) / (addLanes(length) + LEAST * LEAST);
    const mix = f32x4.splat(step < UNMIXED_STEPS ? 0 : max<f32>(min<f32>(wanted, 0.5), -2));
    total = zero;
    for (let byte: usize = 0, pair = slopes; byte < stride; byte += 16, pair += 32) {
      const next = v128.load(pair),
        mixed = f32x4.add(next, f32x4.mul(mix, f32x4.sub(v128.load(earlier + 2 * byte), next)));
      const bounded = f32x4.pmin(f32x4.pmax(mixed, f32x4.mul(next, f32x4.splat(0.5))), f32x4.add(next, next));
      const share = f32x4.pmax(bounded, v128.load(prior + byte));
      v128.store(shares + byte, share);
      total = f32x4.add(total, share);
      v128.store(earlier + 2 * byte, next);
      v128.store(pair, zero);
      v128.store(pair, zero, 16);
    }
    const inverse = f32x4.splat(1 / addLanes(total));
    for (let at = shares; at < shares + stride; at += 16) v128.store(at, f32x4.mul(v128.load(at), inverse));
  }
  return false;
}

/**
 * Each document has a multiple of four entries, from `offsets[document]` on: the address of a word's levelled weights in
 * `rows`, and its count. Its prior is `priorScales[document]` · prior.
 */
export function findShares(
  offsets: usize,
  rows: usize,
  counts: usize,
  priorScales: usize,
  prior: usize,
  width: usize,
  tolerance: f32,
  steps: i32,
  out: usize,
  settled: usize,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let document = from; document < to; document++) {
    const first = <usize> load<u32>(offsets + (document << 2)) << 2;
    const bytes = (<usize> load<u32>(offsets + (document << 2), 4) << 2) - first;
    if (bytes == 0) continue;
    const scale = v128.load32_splat(priorScales + (document << 2));
    for (let byte: usize = 0; byte < stride; byte += 16) {
      const own = f32x4.mul(v128.load(prior + byte), scale);
      v128.store(scratch + byte, f32x4.pmax(own, f32x4.splat(LEAST)));
    }
    const shares = out + document * stride;
    const isSettled = settle(rows + first, counts + first, bytes, stride, tolerance, steps, scratch, shares);
    store<u32>(settled + (document << 2), isSettled ? 1 : 0);
  }
}

/**
 * Runs `steps` of EM from the shares `start`, on rows that lie `shift` bytes after those in `rows`. Then writes each entry's
 * mean and mean square of its row, under those shares.
 */
export function findMoments(
  offsets: usize,
  rows: usize,
  counts: usize,
  shift: i32,
  start: usize,
  width: usize,
  steps: i32,
  means: usize,
  squares: usize,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2, shares = scratch, slopes = shares + stride, shifts = i32x4.splat(shift);
  for (let document = from; document < to; document++) {
    const first = <usize> load<u32>(offsets + (document << 2)) << 2;
    const last = <usize> load<u32>(offsets + (document << 2), 4) << 2;
    if (first == last) continue;
    memory.copy(shares, start, stride);
    for (let step = 0; step < steps; step++) {
      memory.fill(slopes, 0, stride);
      for (let at = first; at < last; at += 16) {
        addPulls(i32x4.add(v128.load(rows + at), shifts), v128.load(counts + at), shares, stride, slopes);
      }
      let total = f32x4.splat(0);
      for (let byte: usize = 0; byte < stride; byte += 16) {
        const share = f32x4.mul(v128.load(shares + byte), v128.load(slopes + byte));
        v128.store(shares + byte, share);
        total = f32x4.add(total, share);
      }
      const inverse = f32x4.splat(1 / addLanes(total));
      for (let at = shares; at < slopes; at += 16) v128.store(at, f32x4.mul(v128.load(at), inverse));
    }
    for (let at = first; at < last; at += 4) {
      const row = load<u32>(rows + at) + shift;
      let mean = f32x4.splat(0), square = mean;
      for (let byte: usize = 0; byte < stride; byte += 16) {
        const value = v128.load(row + byte), part = f32x4.mul(value, v128.load(shares + byte));
        mean = f32x4.add(mean, part);
        square = f32x4.add(square, f32x4.mul(part, value));
      }
      store<f32>(means + at, addLanes(mean));
      store<f32>(squares + at, addLanes(square));
    }
  }
}

/**
 * The sums that `SummedRows` defines, `cols` + 1 for each document. `lists` has the address of each entry's row: a column's
 * byte offset and its four numbers, again and again, and then −1.
 */
export function sumRows(
  offsets: usize,
  lists: usize,
  counts: usize,
  damped: usize,
  cols: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  for (let document = from; document < to; document++) {
    const sums = out + (document * (cols + 1) << 4), last = <usize> load<u32>(offsets + (document << 2), 4) << 2;
    let squares = f32x4.splat(0);
    for (let at = <usize> load<u32>(offsets + (document << 2)) << 2; at < last; at += 4) {
      const count = load<f32>(counts + at);
      if (count == 0) continue;
      const factors = f32x4.replace_lane(v128.load32_splat(damped + at), 3, count);
      squares = f32x4.add(squares, f32x4.mul(factors, factors));
      for (let item = <usize> load<u32>(lists + at), col = load<i32>(item); col >= 0; col = load<i32>(item += 20)) {
        v128.store(sums + col, f32x4.add(v128.load(sums + col), f32x4.mul(factors, v128.load(item, 4))));
      }
    }
    v128.store(sums + (cols << 4), squares);
  }
}
