// AssemblyScript: from UTF-8 to tokens.
//
// A table has a slot of 16 bytes for each run, which ends with the run's number. A short run is in the slot itself, so one
// comparison finds it. For a long one the slot has its length, its hash, and where it is among the spellings.
import type { Ints } from "./arrays";
import {
  AFTER_HYPHEN,
  AT,
  DIGIT,
  FLAG_BITS,
  FLAGS,
  FOLLOWS,
  GAP,
  INNER,
  LETTER,
  NEXT_FLAGS,
  RUNS,
  SEEDS,
  SPELT,
  SURPLUS,
  TOKENS,
  UNSPACED_LETTER,
} from "./token_bits";

/** A longer run is a key, a hash or an attachment. */
const MAX_RUN: usize = 80;
const SHORT_BYTES: usize = 12;
/** Starts the slot of a long run. UTF-8 has no such byte. */
const LONG = 0xff;

function isBetween(bytes: v128, first: i8, last: i8): v128 {
  return i8x16.le_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(last - first));
}

function sizeAt(at: usize): usize {
  return max(clz(~(<u32> load<u8>(at) << 24)), 1);
}

function codeAt(at: usize): i32 {
  let code = <i32> load<u8>(at);
  if (code < 0x80) return code;
  const size = inline.always(sizeAt(at));
  code &= 0x7f >> <i32> size;
  for (let next: usize = 1; next < size; next++) code = code << 6 | load<u8>(at + next) & 0x3f;
  return code;
}

function seedOf(state: Ints, which: usize): u64 {
  return load<u64>(changetype<usize>(state) + (which << 3), 4 * SEEDS);
}

/** Multiply-shift hashing of a slot's first twelve bytes. */
function placeOf(key: v128, seed0: u64, seed1: u64, seed2: u64): usize {
  const sum = seed0 * <u32> i32x4.extract_lane(key, 0) + seed1 * <u32> i32x4.extract_lane(key, 1) +
    seed2 * <u32> i32x4.extract_lane(key, 2);
  return <usize> ((sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

function keyOfLong(start: usize, length: usize, seed: u64): v128 {
  let hash = seed;
  for (let at: usize = 0; at < length; at += 4) {
    hash = ((hash ^ hash >> 32) + load<u32>(start + min(at, length - 4))) * (seed | 1);
  }
  return i32x4(LONG | <i32> length << 8, <i32> (hash >> 32), 0, 0);
}

/** For twelve bytes or more. */
function isSame(a: usize, b: usize, length: usize): bool {
  for (let at: usize = 0; at < length; at += 8) {
    const from = min(at, length - 8);
    if (load<u64>(a + from) != load<u64>(b + from)) return false;
  }
  return true;
}

/**
 * Scans the folded text in `bytes`, from where `state` says up to `length`, where a zero follows. ASCII's capitals are
 * folded here. `traits` has a byte for each code point: its kind, and above that the flags that it sets. A new run is
 * added to `spellings`, with a line break. The caller leaves room for all that could be added.
 *
 * Returns −1 at the end. Otherwise it has stopped for the code point that it returns: one that has no traits yet, or a
 * letter of a script without spaces.
 */
export function scanRuns(
  state: Ints,
  bytes: usize,
  length: usize,
  traits: usize,
  tokens: Ints,
  slots: usize,
  slotBytes: usize,
  spellings: usize,
): i32 {
  const end = bytes + length, mask = slotBytes - 16;
  const seed0 = seedOf(state, 0), seed1 = seedOf(state, 1), seed2 = seedOf(state, 2);
  let start = bytes + state[AT], surplus = <usize> state[SURPLUS], flags = state[NEXT_FLAGS], used = state[TOKENS];
  let wanted = -1;
  for (let at = start == bytes ? bytes : end; at < end; at += 16) {
    const some = v128.load(at);
    v128.store(at, v128.or(some, v128.and(isBetween(some, 0x41, 0x5a), i8x16.splat(0x20))));
  }
  while (start < end) {
    let at = start, extra: usize = 0, hasLetter = false, code = 0, trait = 0;
    while (true) {
      const letters = ctz(~i8x16.bitmask(isBetween(v128.load(at), 0x61, 0x7a)));
      at += letters;
      hasLetter = hasLetter | letters > 0;
      code = inline.always(codeAt(at));
      trait = load<u8>(traits + code);
      const kind = trait & 7;
      if (kind >= UNSPACED_LETTER || kind == 0 || (kind > DIGIT && at == start)) break;
      const size = inline.always(sizeAt(at));
      if (kind == INNER) {
        const next = inline.always(codeAt(at + size)), ofNext = <i32> load<u8>(traits + next);
        if (ofNext == 0) code = next, trait = 0;
        if (ofNext != LETTER) break;
      }
      hasLetter = hasLetter | kind == LETTER;
      at += size;
      extra += size - 1 - (size >> 2);
    }
    if (trait == 0) {
      wanted = code;
      break;
    }

    const size = at - start;
    if (hasLetter && size - extra <= MAX_RUN) {
      const isShort = size <= SHORT_BYTES, compared = isShort ? 7 : 3;
      const isInRun = i8x16.lt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8> size));
      const key = isShort ? v128.and(v128.load(start), isInRun) : keyOfLong(start, size, seed0);
      let run = 0;
      for (let place = inline.always(placeOf(key, seed0, seed1, seed2));; place += 16) {
        const slot = slots + (place & mask), held = v128.load(slot);
        run = i32x4.extract_lane(held, 3);
        if ((i32x4.bitmask(i32x4.eq(held, key)) & compared) == compared) {
          if (isShort || isSame(start, spellings + i32x4.extract_lane(held, 2), size)) break;
        } else if (i32x4.extract_lane(held, 0) == 0) {
          const spelt = state[SPELT];
          run = state[RUNS];
          v128.store(slot, i32x4.replace_lane(isShort ? key : i32x4.replace_lane(key, 2, spelt), 3, run));
          for (let from: usize = 0; from < size; from += 16) {
            v128.store(spellings + spelt + from, v128.load(start + from));
          }
          store<u8>(spellings + spelt + size, 10);
          state[SPELT] = spelt + <i32> size + 1;
          state[RUNS] = run + 1;
          break;
        }
      }
      tokens[used++] = run << FLAG_BITS | flags;
      flags = FOLLOWS;
    } else if (size > 0) flags &= ~FOLLOWS;

    start = at;
    surplus += extra;
    if ((trait & 7) == UNSPACED_LETTER) {
      wanted = code;
      break;
    }
    flags = flags & ((trait & 7) == GAP ? FLAGS : ~FOLLOWS) & ~AFTER_HYPHEN | trait >> 3;
    if (code < 0x80) start++;
    else {
      const size = inline.always(sizeAt(at));
      start += size;
      surplus += size - 1 - (size >> 2);
    }
  }
  state[AT] = <i32> (start - bytes);
  state[SURPLUS] = <i32> surplus;
  state[NEXT_FLAGS] = flags;
  state[TOKENS] = used;
  return wanted;
}

/** Moves the runs of a table into an empty one. */
export function moveRuns(state: Ints, old: usize, oldBytes: usize, slots: usize, slotBytes: usize): void {
  const mask = slotBytes - 16;
  for (let from = old; from < old + oldBytes; from += 16) {
    const held = v128.load(from);
    if (load<u8>(from) == 0) continue;
    const key = load<u8>(from) == LONG ? i32x4.replace_lane(held, 2, 0) : held;
    let place = placeOf(key, seedOf(state, 0), seedOf(state, 1), seedOf(state, 2));
    while (load<u8>(slots + (place & mask)) != 0) place += 16;
    v128.store(slots + (place & mask), held);
  }
}
