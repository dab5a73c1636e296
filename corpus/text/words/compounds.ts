// Words that are written with a hyphen or without, such as "co-operation" and "cooperation".
import { UNSPACED } from "../folding.ts";
import {
  AFTER_HYPHEN,
  countRuns,
  dropRemoved,
  FLAG_BITS,
  FLAGS,
  FOLLOWS,
  REMOVED,
  type Scanned,
} from "../scanning/tokens.ts";
import type { Phrase } from "../settings.ts";
import type { Lexicon } from "./lexicon.ts";

/** The spelling without a hyphen must be this frequent beside the other, so that a slip joins no "long-term". */
const SOLID_SHARE = 0.2;
/** These first parts are no words, so that the rest alone would mislead: "e-mail", "t-shirt", "non-stop". */
const PREFIX = /^(?:\p{L}|co|non)$/u;

/** Well within what a Map holds. */
const MOST_PAIRS = 2 ** 22;

/** Calls `visit` for each token that a hyphen joins to the one before, with the two runs. */
function eachHyphen({ tokens }: Scanned, visit: (at: number, first: number, second: number) => void): void {
  for (let at = 1; at < tokens.length; at++) {
    if ((tokens[at] & (AFTER_HYPHEN | FOLLOWS)) !== (AFTER_HYPHEN | FOLLOWS) || tokens[at - 1] === REMOVED) continue;
    visit(at, tokens[at - 1] >> FLAG_BITS, tokens[at] >> FLAG_BITS);
  }
}

export function findCompounds(scanned: Scanned, { words }: Lexicon): Phrase[] {
  const pairs = new Map<number, number>();
  eachHyphen(scanned, (_, first, second) => {
    const pair = first * words.length + second;
    if (pairs.size < MOST_PAIRS || pairs.has(pair)) pairs.set(pair, (pairs.get(pair) ?? 0) + 1);
  });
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
    if (count + solidCount < 2 || second.length < 2) return false;
    return solidCount >= SOLID_SHARE * count || (PREFIX.test(first) && !UNSPACED.test(first) && second.length > 2);
  }).map(({ first, second }) => [first, second]);
}

export function joinCompounds(scanned: Scanned, lexicon: Lexicon, compounds: readonly Phrase[]): void {
  if (compounds.length === 0) return;
  const { tokens } = scanned;
  const runs = new Map<string, number | undefined>(compounds.map((pair) => [pair.join("-"), undefined]));
  const firsts = new Set(compounds.map(([first]) => first));
  eachHyphen(scanned, (at, first, second) => {
    if (!firsts.has(lexicon.words[first])) return;
    const spelling = `${lexicon.words[first]}-${lexicon.words[second]}`;
    if (!runs.has(spelling)) return;
    runs.set(spelling, runs.get(spelling) ?? lexicon.add(spelling));
    tokens[at - 1] = runs.get(spelling)! << FLAG_BITS | tokens[at - 1] & FLAGS;
    tokens[at] = REMOVED;
  });
  dropRemoved(scanned, false);
}
