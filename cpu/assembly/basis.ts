// AssemblyScript: products with a tall block of f32 columns, stored row after row. `width` is a multiple of 16.

function addProduct(total: v128, a: v128, b: v128): v128 {
  return f32x4.add(total, f32x4.mul(a, b));
}

/**
 * out[row] = matrix[row] · block + factors[row] · own[row], for compressed sparse rows. Sixteen columns at a time are
 * summed in registers. With `factors` 0, the second term is left out.
 */
export function multiplyBlock(
  offsets: usize,
  indices: usize,
  values: usize,
  block: usize,
  factors: usize,
  own: usize,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let row = from; row < to; row++) {
    const first = <usize> load<u32>(offsets + (row << 2)) << 2, last = <usize> load<u32>(offsets + (row << 2), 4) << 2;
    for (let byte: usize = 0; byte < stride; byte += 64) {
      let sum0 = f32x4.splat(0), sum1 = sum0, sum2 = sum0, sum3 = sum0;
      if (factors != 0) {
        const factor = v128.load32_splat(factors + (row << 2)), source = own + row * stride + byte;
        sum0 = f32x4.mul(factor, v128.load(source));
        sum1 = f32x4.mul(factor, v128.load(source, 16));
        sum2 = f32x4.mul(factor, v128.load(source, 32));
        sum3 = f32x4.mul(factor, v128.load(source, 48));
      }
      const panel = block + byte;
      for (let entry = first; entry < last; entry += 4) {
        const value = v128.load32_splat(values + entry), source = panel + load<u32>(indices + entry) * stride;
        sum0 = addProduct(sum0, value, v128.load(source));
        sum1 = addProduct(sum1, value, v128.load(source, 16));
        sum2 = addProduct(sum2, value, v128.load(source, 32));
        sum3 = addProduct(sum3, value, v128.load(source, 48));
      }
      const target = out + row * stride + byte;
      v128.store(target, sum0);
      v128.store(target, sum1, 16);
      v128.store(target, sum2, 32);
      v128.store(target, sum3, 48);
    }
  }
}

function addPair(target: usize, low: v128, high: v128): void {
  v128.store(target, f32x4.add(v128.load(target), low));
  v128.store(target, f32x4.add(v128.load(target, 16), high), 16);
}

/** Adds a · b to a patch of 4 rows by 8 columns. Steps are in bytes, and the rows of b and out are `stride` apart. */
function addPatch(a: usize, aDown: usize, aAlong: usize, b: usize, depth: usize, stride: usize, out: usize): void {
  let low0 = f32x4.splat(0), low1 = low0, low2 = low0, low3 = low0;
  let high0 = low0, high1 = low0, high2 = low0, high3 = low0;
  const twoDown = 2 * aDown, threeDown = 3 * aDown;
  for (const end = b + depth * stride; b < end; a += aAlong, b += stride) {
    const low = v128.load(b), high = v128.load(b, 16);
    let factor = v128.load32_splat(a);
    low0 = addProduct(low0, factor, low);
    high0 = addProduct(high0, factor, high);
    factor = v128.load32_splat(a + aDown);
    low1 = addProduct(low1, factor, low);
    high1 = addProduct(high1, factor, high);
    factor = v128.load32_splat(a + twoDown);
    low2 = addProduct(low2, factor, low);
    high2 = addProduct(high2, factor, high);
    factor = v128.load32_splat(a + threeDown);
    low3 = addProduct(low3, factor, low);
    high3 = addProduct(high3, factor, high);
  }
  addPair(out, low0, high0);
  addPair(out + stride, low1, high1);
  addPair(out + 2 * stride, low2, high2);
  addPair(out + 3 * stride, low3, high3);
}

/** out = aᵀ · b over the rows from `from` up to `to`. Only the entries on and above the diagonal are sure to be set. */
export function gramOfRows(a: usize, b: usize, width: usize, out: usize, from: usize, to: usize): void {
  const stride = width << 2;
  memory.fill(out, 0, width * stride);
  // Few enough rows at a time to stay in the cache.
  for (let first = from; first < to; first += 64) {
    const start = first * stride, depth = min<usize>(64, to - first);
    for (let i: usize = 0; i < width; i += 4) {
      for (let byte = (i & ~7) << 2; byte < stride; byte += 32) {
        addPatch(a + start + (i << 2), 4, stride, b + start + byte, depth, stride, out + i * stride + byte);
      }
    }
  }
}

/**
 * out = block · mixes, for the groups of four rows from `from` up to `to`. With `isUpper`, `mixes` is zero below its
 * diagonal.
 */
export function combineRows(
  block: usize,
  mixes: usize,
  isUpper: bool,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let start = 4 * from * stride; start < 4 * to * stride; start += 4 * stride) {
    memory.fill(out + start, 0, 4 * stride);
    for (let byte: usize = 0; byte < stride; byte += 32) {
      addPatch(block + start, stride, 4, mixes + byte, isUpper ? (byte >> 2) + 8 : width, stride, out + start + byte);
    }
  }
}
