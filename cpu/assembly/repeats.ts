// AssemblyScript: hashes of stretches of tokens, by which repeated text is found. `hashes` has one for each run. Models
// keep some of these, so none may ever change.
import type { Ints } from "./arrays";
import { AFTER_COLON, FLAG_BITS, HASH_BASE, OPENS_LINE, OPENS_SENTENCE, SHINGLE } from "./token_bits";

/** Keeps the hash of a short line from that of a shingle. */
const LINE_SALT = 0x5bd1e995;
/** A first or last sentence of fewer words, such as "Works great", is too often an opinion. */
const FEWEST_WORDS = 3;
/** A first sentence that is more of its document than this is the subject. */
const BANNER_SHARE = 0.2;

function hashSpan(tokens: Ints, hashes: Ints, start: i32, end: i32): i32 {
  let hash = 0;
  for (let at = start; at < end; at++) hash = hash * HASH_BASE + hashes[tokens[at] >> FLAG_BITS];
  return hash;
}

export function hashDocuments(tokens: Ints, ends: Ints, documents: i32, hashes: Ints, out: Ints): void {
  for (let document = 0, start = 0; document < documents; start = ends[document++]) {
    out[document] = hashSpan(tokens, hashes, start, ends[document]);
  }
}

/**
 * For MinHash. Each document has `bins` numbers in `least`, a power of two, which are lowered to the least hash of three
 * words in each bin. `totals` gets the sum of all those hashes.
 */
export function findLeastHashes(
  tokens: Ints,
  ends: Ints,
  documents: i32,
  hashes: Ints,
  bins: i32,
  least: Ints,
  totals: Ints,
): void {
  for (let document = 0, start = 0; document < documents; start = ends[document++]) {
    let total = 0;
    for (let at = start, end = ends[document], first = 0, second = 0; at < end; at++) {
      const third = hashes[tokens[at] >> FLAG_BITS], hash = first * 0x2c1b3c6d + second * 0x297a2d39 + third;
      first = second;
      second = third;
      if (at < start + 2) continue;
      const bin = document * bins + (hash >> 4 & bins - 1);
      if (hash < least[bin]) least[bin] = hash;
      total += hash;
    }
    totals[document] = total;
  }
}

/** With `least` 0, counts a hash in the filter. Otherwise says whether it may have been counted that many times. */
function passes(hash: i32, filter: usize, mask: i32, least: i32): bool {
  const slot = filter + (hash & mask), count = <i32> load<u8>(slot);
  if (least == 0) store<u8>(slot, min(count + 1, 255));
  return least > 0 && count >= least;
}

function note(out: Ints, room: i32, found: i32, document: i32, from: i32, to: i32, hash: i32): i32 {
  if (found + 4 <= room) v128.store(changetype<usize>(out) + (found << 2), i32x4(document, from, to, hash));
  return found + 4;
}

/**
 * Finds the pieces of the `chosen` documents whose hashes pass a filter, each as its document, its two ends and its hash. A
 * piece that is shorter than a shingle is a line, the label or the value of a field, or the first or the last sentence.
 */
export function findPieces(
  tokens: Ints,
  ends: Ints,
  chosen: Ints,
  count: i32,
  hashes: Ints,
  filter: usize,
  mask: i32,
  least: i32,
  out: Ints,
  room: i32,
): i32 {
  let found = 0, leaving = 1;
  for (let word = 0; word < SHINGLE; word++) leaving *= HASH_BASE;
  for (let place = 0; place < count; place++) {
    const document = chosen[place], start = document > 0 ? ends[document - 1] : 0, end = ends[document];
    for (let at = start, hash = 0; at < end; at++) {
      hash = hash * HASH_BASE + hashes[tokens[at] >> FLAG_BITS];
      if (at - start >= SHINGLE) hash -= leaving * hashes[tokens[at - SHINGLE] >> FLAG_BITS];
      if (at - start < SHINGLE - 1 || !inline.always(passes(hash, filter, mask, least))) continue;
      found = note(out, room, found, document, at + 1 - SHINGLE, at + 1, hash);
    }
    for (let at = start + 1, line = start, sentence = start; at <= end; at++) {
      const token = at < end ? tokens[at] : OPENS_SENTENCE;
      if ((token & OPENS_SENTENCE) == 0) continue;
      const isLine = at - line < SHINGLE && (at < end ? (token & OPENS_LINE) != 0 : line > start);
      const isLong = at - sentence >= FEWEST_WORDS;
      const isBanner = sentence == start && isLong && BANNER_SHARE * <f64> (end - start) >= <f64> (at - start);
      const isField = ((token | tokens[sentence]) & AFTER_COLON) != 0;
      const from = isLine ? line : sentence;
      if ((isLine || (at < end ? isField || isBanner : sentence > start && isLong)) && at - from < SHINGLE) {
        const hash = hashSpan(tokens, hashes, from, at) ^ LINE_SALT;
        if (passes(hash, filter, mask, least)) found = note(out, room, found, document, from, at, hash);
      }
      if (token & OPENS_LINE) line = at;
      sentence = at;
    }
  }
  return found;
}
