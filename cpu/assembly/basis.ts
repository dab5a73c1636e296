// AssemblyScript: products with a tall block of f32 columns. `width` is a multiple of 16, and each 16 columns are a
// panel of their own, row after row, `panelBytes` from the next. A sparse product jumps about among the rows, and one
// panel stays in the caches where the whole block would not.

/** The bytes of a row of a panel. */
const LINE: usize = 64;

function addProduct(total: v128, a: v128, b: v128): v128 {
  return f32x4.relaxed_madd(b, a, total);
}

/** Copies the rows from `from` up to `to` between whole rows and panels, in either direction. */
export function copyPanels(
  whole: usize,
  block: usize,
  panelBytes: usize,
  width: usize,
  isToPanels: bool,
  from: usize,
  to: usize,
): void {
  for (let row = from, inWhole = whole + (from * width << 2); row < to; row++) {
    for (let panel: usize = 0; panel < width >> 4; panel++, inWhole += LINE) {
      const inPanel = block + panel * panelBytes + row * LINE;
      const source = isToPanels ? inWhole : inPanel, target = isToPanels ? inPanel : inWhole;
      for (let byte: usize = 0; byte < LINE; byte += 16) v128.store(target + byte, v128.load(source + byte));
    }
  }
}

function setLine(target: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(target, a);
  v128.store(target, b, 16);
  v128.store(target, c, 32);
  v128.store(target, d, 48);
}

/**
 * out[row] = matrix[row] · block + (factors[row] + shift) · own[row], for compressed sparse rows. With `own` 0, the
 * second term is left out, and with `factors` 0 so are they. `own` and `out` have panels of one size.
 *
 * Two panels share each load of an entry. `from` and `to` count through the `rows` for one such pair after another.
 */
export function multiplyBlock(
  offsets: usize,
  indices: usize,
  values: usize,
  rows: usize,
  panels: usize,
  block: usize,
  blockPanelBytes: usize,
  factors: usize,
  shift: f32,
  own: usize,
  out: usize,
  outPanelBytes: usize,
  from: usize,
  to: usize,
): void {
  for (let left = to - from, panel = (from / rows) << 1, row = from % rows; left > 0; left--) {
    const place = panel * outPanelBytes + row * LINE,
      lines = block + panel * blockPanelBytes,
      isPair = panel + 1 < panels;
    let sum0 = f32x4.splat(0),
      sum1 = sum0,
      sum2 = sum0,
      sum3 = sum0,
      sum4 = sum0,
      sum5 = sum0,
      sum6 = sum0,
      sum7 = sum0;
    if (own != 0) {
      const factor = f32x4.splat(factors != 0 ? load<f32>(factors + (row << 2)) + shift : shift);
      const first = own + place, second = isPair ? first + outPanelBytes : first;
      sum0 = f32x4.mul(factor, v128.load(first));
      sum1 = f32x4.mul(factor, v128.load(first, 16));
      sum2 = f32x4.mul(factor, v128.load(first, 32));
      sum3 = f32x4.mul(factor, v128.load(first, 48));
      sum4 = f32x4.mul(factor, v128.load(second));
      sum5 = f32x4.mul(factor, v128.load(second, 16));
      sum6 = f32x4.mul(factor, v128.load(second, 32));
      sum7 = f32x4.mul(factor, v128.load(second, 48));
    }
    const last = <usize> load<u32>(offsets + (row << 2), 4) << 2;
    for (let entry = <usize> load<u32>(offsets + (row << 2)) << 2; entry < last; entry += 4) {
      const value = v128.load32_splat(values + entry), first = lines + load<u32>(indices + entry) * LINE;
      sum0 = addProduct(sum0, value, v128.load(first));
      sum1 = addProduct(sum1, value, v128.load(first, 16));
      sum2 = addProduct(sum2, value, v128.load(first, 32));
      sum3 = addProduct(sum3, value, v128.load(first, 48));
      if (!isPair) continue;
      const second = first + blockPanelBytes;
      sum4 = addProduct(sum4, value, v128.load(second));
      sum5 = addProduct(sum5, value, v128.load(second, 16));
      sum6 = addProduct(sum6, value, v128.load(second, 32));
      sum7 = addProduct(sum7, value, v128.load(second, 48));
    }
    setLine(out + place, sum0, sum1, sum2, sum3);
    if (isPair) setLine(out + place + outPanelBytes, sum4, sum5, sum6, sum7);
    if (++row < rows) continue;
    row = 0;
    panel += 2;
  }
}

/** Where a column starts, in the first row of its panel. */
function columnAt(block: usize, panelBytes: usize, col: usize): usize {
  return block + (col >> 4) * panelBytes + ((col & 15) << 2);
}

function addPair(target: usize, low: v128, high: v128): void {
  v128.store(target, f32x4.add(v128.load(target), low));
  v128.store(target, f32x4.add(v128.load(target, 16), high), 16);
}

/** Adds aᵀ · b to a patch of `out`, for 4 columns of a and 8 of b, over `depth` rows. Steps are in bytes. */
function addPatch(a: usize, aStep: usize, b: usize, bStep: usize, depth: usize, out: usize, stride: usize): void {
  let low0 = f32x4.splat(0), low1 = low0, low2 = low0, low3 = low0;
  let high0 = low0, high1 = low0, high2 = low0, high3 = low0;
  for (const end = b + depth * bStep; b < end; a += aStep, b += bStep) {
    const low = v128.load(b), high = v128.load(b, 16), four = v128.load(a);
    let factor = f32x4.shuffle(four, four, 0, 0, 0, 0);
    low0 = addProduct(low0, factor, low);
    high0 = addProduct(high0, factor, high);
    factor = f32x4.shuffle(four, four, 1, 1, 1, 1);
    low1 = addProduct(low1, factor, low);
    high1 = addProduct(high1, factor, high);
    factor = f32x4.shuffle(four, four, 2, 2, 2, 2);
    low2 = addProduct(low2, factor, low);
    high2 = addProduct(high2, factor, high);
    factor = f32x4.shuffle(four, four, 3, 3, 3, 3);
    low3 = addProduct(low3, factor, low);
    high3 = addProduct(high3, factor, high);
  }
  addPair(out, low0, high0);
  addPair(out + stride, low1, high1);
  addPair(out + 2 * stride, low2, high2);
  addPair(out + 3 * stride, low3, high3);
}

/** out = aᵀ · b over the rows from `from` up to `to`. Only the entries on and above the diagonal are sure to be set. */
export function gramOfRows(
  a: usize,
  b: usize,
  panelBytes: usize,
  width: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  memory.fill(out, 0, width * stride);
  // Few enough rows at a time to stay in the cache.
  for (let first = from; first < to; first += 64) {
    const start = first * LINE, depth = min<usize>(64, to - first);
    for (let i: usize = 0; i < width; i += 4) {
      for (let j = i & ~7; j < width; j += 8) {
        const patch = out + i * stride + (j << 2);
        addPatch(
          columnAt(a, panelBytes, i) + start,
          LINE,
          columnAt(b, panelBytes, j) + start,
          LINE,
          depth,
          patch,
          stride,
        );
      }
    }
  }
}

/**
 * out = block · mixes, for the groups of four rows from `from` up to `to`. With `isUpper`, `mixes` is zero below its
 * diagonal. `scratch` holds four rows.
 */
export function combineRows(
  block: usize,
  panelBytes: usize,
  mixes: usize,
  isUpper: bool,
  width: usize,
  out: usize,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let start = 4 * from * LINE; start < 4 * to * LINE; start += 4 * LINE) {
    // Transposed, so that one load has a number of each row.
    for (let col: usize = 0; col < width; col += 4) {
      const source = columnAt(block, panelBytes, col) + start, target = scratch + (col << 4);
      const a = v128.load(source), b = v128.load(source, 64), c = v128.load(source, 128), d = v128.load(source, 192);
      const ab = f32x4.shuffle(a, b, 0, 4, 1, 5), abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7);
      const cd = f32x4.shuffle(c, d, 0, 4, 1, 5), cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7);
      v128.store(target, f32x4.shuffle(ab, cd, 0, 1, 4, 5));
      v128.store(target, f32x4.shuffle(ab, cd, 2, 3, 6, 7), 16);
      v128.store(target, f32x4.shuffle(abHigh, cdHigh, 0, 1, 4, 5), 32);
      v128.store(target, f32x4.shuffle(abHigh, cdHigh, 2, 3, 6, 7), 48);
    }
    for (let col: usize = 0; col < width; col += 8) {
      const patch = columnAt(out, panelBytes, col) + start;
      if ((col & 15) == 0) memory.fill(patch, 0, 4 * LINE);
      addPatch(scratch, 16, mixes + (col << 2), stride, isUpper ? col + 8 : width, patch, LINE);
    }
  }
}
