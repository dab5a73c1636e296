// AssemblyScript: the quick path of the active-set method, in f64. It moves many coordinates at a time, which can
// cycle, and it never guards against a singular face. So it only claims an answer whose gap proves it, and leaves every
// other point to `solvers/active_set.ts`.

import { multiplyDense } from "./rows";

const MAX_STEPS = 40;
/** After this many steps, one coordinate is released at a time, as in the method that cannot cycle. */
const BOLD_STEPS = 16;
/** Before that, all are released whose multiplier is at least this share of the lowest. */
const BOLD_SHARE = 0.3;
const RELEASE_TOLERANCE = 100 * f64.EPSILON;
const GAP_TOLERANCE = 1e-12;

function get(array: usize, index: usize): f64 {
  return load<f64>(array + (index << 3));
}

function put(array: usize, index: usize, value: f64): void {
  store<f64>(array + (index << 3), value);
}

function memberAt(members: usize, index: usize): usize {
  return load<u32>(members + (index << 2));
}

function inner(a: usize, b: usize, length: usize): f64 {
  let pairs = f64x2.splat(0);
  const paired = (length & ~1) << 3;
  for (let byte: usize = 0; byte < paired; byte += 16) {
    pairs = f64x2.add(pairs, f64x2.mul(v128.load(a + byte), v128.load(b + byte)));
  }
  const total = f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1);
  return length & 1 ? total + load<f64>(a + paired) * load<f64>(b + paired) : total;
}

/** target += factor · source */
function addMultiple(target: usize, factor: f64, source: usize, length: usize): void {
  const paired = (length & ~1) << 3, factors = f64x2.splat(factor);
  for (let byte: usize = 0; byte < paired; byte += 16) {
    v128.store(target + byte, f64x2.add(v128.load(target + byte), f64x2.mul(factors, v128.load(source + byte))));
  }
  if (length & 1) store<f64>(target + paired, load<f64>(target + paired) + factor * load<f64>(source + paired));
}

/**
 * Lists the coordinates that stay positive when `point` is projected onto the simplex, the largest first, and returns
 * how many there are. Those that are dropped later then lie near the end, where the factor is cheap to redo.
 */
function listSupport(point: usize, size: usize, members: usize): usize {
  let count = size, shift = -Infinity;
  for (let j: usize = 0; j < size; j++) store<u32>(members + (j << 2), j);
  for (let before: usize = 0; before != count;) {
    let total = 0.0;
    before = count;
    count = 0;
    for (let i: usize = 0; i < before; i++) {
      const j = memberAt(members, i), isKept = get(point, j) > shift;
      store<u32>(members + (count << 2), j);
      total += isKept ? get(point, j) : 0;
      count += usize(isKept);
    }
    if (shift == -Infinity) before = 0;
    shift = (total - 1) / f64(count);
    if (count == 0) return 0;
  }
  for (let i: usize = 1; i < count; i++) {
    const j = memberAt(members, i), value = get(point, j);
    let place = i;
    for (; place > 0 && get(point, memberAt(members, place - 1)) < value; place--) {
      store<u32>(members + (place << 2), memberAt(members, place - 1));
    }
    store<u32>(members + (place << 2), j);
  }
  return count;
}

/**
 * Minimises xᵀGx − 2bᵀx over the simplex, starting from the projection of `guess`. `stiffness` · 11ᵀ is added to G for
 * the Cholesky factor. Stores the gap, and returns the number of steps, or 0 where it gives up.
 */
function solveOnFaces(
  gram: usize,
  target: usize,
  guess: usize,
  size: usize,
  stiffness: f64,
  scale: f64,
  scratch: usize,
  weights: usize,
  gapAt: usize,
): i32 {
  const stride = size << 3, members = scratch, ofTarget = scratch + stride, ofOnes = ofTarget + stride;
  const free = ofOnes + stride, slopes = free + stride, inverses = slopes + stride, factor = inverses + stride;
  let count = listSupport(guess, size, members), factored: usize = 0;
  // With most coordinates free, factoring the fixed ones is quicker.
  if (count == 0 || (count > 24 && 3 * count > 2 * size)) return 0;

  for (let step = 1; step <= MAX_STEPS; step++) {
    for (; factored < count; factored++) {
      const j = memberAt(members, factored), source = gram + j * stride, row = factor + factored * stride;
      for (let i: usize = 0; i < factored; i++) {
        const entry = get(source, memberAt(members, i)) + stiffness;
        put(row, i, (entry - inner(row, factor + i * stride, i)) * get(inverses, i));
      }
      const square = get(source, j) + stiffness - inner(row, row, factored);
      if (!(square > 1e-9 * scale)) return 0;
      const inverse = 1 / sqrt(square);
      put(inverses, factored, inverse);
      put(ofTarget, factored, (get(target, j) - inner(row, ofTarget, factored)) * inverse);
      put(ofOnes, factored, (1 - inner(row, ofOnes, factored)) * inverse);
    }
    // The minimiser on the face: the multiplier that makes it sum to 1, and then back substitution.
    memory.copy(free, ofTarget, count << 3);
    addMultiple(free, (1 - inner(ofOnes, ofTarget, count)) / inner(ofOnes, ofOnes, count), ofOnes, count);
    for (let i = count; i-- > 0;) {
      const value = get(free, i) * get(inverses, i);
      put(free, i, value);
      addMultiple(free, -value, factor + i * stride, i);
    }

    let kept: usize = 0, total = 0.0;
    for (let i: usize = 0; i < count; i++) {
      if (get(free, i) > 0) store<u32>(members + (kept++ << 2), memberAt(members, i));
      else factored = min(factored, i);
      total += get(free, i);
    }
    if (kept == 0) return 0;
    if (kept < count) {
      count = kept;
      continue;
    }

    for (let j: usize = 0; j < size; j++) {
      put(slopes, j, -get(target, j));
      put(weights, j, 0);
    }
    for (let i: usize = 0; i < count; i++) {
      const j = memberAt(members, i), weight = get(free, i) / total;
      put(weights, j, weight);
      addMultiple(slopes, weight, gram + j * stride, size);
    }
    const level = inner(weights, slopes, size), bar = level - RELEASE_TOLERANCE * scale;
    let lowest: usize = 0;
    for (let j: usize = 0; j < size; j++) {
      if (get(slopes, j) < get(slopes, lowest)) lowest = j;
    }
    const boldBar = bar + BOLD_SHARE * min(get(slopes, lowest) - bar, 0);
    for (let j: usize = 0; j < size && step <= BOLD_STEPS; j++) {
      if (get(slopes, j) < boldBar && get(weights, j) == 0) store<u32>(members + (count++ << 2), j);
    }
    const gap = max(2 * (level - get(slopes, lowest)), 0);
    if (count == kept && get(slopes, lowest) < bar && get(weights, lowest) == 0) {
      store<u32>(members + (count++ << 2), lowest);
    }
    if (count > kept) continue;
    store<f64>(gapAt, gap);
    return gap <= GAP_TOLERANCE * scale ? step : 0;
  }
  return 0;
}

/**
 * Solves the points from `from` up to `to`, as `solvers/mixtures.ts` poses them, and sets `converged` for those that it
 * can. The affine minimiser is `affineCenter` + `response` · b. `scratch` holds size · (size + 8) + cols numbers.
 */
export function mixPoints(
  points: usize,
  cols: usize,
  center: usize,
  spokes: usize,
  gram: usize,
  response: usize,
  affineCenter: usize,
  size: usize,
  unit: f64,
  weights: usize,
  gaps: usize,
  iterations: usize,
  converged: usize,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = size << 3, offset = scratch, target = offset + (cols << 3), guess = target + stride;
  let trace = 0.0;
  for (let j: usize = 0; j < size; j++) trace += get(gram, j * size + j);
  const mean = trace / f64(size);
  for (let point = from; point < to; point++) {
    memory.copy(offset, points + (point * cols << 3), cols << 3);
    addMultiple(offset, -1, center, cols);
    multiplyDense(spokes, cols, offset, target, 0, size);
    multiplyDense(response, size, target, guess, 0, size);
    addMultiple(guess, 1, affineCenter, size);
    let scale = mean;
    for (let j: usize = 0; j < size; j++) scale = max(scale, abs(get(target, j)));
    const own = weights + point * stride, gapAt = gaps + (point << 3);
    const steps = solveOnFaces(gram, target, guess, size, mean / f64(size), scale, guess + stride, own, gapAt);
    put(gaps, point, get(gaps, point) * unit);
    put(iterations, point, steps);
    put(converged, point, f64(steps > 0));
  }
}
