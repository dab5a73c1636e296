// The user's own terms, which count although a stop list has their words: kept phrases, and seeds such as "sign in".
import { finish } from "../../../core/progress.ts";
import { textsOf } from "../documents.ts";
import { spellPair } from "../folding.ts";
import type { KeyOf } from "../forms/keys.ts";
import { scan } from "../scanning/scan.ts";
import { Scanner } from "../scanning/scanner.ts";
import type { TextHeap } from "../scanning/text_heap.ts";
import { dropRemoved, FLAG_BITS, FLAGS, FOLLOWS, REMOVED, startOf } from "../scanning/tokens.ts";
import type { TextSettings } from "../settings.ts";
import { Lexicon, stopRulesOf } from "./lexicon.ts";
import type { LexedText } from "./words.ts";

/** Up to so many words make one term. In a longer phrase, each word counts by itself. */
const MOST_JOINED = 3;

/** The words of each phrase that would lose some. A seed must end in such a word, or be negated: "the bank" is no term. */
export function termsAmong(
  phrases: readonly string[],
  settings: TextSettings,
  heap: TextHeap,
  areSeeds = false,
): string[][] {
  if (phrases.length === 0) return [];
  const rules = { prose: (text: string) => text, keepsSigns: true, languages: settings.languages };
  const scanned = finish(scan(textsOf(phrases), rules, new Scanner(heap)));
  const { words, stoppedIn } = new Lexicon(scanned, stopRulesOf(settings));
  const isLost = (run: number): boolean => stoppedIn[run] !== 0;
  const isTerm = (runs: number[]): boolean =>
    runs.some(isLost) &&
    (!areSeeds || (runs.length <= MOST_JOINED && (isLost(runs.at(-1)!) || isNegator(words[runs[0]], settings))));
  return Array.from(scanned.ends, (end, at) => scanned.tokens.subarray(startOf(scanned.ends, at), end))
    .map((tokens) => Array.from(tokens, (token) => token >> FLAG_BITS))
    .filter(isTerm).map((runs) => runs.map((run) => words[run]));
}

export function isNegator(word: string, { rules }: TextSettings): boolean {
  return rules!.negators.some(([, shown]) => shown === word);
}

/** Gives a function that makes some terms count wherever a text has them, in any form, and returns those that it had. */
export function termMarker(terms: string[][], keyOf: KeyOf): (lexed: LexedText) => string[][] {
  const byFirst = new Map<string, { term: string[]; keys: string[] }[]>();
  for (const term of terms.toSorted((a, b) => b.length - a.length)) {
    const keys = term.map(keyOf);
    byFirst.set(keys[0], [...byFirst.get(keys[0]) ?? [], { term, keys }]);
  }
  return ({ scanned, lexicon }) => {
    if (terms.length === 0) return [];
    const { tokens, ends } = scanned;
    const runKeys = lexicon.words.map((word, run) => scanned.isGiven(run) ? "" : keyOf(word));
    const rivals = runKeys.map((key) => byFirst.get(key));
    const found = new Set<string[]>();
    ends.forEach((end, document) => {
      for (let at = startOf(ends, document); at < end; at++) {
        const match = rivals[tokens[at] >> FLAG_BITS]?.find(({ keys }) =>
          at + keys.length <= end && keys.every((key, next) =>
            runKeys[tokens[at + next] >> FLAG_BITS] === key &&
            (next === 0 || keys.length > MOST_JOINED || tokens[at + next] & FOLLOWS)
          )
        );
        if (!match) continue;
        found.add(match.term);
        const own = tokens.subarray(at, at + match.keys.length);
        const words = Array.from(own, (token) => lexicon.words[token >> FLAG_BITS]);
        const counted = words.length > MOST_JOINED ? words : [words.reduce(spellPair)];
        own.forEach((token, next) => {
          own[next] = next < counted.length ? lexicon.kept(counted[next]) << FLAG_BITS | token & FLAGS : REMOVED;
        });
        at += own.length - 1;
      }
    });
    dropRemoved(scanned, false);
    return terms.filter((term) => found.has(term));
  };
}
