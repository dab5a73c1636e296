// AssemblyScript: the largest inner products between rows of 16-bit whole numbers.

function addDot(total: v128, a: v128, b: v128): v128 {
  return i32x4.add(total, i32x4.dot_i16x8_s(a, b));
}

/** The sums of the lanes of four vectors. */
function sumLanes(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(i32x4.shuffle(c, d, 0, 4, 1, 5), i32x4.shuffle(c, d, 2, 6, 3, 7));
  return i32x4.add(i32x4.shuffle(ab, cd, 0, 1, 4, 5), i32x4.shuffle(ab, cd, 2, 3, 6, 7));
}

/** Puts a target in its place in the falling list from `first` up to `end`. Its number goes `apart` bytes further on. */
function offer(first: usize, end: usize, apart: usize, product: i32, target: usize): void {
  let place = end - 4;
  if (product <= load<i32>(place)) return;
  for (; place > first && load<i32>(place - 4) < product; place -= 4) {
    store<i32>(place, load<i32>(place - 4));
    store<u32>(place + apart, load<u32>(place + apart - 4));
  }
  store<i32>(place, product);
  store<u32>(place + apart, <u32> target);
}

function offerToFour(first: usize, listBytes: usize, apart: usize, four: v128, target: usize): void {
  offer(first, first + listBytes, apart, i32x4.extract_lane(four, 0), target);
  offer(first + listBytes, first + 2 * listBytes, apart, i32x4.extract_lane(four, 1), target);
  offer(first + 2 * listBytes, first + 3 * listBytes, apart, i32x4.extract_lane(four, 2), target);
  offer(first + 3 * listBytes, first + 4 * listBytes, apart, i32x4.extract_lane(four, 3), target);
}

/**
 * Offers every target to the lists of the groups of four points from `from` up to `to`. Four points meet two targets at a
 * time, so there must be room for one more target.
 */
export function findNearest(
  points: usize,
  targets: usize,
  targetRows: usize,
  rowBytes: usize,
  listBytes: usize,
  products: usize,
  numbers: usize,
  from: usize,
  to: usize,
): void {
  for (let group = from; group < to; group++) {
    const first = points + 4 * group * rowBytes, lists = products + 4 * group * listBytes;
    for (let target: usize = 0; target < targetRows; target += 2) {
      let a0 = i32x4.splat(0), a1 = a0, a2 = a0, a3 = a0, b0 = a0, b1 = a0, b2 = a0, b3 = a0;
      for (let at = first, other = targets + target * rowBytes; at < first + rowBytes; at += 16, other += 16) {
        const a = v128.load(other), b = v128.load(other + rowBytes);
        let point = v128.load(at);
        a0 = addDot(a0, point, a);
        b0 = addDot(b0, point, b);
        point = v128.load(at + rowBytes);
        a1 = addDot(a1, point, a);
        b1 = addDot(b1, point, b);
        point = v128.load(at + 2 * rowBytes);
        a2 = addDot(a2, point, a);
        b2 = addDot(b2, point, b);
        point = v128.load(at + 3 * rowBytes);
        a3 = addDot(a3, point, a);
        b3 = addDot(b3, point, b);
      }
      offerToFour(lists, listBytes, numbers - products, sumLanes(a0, a1, a2, a3), target);
      if (target + 1 < targetRows) {
        offerToFour(lists, listBytes, numbers - products, sumLanes(b0, b1, b2, b3), target + 1);
      }
    }
  }
}
