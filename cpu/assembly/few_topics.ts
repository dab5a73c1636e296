// AssemblyScript: a pass of `refinement.ts` in which each row keeps only a few topics, so that its work follows those and
// not the number of topics. A row's inputs are packed at its front. The same place in `lists` has a word for each, with the
// topic's byte offset in its low half. The high half of the first has the length of the list, in bytes.
import { COL_PRIOR, NEXT, ROW_BONUS, ROW_FLOOR, SCALE } from "./vectors";

/** Where `vectors` has the topic at a byte offset. */
function placeOf(vectors: usize, byte: usize): usize {
  return vectors + ((byte & ~15) << 2) + (byte & 15);
}

function addAt(target: usize, value: f32): void {
  store<f32>(target, load<f32>(target) + value);
}

/** As `prepareRows`, for the topics that reach `trace` of the row's length. */
export function listTopics(
  sums: usize,
  lengths: usize,
  inputs: usize,
  lists: usize,
  vectors: usize,
  discount: f32,
  trace: f32,
  topics: usize,
  width: usize,
  from: usize,
  to: usize,
): void {
  for (let row = from; row < to; row++) {
    const start = row * width << 2, length = load<f32>(lengths + (row << 2)), bar = f32x4.splat(trace * length);
    let next = start;
    for (let four: usize = 0, at = vectors; four < width << 2; four += 16, at += NEXT) {
      const bonus = f32x4.div(f32x4.mul(f32x4.splat(length), v128.load(at, ROW_BONUS)), v128.load(at, SCALE));
      let kept = i32x4.bitmask(f32x4.ge(f32x4.add(v128.load(sums + start + four), bonus), bar));
      for (; kept != 0; kept &= kept - 1) {
        const lane = <usize> ctz(kept) << 2, byte = four + lane;
        if (byte >= topics << 2) break;
        const given = load<f32>(at + lane, ROW_FLOOR) + length * load<f32>(at + lane, ROW_BONUS);
        const count = max<f32>(load<f32>(sums + start + byte) - discount, 0);
        store<f32>(inputs + next, given + count * load<f32>(at + lane, SCALE));
        store<u32>(lists + next, byte);
        next += 4;
      }
      v128.store(sums + start + four, f32x4.splat(0));
    }
    store<u16>(lists + start, next - start, 2);
  }
}

/** As `shareEntries`, with a lane for each of up to four entries of one row. */
export function shareAmongListed(
  rows: usize,
  cols: usize,
  values: usize,
  rowInputs: usize,
  lists: usize,
  colInputs: usize,
  rowSums: usize,
  colSums: usize,
  vectors: usize,
  leaveOut: f32,
  scratch: usize,
  from: usize,
  to: usize,
): void {
  const toSums = colSums - colInputs;
  for (let entry = from; entry < to;) {
    const ofRows = v128.load(rows + (entry << 2)), rowAt = <usize> i32x4.extract_lane(ofRows, 0);
    const isInRange = i32x4.lt_s(i32x4(0, 1, 2, 3), i32x4.splat(<i32> (to - entry)));
    const isUsed = v128.and(isInRange, i32x4.eq(ofRows, i32x4.splat(<i32> rowAt)));
    // An unused lane repeats the first one's column, with no value.
    const given = v128.load(cols + (entry << 2)), counts = v128.and(v128.load(values + (entry << 2)), isUsed);
    const colsAt = v128.bitselect(given, i32x4.shuffle(given, given, 0, 0, 0, 0), isUsed);
    const col0 = colInputs + <usize> i32x4.extract_lane(colsAt, 0);
    const col1 = colInputs + <usize> i32x4.extract_lane(colsAt, 1);
    const col2 = colInputs + <usize> i32x4.extract_lane(colsAt, 2);
    const col3 = colInputs + <usize> i32x4.extract_lane(colsAt, 3);
    const list = lists + rowAt, inputs = rowInputs + rowAt, length = <usize> load<u16>(list, 2);
    entry += popcnt(i32x4.bitmask(isUsed));

    let totals = f32x4.splat(0);
    for (let at: usize = 0; at < length; at += 4) {
      const byte = <usize> load<u16>(list + at);
      let others = v128.load32_lane(col1 + byte, v128.load32_zero(col0 + byte), 1);
      others = v128.load32_lane(col3 + byte, v128.load32_lane(col2 + byte, others, 2), 3);
      v128.store(scratch + (at << 2), others);
      totals = f32x4.relaxed_madd(others, v128.load32_splat(inputs + at), totals);
    }
    const votes = f32x4.div(f32x4.splat(leaveOut), totals);
    totals = f32x4.splat(0);
    for (let at: usize = 0; at < length; at += 4) {
      const place = placeOf(vectors, load<u16>(list + at));
      const own = v128.load32_splat(inputs + at), others = v128.load(scratch + (at << 2));
      const vote = f32x4.mul(f32x4.mul(own, votes), others);
      const rest = f32x4.relaxed_nmadd(vote, v128.load32_splat(place, SCALE), own);
      const weights = f32x4.mul(
        f32x4.pmax(v128.load32_splat(place, ROW_FLOOR), rest),
        f32x4.pmax(v128.load32_splat(place, COL_PRIOR), f32x4.sub(others, vote)),
      );
      v128.store(scratch + (at << 2), weights);
      totals = f32x4.add(totals, weights);
    }
    const factors = f32x4.div(counts, totals);
    for (let at: usize = 0; at < length; at += 4) {
      const byte = <usize> load<u16>(list + at), shares = f32x4.mul(v128.load(scratch + (at << 2)), factors);
      const pairs = f32x4.add(shares, f32x4.shuffle(shares, shares, 2, 3, 0, 1));
      addAt(rowSums + rowAt + byte, f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
      if (colSums == 0) continue;
      addAt(col0 + toSums + byte, f32x4.extract_lane(shares, 0));
      addAt(col1 + toSums + byte, f32x4.extract_lane(shares, 1));
      addAt(col2 + toSums + byte, f32x4.extract_lane(shares, 2));
      addAt(col3 + toSums + byte, f32x4.extract_lane(shares, 3));
    }
  }
}
