// AssemblyScript: products with the rows of a matrix, in f64. As in every kernel, pointers are byte offsets into one
// shared memory and indices are u32. Each result is summed by one thread in a fixed order and without fused
// multiply-adds, so it has the same bits whichever thread or processor computes it.

function at(array: usize, index: usize): usize {
  return array + (index << 3);
}

function indexAt(array: usize, index: usize): usize {
  return load<u32>(array + (index << 2));
}

function addLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function addProduct(total: v128, a: v128, b: v128): v128 {
  return f64x2.add(total, f64x2.mul(a, b));
}

function dot(a: usize, b: usize, length: usize): f64 {
  let total = f64x2.splat(0);
  let i: usize = 0;
  for (; i + 1 < length; i += 2) total = addProduct(total, v128.load(at(a, i)), v128.load(at(b, i)));
  return i < length ? addLanes(total) + load<f64>(at(a, i)) * load<f64>(at(b, i)) : addLanes(total);
}

/** out[row] = matrix[row] · vector. Four rows share each load of the vector. */
export function multiplyDense(matrix: usize, cols: usize, vector: usize, out: usize, from: usize, to: usize): void {
  const stride = cols << 3;
  const paired = stride & ~15;
  let row = from;
  for (; row + 4 <= to; row += 4) {
    const row0 = matrix + row * stride, row1 = row0 + stride, row2 = row1 + stride, row3 = row2 + stride;
    let sum0 = f64x2.splat(0), sum1 = sum0, sum2 = sum0, sum3 = sum0;
    for (let byte: usize = 0; byte < paired; byte += 16) {
      const pair = v128.load(vector + byte);
      sum0 = addProduct(sum0, v128.load(row0 + byte), pair);
      sum1 = addProduct(sum1, v128.load(row1 + byte), pair);
      sum2 = addProduct(sum2, v128.load(row2 + byte), pair);
      sum3 = addProduct(sum3, v128.load(row3 + byte), pair);
    }
    let total0 = addLanes(sum0), total1 = addLanes(sum1), total2 = addLanes(sum2), total3 = addLanes(sum3);
    if (paired < stride) {
      const last = load<f64>(vector + paired);
      total0 += load<f64>(row0 + paired) * last;
      total1 += load<f64>(row1 + paired) * last;
      total2 += load<f64>(row2 + paired) * last;
      total3 += load<f64>(row3 + paired) * last;
    }
    store<f64>(at(out, row), total0);
    store<f64>(at(out, row + 1), total1);
    store<f64>(at(out, row + 2), total2);
    store<f64>(at(out, row + 3), total3);
  }
  for (; row < to; row++) store<f64>(at(out, row), dot(matrix + row * stride, vector, cols));
}

function gatherPair(vector: usize, indices: usize, entry: usize): v128 {
  const low = v128.load64_zero(at(vector, indexAt(indices, entry)));
  return v128.load64_lane(at(vector, indexAt(indices, entry + 1)), low, 1);
}

/** out[row] = matrix[row] · vector, for compressed sparse rows. */
export function multiplySparse(
  offsets: usize,
  indices: usize,
  values: usize,
  vector: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from; row < to; row++) {
    const end = indexAt(offsets, row + 1);
    let entry = indexAt(offsets, row);
    let even = f64x2.splat(0), odd = even;
    for (; entry + 4 <= end; entry += 4) {
      even = addProduct(even, v128.load(at(values, entry)), gatherPair(vector, indices, entry));
      odd = addProduct(odd, v128.load(at(values, entry), 16), gatherPair(vector, indices, entry + 2));
    }
    let total = addLanes(f64x2.add(even, odd));
    for (; entry < end; entry++) total += load<f64>(at(values, entry)) * load<f64>(at(vector, indexAt(indices, entry)));
    store<f64>(at(out, row), total);
  }
}

/** vector −= matrixᵀ · factors. Two rows share each load and store of the vector. */
export function subtractRows(matrix: usize, rows: usize, cols: usize, factors: usize, vector: usize): void {
  const stride = cols << 3;
  const paired = stride & ~15;
  for (let row: usize = 0; row < rows; row += 2) {
    const hasSecond = row + 1 < rows;
    const row0 = matrix + row * stride, row1 = hasSecond ? row0 + stride : row0;
    const factor0 = -load<f64>(at(factors, row)), factor1 = hasSecond ? -load<f64>(at(factors, row + 1)) : 0;
    const splat0 = f64x2.splat(factor0), splat1 = f64x2.splat(factor1);
    for (let byte: usize = 0; byte < paired; byte += 16) {
      const partial = addProduct(v128.load(vector + byte), splat0, v128.load(row0 + byte));
      v128.store(vector + byte, addProduct(partial, splat1, v128.load(row1 + byte)));
    }
    if (paired < stride) {
      const partial = load<f64>(vector + paired) + factor0 * load<f64>(row0 + paired);
      store<f64>(vector + paired, partial + factor1 * load<f64>(row1 + paired));
    }
  }
}

/** out[row] = the squared norm of matrix[row]. */
export function denseNorms(matrix: usize, cols: usize, out: usize, from: usize, to: usize): void {
  for (let row = from; row < to; row++) {
    const start = at(matrix, row * cols);
    store<f64>(at(out, row), dot(start, start, cols));
  }
}

/** The sum of squares of `array`, which it then zeroes. Reads up to a multiple of four entries. */
function drainAll(array: usize, length: usize): f64 {
  const zero = f64x2.splat(0);
  let even = zero, odd = zero;
  for (let i: usize = 0; i < length; i += 4) {
    const low = v128.load(at(array, i)), high = v128.load(at(array, i), 16);
    even = addProduct(even, low, low);
    odd = addProduct(odd, high, high);
    v128.store(at(array, i), zero);
    v128.store(at(array, i), zero, 16);
  }
  return addLanes(f64x2.add(even, odd));
}

function drainOne(slot: usize): f64 {
  const value = load<f64>(slot);
  store<f64>(slot, 0);
  return value * value;
}

/**
 * out[row] = the squared norm of that row of left · right − diag(diagonal). Each row is summed up in `scratch`, which
 * holds `cols` zeros, rounded up to a multiple of four, before and after.
 */
export function factoredNorms(
  leftOffsets: usize,
  leftIndices: usize,
  leftValues: usize,
  rightOffsets: usize,
  rightIndices: usize,
  rightValues: usize,
  diagonal: usize,
  cols: usize,
  scratch: usize,
  out: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from; row < to; row++) {
    const first = indexAt(leftOffsets, row), last = indexAt(leftOffsets, row + 1);
    let touched: usize = 0;
    store<f64>(at(scratch, row), -load<f64>(at(diagonal, row)));
    for (let outer = first; outer < last; outer++) {
      const middle = indexAt(leftIndices, outer), end = indexAt(rightOffsets, middle + 1);
      const factor = load<f64>(at(leftValues, outer));
      let inner = indexAt(rightOffsets, middle);
      touched += end - inner;
      for (; inner < end; inner++) {
        const slot = at(scratch, indexAt(rightIndices, inner));
        store<f64>(slot, load<f64>(slot) + factor * load<f64>(at(rightValues, inner)));
      }
    }

    // Sweeping all the columns is quicker per entry, but would make a very sparse matrix cost rows × cols.
    if (touched > cols >> 2) {
      store<f64>(at(out, row), drainAll(scratch, cols));
      continue;
    }
    let total = drainOne(at(scratch, row));
    for (let outer = first; outer < last; outer++) {
      const middle = indexAt(leftIndices, outer), end = indexAt(rightOffsets, middle + 1);
      for (let inner = indexAt(rightOffsets, middle); inner < end; inner++) {
        total += drainOne(at(scratch, indexAt(rightIndices, inner)));
      }
    }
    store<f64>(at(out, row), total);
  }
}
