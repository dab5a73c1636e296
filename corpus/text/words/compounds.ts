// Words that are written with a hyphen or without, such as "co-operation" and "cooperation".
import { UNSPACED } from "../folding.ts";
import {
  AFTER_HYPHEN,
  countRuns,
  dropRemoved,
  findTokens,
  FLAG_BITS,
  FLAGS,
  FOLLOWS,
  REMOVED,
  type Scanned,
} from "../scanning/tokens.ts";
import type { Phrase } from "../settings.ts";
import { isCode } from "./codes.ts";
import type { Lexicon } from "./lexicon.ts";

/** The spelling without a hyphen must be this frequent beside the other, so that a slip joins no "long-term". */
const SOLID_SHARE = 0.2;
/** These first parts are no words, so that the rest alone would mislead: "e-mail", "t-shirt", "non-stop". */
const PREFIX = /^(?:\p{L}|co|non)$/u;

/** Well within what a Map holds. */
const MOST_PAIRS = 2 ** 22;

/** The places of the tokens that a hyphen joins to the one before. */
export function findHyphens(scanned: Scanned): Int32Array {
  return findTokens(scanned, AFTER_HYPHEN | FOLLOWS);
}

export function findCompounds(scanned: Scanned, { words }: Lexicon, hyphens: Int32Array): Phrase[] {
  const { tokens } = scanned;
  const pairs = new Map<number, number>();
  for (const at of hyphens) {
    const pair = (tokens[at - 1] >> FLAG_BITS) * words.length + (tokens[at] >> FLAG_BITS);
    if (pairs.size < MOST_PAIRS || pairs.has(pair)) pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  }
  const spelt = [...pairs].map(([pair, count]) => ({
    first: words[Math.floor(pair / words.length)],
    second: words[pair % words.length],
    count,
  }));
  const solid = new Map(spelt.map(({ first, second }) => [first + second, 0]));
  if (solid.size === 0) return [];
  const counts = countRuns(scanned);
  words.forEach((word, run) => solid.has(word) && solid.set(word, solid.get(word)! + counts[run]));
  return spelt.filter(({ first, second, count }) => {
    const solidCount = solid.get(first + second)!;
    if (count + solidCount < 2 || second.length < 2 || isCode(first + second)) return false;
    return solidCount >= SOLID_SHARE * count || (PREFIX.test(first) && !UNSPACED.test(first) && second.length > 2);
  }).map(({ first, second }) => [first, second]);
}

export function compoundSpellings(compounds: readonly Phrase[]): Set<string> {
  return new Set(compounds.map((pair) => pair.join("-")));
}

export function joinCompounds(
  scanned: Scanned,
  lexicon: Lexicon,
  hyphens: Int32Array,
  known: ReadonlySet<string>,
): void {
  if (known.size === 0) return;
  const { tokens } = scanned;
  for (const at of hyphens) {
    if (tokens[at - 1] === REMOVED) continue;
    const spelling = `${lexicon.words[tokens[at - 1] >> FLAG_BITS]}-${lexicon.words[tokens[at] >> FLAG_BITS]}`;
    if (!known.has(spelling)) continue;
    tokens[at - 1] = lexicon.joined(spelling) << FLAG_BITS | tokens[at - 1] & FLAGS;
    tokens[at] = REMOVED;
  }
  dropRemoved(scanned, false);
}
