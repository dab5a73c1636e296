// A word that is often negated makes a term of its own, so that "not clean" is not counted as "clean".
import { spellPair } from "../folding.ts";
import type { KeyOf } from "../forms/keys.ts";
import { countRuns, eachPlace, findTokens, FLAG_BITS, FLAGS, FOLLOWS, OPENS_LINE } from "../scanning/tokens.ts";
import type { Phrase, TextRules } from "../settings.ts";
import { EVERY_LANGUAGE } from "./lexicon.ts";
import type { LexedText } from "./words.ts";

/** So many stop words may come between, as in "not at all clean". */
const MOST_BETWEEN = 2;
/** A word that is negated in this share of its uses makes a term. */
const MOSTLY = 0.3;
/** A smaller share will do if it is so many times that of all words, and a smaller one still in this share of documents. */
const OFTEN = { timesUsual: 2, ofUses: 0.15, ofDocuments: 0.01, andOfUses: 0.05 };

/** A word that a negator comes before. */
interface Negated {
  at: number;
  document: number;
  /** As it is spelt in a negation. */
  negator: string;
}

export function findNegated(
  { scanned, lexicon, languages }: LexedText,
  negators: TextRules["negators"],
): Negated[] {
  const [{ tokens, ends, runs }, { stoppedIn }] = [scanned, lexicon];
  const spellings = new Map(negators);
  const isNegator = new Uint8Array(runs.length);
  runs.forEach((run, number) => isNegator[number] = Number(stoppedIn[number] !== 0 && spellings.has(run)));
  const found: Negated[] = [];
  const follow = (from: number, document: number): void => {
    const negator = tokens[from] >> FLAG_BITS;
    if ((stoppedIn[negator] & languages[document]) === 0) return;
    for (let at = from + 1; at < ends[document] && at <= from + 1 + MOST_BETWEEN; at++) {
      const run = tokens[at] >> FLAG_BITS;
      if ((tokens[at] & (FOLLOWS | OPENS_LINE)) !== FOLLOWS || isNegator[run] || lexicon.isKept(run)) return;
      if ((stoppedIn[run] & languages[document]) === 0) {
        return void found.push({ at, document, negator: spellings.get(runs[negator])! });
      }
    }
  };
  eachPlace(findTokens(scanned, 0, isNegator), ends, follow);
  return found;
}

export function findNegations(lexed: LexedText, negated: Negated[], fewestDocuments: number): Phrase[] {
  const { scanned, lexicon, keyOf } = lexed;
  const found = new Map<string, { pair: Phrase; uses: number; documents: number; last: number }>();
  for (const { at, document, negator } of negated) {
    const word = lexicon.words[scanned.tokens[at] >> FLAG_BITS];
    const key = `${negator} ${keyOf(word)}`;
    const negation = found.get(key) ?? { pair: [negator, word], uses: 0, documents: 0, last: -1 };
    negation.uses++;
    if (negation.last !== document) negation.documents++;
    negation.last = document;
    found.set(key, negation);
  }
  const common = [...found.values()].filter(({ documents }) => documents >= fewestDocuments);
  if (common.length === 0) return [];
  const allUses = new Map(common.map(({ pair }) => [keyOf(pair[1]), 0]));
  let words = 0;
  countRuns(scanned).forEach((count, run) => {
    if (lexicon.stoppedIn[run] === EVERY_LANGUAGE || scanned.isGiven(run)) return;
    words += count;
    const key = keyOf(lexicon.words[run]);
    if (allUses.has(key)) allUses.set(key, allUses.get(key)! + count);
  });
  return common.filter(({ pair, uses, documents }) => {
    const isWidespread = documents >= OFTEN.ofDocuments * scanned.ends.length;
    const bar = Math.max(isWidespread ? OFTEN.andOfUses : OFTEN.ofUses, OFTEN.timesUsual * negated.length / words);
    return uses >= Math.min(bar, MOSTLY) * allUses.get(keyOf(pair[1]))!;
  }).map(({ pair }) => pair);
}

export function negationKeys(negations: readonly Phrase[], keyOf: KeyOf): Set<string> {
  return new Set(negations.map(([negator, word]) => `${negator} ${keyOf(word)}`));
}

export function joinNegations(lexed: LexedText, negated: Negated[], known: ReadonlySet<string>): void {
  const { scanned: { tokens }, lexicon, keyOf } = lexed;
  for (const { at, negator } of negated) {
    const word = lexicon.words[tokens[at] >> FLAG_BITS];
    if (!known.has(`${negator} ${keyOf(word)}`)) continue;
    tokens[at] = lexicon.joined(spellPair(negator, word)) << FLAG_BITS | tokens[at] & FLAGS;
  }
}
