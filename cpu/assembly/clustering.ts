// AssemblyScript: the cluster pass that `solvers/refinement/pass.ts` defines, in f32. Rows of topics are `width` long, a
// multiple of four, and are padded with zeros. Each entry has byte offsets into them.

/** A row's products only grow. Once one passes this, all are divided by it. */
const HIGHEST: f32 = 1e20;
/** Arithmetic on much smaller numbers than these is slow, and they change nothing. */
const LEAST_PRODUCT: f32 = 1e-30;
const LEAST_CHANCE: f32 = 1e-12;

function sumOfRow(row: usize, stride: usize): f32 {
  let sums = f32x4.splat(0);
  for (let byte: usize = 0; byte < stride; byte += 16) sums = f32x4.add(sums, v128.load(row + byte));
  const pairs = f32x4.add(sums, f32x4.shuffle(sums, sums, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

/** Turns C into C / P, in place, and writes each column's Σ C into `totals`. */
export function liftColumns(inputs: usize, totals: usize, scales: usize, width: usize, from: usize, to: usize): void {
  const stride = width << 2;
  for (let at = from * stride; at < to * stride; at += stride) {
    store<f32>(totals + at / width, sumOfRow(inputs + at, stride));
    for (let byte: usize = 0; byte < stride; byte += 16) {
      v128.store(inputs + at + byte, f32x4.mul(v128.load(inputs + at + byte), v128.load(scales + byte)));
    }
  }
}

/** Sets `votes` to M / length / P, and starts the products, in `sums`, from the prior. */
export function startProducts(
  sums: usize,
  lengths: usize,
  votes: usize,
  rowPrior: usize,
  scales: usize,
  width: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let row = from, cell = from * stride; row < to; row++) {
    const length = load<f32>(lengths + (row << 2)), factor = f32x4.splat(length > 0 ? 1 / length : 0);
    for (let byte: usize = 0; byte < stride; byte += 16, cell += 16) {
      v128.store(votes + cell, f32x4.mul(f32x4.mul(v128.load(sums + cell), factor), v128.load(scales + byte)));
      v128.store(sums + cell, v128.load(rowPrior + byte));
    }
  }
}

/** Multiplies each entry's row of `products` by 1 + trust · min(a, 1)² · lift. `floors` is colPrior / P. */
export function multiplyLifts(
  rows: usize,
  cols: usize,
  values: usize,
  votes: usize,
  colInputs: usize,
  colTotals: usize,
  products: usize,
  floors: usize,
  leastTotal: f32,
  leaveOut: f32,
  trust: f32,
  width: usize,
  _scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2, one = f32x4.splat(1);
  for (let entry = from << 2; entry < to << 2; entry += 4) {
    const rowAt = load<u32>(rows + entry), colAt = load<u32>(cols + entry), value = load<f32>(values + entry);
    const own = leaveOut * value, part = min<f32>(value, 1);
    const vote = votes + rowAt, col = colInputs + colAt, product = products + rowAt, weight = f32x4.splat(own);
    const factor = f32x4.splat(trust * part * part / max<f32>(load<f32>(colTotals + colAt / width) - own, leastTotal));
    let highest = one;
    for (let byte: usize = 0; byte < stride; byte += 16) {
      const others = f32x4.relaxed_nmadd(weight, v128.load(vote + byte), v128.load(col + byte));
      const term = f32x4.relaxed_madd(f32x4.pmax(others, v128.load(floors + byte)), factor, one);
      const next = f32x4.mul(v128.load(product + byte), term);
      v128.store(product + byte, next);
      highest = f32x4.pmax(highest, next);
    }
    if (v128.any_true(f32x4.gt(highest, f32x4.splat(HIGHEST)))) shrink(product, stride);
  }
}

function shrink(row: usize, stride: usize): void {
  const least = f32x4.splat(LEAST_PRODUCT * HIGHEST);
  for (let at = row; at < row + stride; at += 16) {
    v128.store(at, f32x4.mul(f32x4.pmax(v128.load(at), least), f32x4.splat(1 / HIGHEST)));
  }
}

/** Turns the products in `sums` into `chances`, and into M. */
export function finishProducts(
  sums: usize,
  lengths: usize,
  chances: usize,
  width: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let row = from, cell = from * stride; row < to; row++) {
    const total = sumOfRow(sums + cell, stride), length = v128.load32_splat(lengths + (row << 2));
    const factor = f32x4.splat(1 / total), least = f32x4.splat(LEAST_CHANCE * total);
    for (const end = cell + stride; cell < end; cell += 16) {
      const product = v128.load(sums + cell), chance = f32x4.mul(v128.and(product, f32x4.gt(product, least)), factor);
      v128.store(chances + cell, chance);
      v128.store(sums + cell, f32x4.mul(chance, length));
    }
  }
}

/** Adds each entry, divided by its row's chances, to N. */
export function spreadChances(
  rows: usize,
  cols: usize,
  values: usize,
  chances: usize,
  colSums: usize,
  width: usize,
  _scratch: usize,
  from: usize,
  to: usize,
): void {
  const stride = width << 2;
  for (let entry = from << 2; entry < to << 2; entry += 4) {
    const row = chances + load<u32>(rows + entry), col = colSums + load<u32>(cols + entry);
    const value = v128.load32_splat(values + entry);
    for (let byte: usize = 0; byte < stride; byte += 16) {
      v128.store(col + byte, f32x4.relaxed_madd(value, v128.load(row + byte), v128.load(col + byte)));
    }
  }
}
