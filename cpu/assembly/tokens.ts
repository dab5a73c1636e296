// AssemblyScript: passes over the tokens of some documents. `ends` has where each document's tokens end. A kernel that
// finds things writes up to `room` numbers to `out`, and returns how many there are in all.
import type { Ints } from "./arrays";
import { FLAG_BITS, FLAGS, REMOVED } from "./token_bits";

/** A token's number is above its lowest `shift` bits. */
export function tallyTokens(tokens: Ints, length: i32, shift: i32, counts: Ints): void {
  for (let at = 0; at < length; at++) counts[tokens[at] >> shift] += 1;
}

/** Finds the places of the tokens that have all of `flags`, and whose runs are marked in `isWanted`, if that is given. */
export function findTokens(tokens: Ints, length: i32, flags: i32, isWanted: usize, out: Ints, room: i32): i32 {
  let found = 0;
  for (let at = 0; at < length; at++) {
    if ((tokens[at] & flags) != flags || (isWanted && !load<u8>(isWanted + (tokens[at] >> FLAG_BITS)))) continue;
    if (found < room) out[found] = at;
    found++;
  }
  return found;
}

/** Closes up the tokens. With any `flags`, what came after a removed token gets those in place of its own. */
export function dropRemoved(tokens: Ints, ends: Ints, documents: i32, flags: i32): i32 {
  let kept = 0;
  for (let document = 0, at = 0, isAfter = false; document < documents; ends[document++] = kept) {
    for (const end = ends[document]; at < end; at++) {
      const token = tokens[at];
      if (token != REMOVED) tokens[kept++] = isAfter && flags ? token & ~FLAGS | flags : token;
      isAfter = token == REMOVED;
    }
  }
  return kept;
}

/**
 * Drops the runs whose set of bits in `stops` meets their document's in `languages`. Each other token becomes twice its
 * run's number in `forms`, plus 1 if it directly follows a token that is kept. The kernels below take such tokens.
 */
export function keepWords(tokens: Ints, ends: Ints, documents: i32, forms: Ints, stops: Ints, languages: Ints): i32 {
  let kept = 0;
  for (let document = 0, at = 0; document < documents; ends[document++] = kept) {
    for (let end = ends[document], own = languages[document], isKept = 0; at < end; at++) {
      // No branch, since stop words come too irregularly to predict: a dropped token is written over by the next.
      const token = tokens[at];
      tokens[kept] = 2 * forms[token >> FLAG_BITS] + (token & isKept);
      isKept = <i32> ((stops[token >> FLAG_BITS] & own) == 0);
      kept += isKept;
    }
  }
  return kept;
}

/**
 * Finds each pair of words that are neighbours at least `fewest` times, and that number. `words` is by form. The pairs are
 * sorted on their first word, into `seconds`, which needs no table of them all. `next` and `tally` are room for each word.
 */
export function countPairs(
  tokens: Ints,
  length: i32,
  words: Ints,
  frequencies: Ints,
  count: i32,
  fewest: i32,
  seconds: Ints,
  next: Ints,
  tally: Ints,
  out: Ints,
  room: i32,
): i32 {
  for (let word = 0, start = 0; word < count; start += frequencies[word++]) next[word] = start;
  for (let at = 1; at < length; at++) {
    // With no branch: a word that follows nothing is written over by the next.
    const first = words[tokens[at - 1] >> 1];
    seconds[next[first]] = words[tokens[at] >> 1];
    next[first] += tokens[at] & 1;
  }
  let found = 0;
  for (let first = 0, start = 0; first < count; start += frequencies[first++]) {
    const end = next[first];
    if (end - start < fewest) continue;
    for (let at = start; at < end; at++) tally[seconds[at]] += 1;
    for (let at = start; at < end; at++) {
      const second = seconds[at], times = tally[second];
      tally[second] = 0;
      if (times < fewest || (found += 3) > room) continue;
      out[found - 3] = first;
      out[found - 2] = second;
      out[found - 1] = times;
    }
  }
  return found;
}

/**
 * Finds the places of the tokens that may make a pair with the one before. `mates` has two numbers for each word, for the
 * words that it may come before and after, in which each of those sets the bit of its own number modulo 32.
 */
export function findPairs(tokens: Ints, length: i32, words: Ints, mates: Ints, out: Ints, room: i32): i32 {
  let found = 0;
  for (let at = 1; at < length; at++) {
    const first = words[tokens[at - 1] >> 1], second = words[tokens[at] >> 1];
    if ((tokens[at] & mates[2 * first] >> second & mates[2 * second + 1] >> first & 1) == 0) continue;
    if (found < room) out[found] = at;
    found++;
  }
  return found;
}

/** Lists the forms in the order in which they turn up, and returns how many there are. */
export function listForms(tokens: Ints, length: i32, isSeen: usize, out: Ints): i32 {
  let found = 0;
  for (let at = 0; at < length; at++) {
    const form = tokens[at] >> 1;
    if (load<u8>(isSeen + form)) continue;
    store<u8>(isSeen + form, 1);
    out[found++] = form;
  }
  return found;
}

/**
 * Counts the tokens from `start` on, as compressed sparse rows. `columns` is by form. `tally` has a zero for each of
 * `cols`, `marks` a bit for each, and `groups` and `tops` each a bit for every 32 of the level below. Reading the bits
 * back sorts a row.
 */
export function countRows(
  tokens: Ints,
  start: i32,
  ends: Ints,
  rows: i32,
  columns: Ints,
  cols: i32,
  tally: Ints,
  marks: Ints,
  groups: Ints,
  tops: Ints,
  offsets: Ints,
  indices: Ints,
  counts: Ints,
): i32 {
  let size = 0;
  for (let row = 0, at = start; row < rows; offsets[++row] = size) {
    for (const end = ends[row]; at < end; at++) {
      const col = columns[tokens[at] >> 1];
      tally[col] += 1;
      marks[col >> 5] |= 1 << col;
      groups[col >> 10] |= 1 << (col >> 5);
      tops[col >> 15] |= 1 << (col >> 10);
    }
    for (let top = 0; top <= cols >> 15; top++) {
      while (tops[top] != 0) {
        const group = top << 5 | ctz(tops[top]), mark = group << 5 | ctz(groups[group]);
        for (let bits = marks[mark]; bits != 0; bits &= bits - 1) {
          const col = mark << 5 | ctz(bits);
          indices[size] = col;
          counts[size++] = tally[col];
          tally[col] = 0;
        }
        marks[mark] = 0;
        groups[group] &= groups[group] - 1;
        if (groups[group] == 0) tops[top] &= tops[top] - 1;
      }
    }
  }
  return size;
}
